// What the data see of every atom of a grammar, so that one matrix product tries them all against a residual.
import { blockOf, dot, type Matrix, rowOf, singleZeros } from '../numerics/matrix.ts';
import { partOf } from '../numerics/problem.ts';
import type { GeneField } from '../primordial/gene-field.ts';
import type { LinearModel } from './linear-model.ts';
import { BATCH_ROWS, Painter } from './painter.ts';
import { multiplyByStairs } from './staircase.ts';

export interface Dictionary {
  /** The atoms' loci, end to end. */
  genes: Float32Array;
  /** [atoms x compressed rows], each of unit length. */
  directions: Matrix<Float32Array>;
  /** Each atom's signal-to-noise ratio at amplitude 1. */
  norms: Float32Array;
  /** Each atom's lowest value on the grid, then its highest. */
  extremes: Float32Array;
}

/** It does not depend on the sky, so a thousand null skies share one. */
const built = new WeakMap<GeneField, { model: LinearModel; dictionary: Dictionary }>();

function extremesOf(values: Float32Array): [number, number] {
  let lowest = 0;
  let highest = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < lowest) lowest = values[i];
    if (values[i] > highest) highest = values[i];
  }
  return [lowest, highest];
}

function build(field: GeneField, model: LinearModel): Dictionary {
  const { loci, amplitudeLocus } = field.grammar;
  const genes = field.atoms();
  const directions = singleZeros(genes.length / loci.length, model.compressed.rows);
  const extremes = new Float32Array(2 * directions.rows);
  const painter = new Painter(field);
  for (let first = 0; first < directions.rows; first += BATCH_ROWS) {
    const count = Math.min(BATCH_ROWS, directions.rows - first);
    for (let i = 0; i < count; i++) painter.slope(partOf(genes, loci.length, first + i), amplitudeLocus);
    const changes = painter.take();
    for (let i = 0; i < count; i++) extremes.set(extremesOf(rowOf(changes, i)), 2 * (first + i));
    multiplyByStairs(blockOf(directions, first, count), changes, model);
  }
  const norms = Float32Array.from({ length: directions.rows }, (_, atom) => {
    const direction = rowOf(directions, atom);
    const norm = Math.sqrt(dot(direction, direction));
    for (let i = 0; i < direction.length; i++) direction[i] = direction[i] / norm || 0;
    return norm;
  });
  return { genes, directions, norms, extremes };
}

export function dictionaryOf(field: GeneField, model: LinearModel): Dictionary {
  let entry = built.get(field);
  if (entry?.model !== model) built.set(field, (entry = { model, dictionary: build(field, model) }));
  return entry.dictionary;
}
