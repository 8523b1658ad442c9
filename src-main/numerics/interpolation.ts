// Local polynomial interpolation on uneven nodes, as a sparse linear map.
import { type Matrix, type Reals, rowOf, zeros } from './matrix.ts';
import { intervalOf } from './spline.ts';

/** The value at point i is the sum over m < order of weights[i * order + m] times the value at node first[i] + m. */
export interface Stencils {
  order: number;
  first: Int32Array;
  weights: Float64Array;
}

/**
 * Lagrange interpolation through the `order` nodes round each point, exact for polynomials of lower degree.
 * Nodes rise. A point outside them takes the value at the nearest, since extrapolation would amplify noise.
 */
export function lagrangeStencils(
  nodes: ArrayLike<number>,
  points: ArrayLike<number>,
  order: number,
): Stencils {
  if (order > nodes.length) throw new RangeError(`Order ${order} needs more than ${nodes.length} nodes`);
  const first = new Int32Array(points.length);
  const weights = new Float64Array(points.length * order);
  for (let i = 0; i < points.length; i++) {
    const point = Math.min(Math.max(points[i], nodes[0]), nodes[nodes.length - 1]);
    const centred = intervalOf(nodes, point) - ((order - 1) >> 1);
    const start = (first[i] = Math.min(Math.max(centred, 0), nodes.length - order));
    for (let m = 0; m < order; m++) {
      let weight = 1;
      for (let n = 0; n < order; n++) {
        if (n !== m) weight *= (point - nodes[start + n]) / (nodes[start + m] - nodes[start + n]);
      }
      weights[i * order + m] = weight;
    }
  }
  return { order, first, weights };
}

/** The values at the stencils' points, from those at their nodes. */
export function interpolate(
  { order, first, weights }: Stencils,
  values: ArrayLike<number>,
  target: Float64Array = new Float64Array(first.length),
): Float64Array {
  for (let i = 0; i < first.length; i++) {
    let total = 0;
    for (let m = 0; m < order; m++) total += weights[i * order + m] * values[first[i] + m];
    target[i] = total;
  }
  return target;
}

/** The transpose of `interpolate`: shares out a weight on each point among its nodes, adding to the target. */
export function accumulateTransposed(
  { order, first, weights }: Stencils,
  source: Reals,
  target: Float64Array,
): void {
  for (let i = 0; i < first.length; i++) {
    const value = source[i];
    if (value === 0) continue;
    const start = first[i];
    for (let m = 0; m < order; m++) target[start + m] += value * weights[i * order + m];
  }
}

/** The stencils as a dense [points x nodes] matrix. */
export function stencilMatrix({ order, first, weights }: Stencils, nodeCount: number): Matrix {
  const matrix = zeros(first.length, nodeCount);
  first.forEach((start, i) => rowOf(matrix, i).set(weights.subarray(i * order, (i + 1) * order), start));
  return matrix;
}

/** Given rows that act on values at `fromNodes`, the rows that act on values at `toNodes`, by interpolation. */
export function regrid(
  matrix: Matrix<Reals>,
  fromNodes: ArrayLike<number>,
  toNodes: ArrayLike<number>,
  order: number,
): Matrix {
  if (matrix.columns !== fromNodes.length) {
    throw new RangeError(`${matrix.columns} columns do not act on ${fromNodes.length} nodes`);
  }
  const stencils = lagrangeStencils(toNodes, fromNodes, order);
  const result = zeros(matrix.rows, toNodes.length);
  for (let row = 0; row < matrix.rows; row++) {
    accumulateTransposed(stencils, rowOf(matrix, row), rowOf(result, row));
  }
  return result;
}
