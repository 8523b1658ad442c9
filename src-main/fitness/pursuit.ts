// New genes by orthogonal least squares (Chen, Billings & Luo 1989): of all atoms, one that gains most once the
// amplitudes of the genes already there are refitted with it.
import { multiplyInto } from '../numerics/linear-algebra.ts';
import { blockOf, copyInto, dot, type Matrix, rowOf, singleZeros } from '../numerics/matrix.ts';
import { genesOf, partOf, type Refiner } from '../numerics/problem.ts';
import type { Random } from '../numerics/random.ts';
import type { GeneField } from '../primordial/gene-field.ts';
import { type Dictionary, dictionaryOf } from './dictionary.ts';
import { Painter } from './painter.ts';
import { polish } from './polish.ts';
import type { Scorer } from './scorer.ts';

const POLISH_STEPS = 10;
/** The best atom of each of this many stretches of the dictionary is a finalist. */
const FINALISTS = 96;
/** Finalists' gains are compared after a log-normal blur this wide, so that one residual leads to many children. */
const BLUR = 0.3;
/** An atom that the genes already there can all but imitate would be fitted to rounding errors. */
const LEAST_NOVELTY = 2e-3;

/** Takes out of `vector` its part along each of the orthonormal `others`. */
function orthogonalise(vector: Float32Array, others: Float32Array[]): void {
  for (const other of others) {
    const overlap = dot(vector, other);
    for (let i = 0; i < vector.length; i++) vector[i] -= overlap * other[i];
  }
}

export class Pursuit implements Refiner {
  /** Candidates scored while polishing. */
  evaluations = 0;
  readonly #painter: Painter;
  readonly #scorer: Scorer;
  #overlaps = singleZeros(0, 0);

  constructor(field: GeneField, scorer: Scorer) {
    this.#painter = new Painter(field);
    this.#scorer = scorer;
  }

  get #dictionary(): Dictionary {
    return dictionaryOf(this.#painter.field, this.#scorer.model);
  }

  propose(genomes: Float32Array[], positions: number[][], random: Random): void {
    const { grammar } = this.#painter.field;
    const growing = genomes.map((genome, i) => ({
      genome,
      genes: Float32Array.from(
        genesOf(genome, grammar).flatMap((gene, at) => (positions[i].includes(at) ? [] : [...gene])),
      ),
    }));
    for (;;) {
      const short = growing.filter(({ genome, genes }) => genes.length < genome.length);
      if (short.length === 0) break;
      const atoms = this.#bestAtoms(
        short.map(({ genes }) => genes),
        random,
      );
      short.forEach((one, i) => (one.genes = Float32Array.of(...one.genes, ...atoms[i])));
      this.#polish(
        short.map(({ genes }) => genes),
        [grammar.amplitudeLocus],
        1,
      );
    }
    for (const { genome, genes } of growing) genome.set(genes);
  }

  polish(genomes: Float32Array[]): void {
    const { loci } = this.#painter.field.grammar;
    const movable = [...loci.keys()].filter((i) => loci[i].kind === 'real' && loci[i].high > loci[i].low);
    this.#polish(genomes, movable, POLISH_STEPS);
  }

  signatures(genomes: Float32Array[]): Float32Array[] {
    for (const genome of genomes) this.#painter.genome(genome);
    const predictions = this.#scorer.predict(this.#painter.take());
    return genomes.map((_, row) => rowOf(predictions, row).slice());
  }

  #polish(genomes: Float32Array[], loci: number[], steps: number): void {
    this.evaluations += polish(genomes, this.#painter, this.#scorer, { loci, steps });
  }

  /** For each set of genes: its residual, then an orthonormal basis of what its amplitudes can do. */
  #probes(sets: Float32Array[]): { probes: Matrix<Float32Array>; firstRows: number[] } {
    const painter = this.#painter;
    const { grammar } = painter.field;
    const firstRows = [0];
    for (const genes of sets) {
      painter.anchor(genes);
      for (const gene of genesOf(genes, grammar)) painter.slope(gene, grammar.amplitudeLocus);
      firstRows.push(firstRows[firstRows.length - 1] + 1 + genes.length / grammar.loci.length);
    }
    const predictions = this.#scorer.predict(painter.take());
    const probes = copyInto(singleZeros(predictions.rows, predictions.columns), predictions);
    sets.forEach((_, set) => {
      const basis: Float32Array[] = [];
      for (let row = firstRows[set] + 1; row < firstRows[set + 1]; row++) {
        const direction = rowOf(probes, row);
        orthogonalise(direction, basis);
        const norm = Math.sqrt(dot(direction, direction));
        for (let i = 0; i < direction.length; i++) direction[i] = direction[i] / norm || 0;
        basis.push(direction);
      }
      const residual = rowOf(probes, firstRows[set]);
      this.#scorer.residualInto(residual, probes, firstRows[set]);
      orthogonalise(residual, basis);
    });
    return { probes, firstRows };
  }

  #bestAtoms(sets: Float32Array[], random: Random): Float32Array[] {
    const { directions } = this.#dictionary;
    const { probes, firstRows } = this.#probes(sets);
    if (this.#overlaps.rows < probes.rows) this.#overlaps = singleZeros(probes.rows, directions.rows);
    const overlaps = multiplyInto(blockOf(this.#overlaps, 0, probes.rows), probes, directions, {
      transposeB: true,
    });
    return sets.map((_, set) =>
      this.#pick(blockOf(overlaps, firstRows[set], firstRows[set + 1] - firstRows[set]), random),
    );
  }

  /** `overlaps` holds each atom's products with one set's probes. */
  #pick({ rows, stride, values }: Matrix<Float32Array>, random: Random): Float32Array {
    const { genes, norms } = this.#dictionary;
    const { loci, amplitudeLocus } = this.#painter.field.grammar;
    const { low, high } = loci[amplitudeLocus];
    const stretch = Math.ceil(norms.length / FINALISTS);
    const best = { merit: -Infinity, atom: 0, amplitude: low };
    for (let first = 0; first < norms.length; first += stretch) {
      const blur = Math.exp(BLUR * random.normal());
      for (let atom = first, end = Math.min(norms.length, first + stretch); atom < end; atom++) {
        let novelty = 1;
        for (let row = 1; row < rows; row++) novelty -= values[row * stride + atom] ** 2;
        const overlap = values[atom];
        if (novelty < LEAST_NOVELTY || blur * overlap * overlap <= best.merit * novelty) continue;
        const amplitude = Math.min(high, Math.max(low, overlap / novelty / norms[atom]));
        const size = amplitude * norms[atom];
        const merit = blur * size * (2 * overlap - size * novelty);
        if (merit > best.merit) Object.assign(best, { merit, atom, amplitude });
      }
    }
    const gene = partOf(genes, loci.length, best.atom).slice();
    gene[amplitudeLocus] = best.amplitude;
    return gene;
  }
}
