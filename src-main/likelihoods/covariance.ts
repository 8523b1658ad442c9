// Everything that depends on the form in which a covariance is kept.
import { cholesky, multiply, multiplyInto, solveLower } from '../numerics/linear-algebra.ts';
import {
  asColumn,
  blockOf,
  copyInto,
  dot,
  type Matrix,
  rowOf,
  submatrix,
  sum,
  tabulate,
  toDouble,
  zeros,
} from '../numerics/matrix.ts';
import type { Covariance, FactoredCovariance, GaussianLikelihood } from './likelihood.ts';

type HasCovariance = Pick<GaussianLikelihood, 'covariance'>;

/** Tall enough for BLAS to run at full speed, and short enough that the zeros kept above the diagonal are few. */
export const PANEL_ROWS = 256;

const firstRowOf = (panel: Matrix): number => panel.columns - panel.rows;

export function factoredFrom(factor: Matrix): FactoredCovariance {
  const panels: Matrix[] = [];
  for (let first = 0; first < factor.rows; first += PANEL_ROWS) {
    const rows = Math.min(PANEL_ROWS, factor.rows - first);
    panels.push(toDouble(blockOf(factor, first, rows, 0, first + rows)));
  }
  return { panels };
}

const factors = new WeakMap<Matrix, Matrix>();

function factorOfDense(covariance: Matrix): Matrix {
  const factor = factors.get(covariance) ?? cholesky(covariance);
  if (!factor) throw new RangeError('A covariance is not positive definite');
  factors.set(covariance, factor);
  return factor;
}

function diagonalMatrix(diagonal: Float64Array): Matrix {
  const matrix = zeros(diagonal.length, diagonal.length);
  diagonal.forEach((value, i) => (matrix.values[i * (matrix.stride + 1)] = value));
  return matrix;
}

/** The lower factor L of the covariance, as a full matrix. `whitenBands` does without one for large sets. */
export function covarianceFactor({ covariance }: HasCovariance): Matrix {
  if ('values' in covariance) return factorOfDense(covariance);
  if ('sigmas' in covariance) return diagonalMatrix(covariance.sigmas);
  const size = sum(covariance.panels.map(({ rows }) => rows));
  const factor = zeros(size, size);
  for (const panel of covariance.panels) copyInto(blockOf(factor, firstRowOf(panel), panel.rows), panel);
  return factor;
}

/** L^-1 times a matrix with a row for each band: its noise becomes independent, with unit variance. */
export function whitenBands({ covariance }: HasCovariance, columns: Matrix): Matrix {
  if ('values' in covariance) return solveLower(factorOfDense(covariance), columns);
  const result = toDouble(columns);
  if ('sigmas' in covariance) {
    covariance.sigmas.forEach((sigma, band) => {
      const row = rowOf(result, band);
      for (let i = 0; i < row.length; i++) row[i] /= sigma;
    });
    return result;
  }
  for (const panel of covariance.panels) {
    const first = firstRowOf(panel);
    const rows = blockOf(result, first, panel.rows);
    if (first > 0) {
      const left = blockOf(panel, 0, panel.rows, 0, first);
      multiplyInto(rows, left, blockOf(result, 0, first), { scale: -1, accumulate: true });
    }
    copyInto(rows, solveLower(blockOf(panel, 0, panel.rows, first), rows));
  }
  return result;
}

export const whitenResidual = (likelihood: HasCovariance, residual: Float64Array): Float64Array =>
  whitenBands(likelihood, asColumn(residual)).values;

/** The rows of L, each ending at or after the diagonal. */
function factorRows(covariance: Matrix | FactoredCovariance): Float64Array[] {
  const panels = 'panels' in covariance ? covariance.panels : [factorOfDense(covariance)];
  return panels.flatMap((panel) => Array.from({ length: panel.rows }, (_, row) => rowOf(panel, row)));
}

/** L times standard normal numbers: noise with this covariance. */
export function colourNoise({ covariance }: HasCovariance, white: Float64Array): Float64Array {
  if ('sigmas' in covariance) return covariance.sigmas.map((sigma, band) => sigma * white[band]);
  return Float64Array.from(factorRows(covariance), (row) => dot(row, white));
}

/** The standard deviation of each band. */
export function bandErrors({ covariance }: HasCovariance): Float64Array {
  if ('sigmas' in covariance) return covariance.sigmas;
  if ('panels' in covariance)
    return Float64Array.from(factorRows(covariance), (row) => Math.sqrt(dot(row, row)));
  return tabulate(covariance.rows, (band) => Math.sqrt(covariance.values[band * (covariance.stride + 1)]));
}

/** The covariance of the bands at the given positions, in that order. */
export function covarianceOfBands({ covariance }: HasCovariance, positions: readonly number[]): Covariance {
  if ('values' in covariance) return submatrix(covariance, positions);
  if ('sigmas' in covariance)
    return { sigmas: Float64Array.from(positions, (band) => covariance.sigmas[band]) };
  const rows = factorRows(covariance);
  const kept = zeros(positions.length, Math.max(...positions.map((band) => rows[band].length)));
  positions.forEach((band, i) => rowOf(kept, i).set(rows[band]));
  return factoredFrom(factorOfDense(multiply(kept, kept, { transposeB: true })));
}
