// What the data see of every atom of a grammar, so that one matrix product tries them all against a residual.
import { multiplyInto } from '../numerics/linear-algebra.ts';
import { blockOf, dot, type Matrix, rowOf, singleZeros } from '../numerics/matrix.ts';
import { partOf } from '../numerics/problem.ts';
import type { GeneField } from '../primordial/gene-field.ts';
import type { LinearModel } from './linear-model.ts';
import { BATCH_ROWS, Painter } from './painter.ts';

export interface Dictionary {
  /** The atoms' loci, end to end. */
  genes: Float32Array;
  /** [atoms x compressed rows], each of unit length. */
  directions: Matrix<Float32Array>;
  /** Each atom's signal-to-noise ratio at amplitude 1. */
  norms: Float32Array;
}

/** It does not depend on the sky, so a thousand null skies share one. */
const built = new WeakMap<GeneField, { model: LinearModel; dictionary: Dictionary }>();

function build(field: GeneField, { compressed }: LinearModel): Dictionary {
  const { loci, amplitudeLocus } = field.grammar;
  const genes = field.atoms();
  const directions = singleZeros(genes.length / loci.length, compressed.rows);
  const painter = new Painter(field);
  for (let first = 0; first < directions.rows; first += BATCH_ROWS) {
    const count = Math.min(BATCH_ROWS, directions.rows - first);
    for (let i = 0; i < count; i++) painter.slope(partOf(genes, loci.length, first + i), amplitudeLocus);
    multiplyInto(blockOf(directions, first, count), painter.take(), compressed, { transposeB: true });
  }
  const norms = Float32Array.from({ length: directions.rows }, (_, atom) => {
    const direction = rowOf(directions, atom);
    const norm = Math.sqrt(dot(direction, direction));
    for (let i = 0; i < direction.length; i++) direction[i] = direction[i] / norm || 0;
    return norm;
  });
  return { genes, directions, norms };
}

export function dictionaryOf(field: GeneField, model: LinearModel): Dictionary {
  let entry = built.get(field);
  if (entry?.model !== model) built.set(field, (entry = { model, dictionary: build(field, model) }));
  return entry.dictionary;
}
