import { blockOf, type Matrix, singleZeros } from '../numerics/matrix.ts';
import type { GeneField } from '../primordial/gene-field.ts';

/** Rows of one matrix product. Past this, they would fall out of the processor's cache before it. */
export const BATCH_ROWS = 256;

/** Collects changes in P(k), a row each, for one matrix product. */
export class Painter {
  readonly field: GeneField;
  readonly #sum: Float64Array;
  /** The slope of the modulus at each node, at the last genome painted. */
  readonly #signs: Float64Array;
  #canvas: Matrix<Float32Array>;
  #rows = 0;

  constructor(field: GeneField) {
    this.field = field;
    this.#sum = new Float64Array(field.nodeCount);
    this.#signs = new Float64Array(field.nodeCount).fill(1);
    this.#canvas = singleZeros(BATCH_ROWS, field.nodeCount);
  }

  /** The change that the genes between `start` and `end` make together. */
  genome(genes: Float32Array, start = 0, end = genes.length): void {
    const { field } = this;
    const total = this.#sum;
    const offset = this.#nextRow();
    const { values } = this.#canvas;
    total.fill(0);
    if (field.solve) field.solve(genes, start, end, total);
    else for (let gene = start; gene < end; gene += field.grammar.loci.length) field.add(genes, gene, total);
    if (!field.modulus) return values.set(total, offset);
    for (let node = 0; node < total.length; node++) values[offset + node] = Math.abs(1 + total[node]) - 1;
  }

  /** As `genome`, and makes it the point about which `slope` differentiates. */
  anchor(genes: Float32Array): void {
    this.genome(genes);
    if (!this.field.modulus) return;
    const [total, signs] = [this.#sum, this.#signs];
    for (let node = 0; node < total.length; node++) signs[node] = total[node] < -1 ? -1 : 1;
  }

  /** The derivative of the anchor's change in one real locus of one gene. */
  slope(gene: Float32Array, locus: number): void {
    const { field } = this;
    const { amplitudeLocus } = field.grammar;
    const [total, signs, moved] = [this.#sum.fill(0), this.#signs, Array.from(gene)];
    if (locus === amplitudeLocus) {
      moved[locus] = 1;
      field.add(moved, 0, total);
    } else {
      const step = field.differenceStep(gene, locus);
      for (const side of [-1, 1]) {
        moved[locus] = gene[locus] + side * step;
        moved[amplitudeLocus] = (side * gene[amplitudeLocus]) / (2 * step);
        field.add(moved, 0, total);
      }
    }
    const offset = this.#nextRow();
    const { values } = this.#canvas;
    for (let node = 0; node < total.length; node++) values[offset + node] = signs[node] * total[node];
  }

  /** The rows painted since the last call. They last until the next is painted. */
  take(): Matrix<Float32Array> {
    const rows = blockOf(this.#canvas, 0, this.#rows);
    this.#rows = 0;
    return rows;
  }

  #nextRow(): number {
    const { rows, columns, values } = this.#canvas;
    if (this.#rows === rows) {
      this.#canvas = singleZeros(2 * rows, columns);
      this.#canvas.values.set(values);
    }
    return this.#rows++ * columns;
  }
}
