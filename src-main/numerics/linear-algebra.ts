import { asColumn, asRow, type Matrix, type Reals, singleZeros, toDouble, zeros } from './matrix.ts';
import { openBlas, pointerTo } from './openblas.ts';

// Constants of cblas.h.
const [ROW_MAJOR, COLUMN_MAJOR, PLAIN, TRANSPOSED, LOWER, NON_UNIT, LEFT] = [
  101, 102, 111, 112, 122, 131, 141,
];
const DOUBLE = Float64Array.BYTES_PER_ELEMENT;

export interface ProductOptions {
  transposeA?: boolean;
  transposeB?: boolean;
  /** Multiplies the product. */
  scale?: number;
  /** Adds to the target instead of overwriting it. */
  accumulate?: boolean;
}

/** target = a b, in the precision that all three share. */
export function multiplyInto<Values extends Reals>(
  target: Matrix<Values>,
  a: Matrix<Values>,
  b: Matrix<Values>,
  { transposeA = false, transposeB = false, scale = 1, accumulate = false }: ProductOptions = {},
): Matrix<Values> {
  const { rows, columns } = target;
  const inner = transposeA ? a.rows : a.columns;
  if (
    rows !== (transposeA ? a.columns : a.rows) ||
    columns !== (transposeB ? b.rows : b.columns) ||
    inner !== (transposeB ? b.columns : b.rows)
  ) {
    throw new RangeError(`${a.rows} x ${a.columns} by ${b.rows} x ${b.columns} is not ${rows} x ${columns}`);
  }
  if (rows === 0 || columns === 0) return target;
  const bytes = target.values.BYTES_PER_ELEMENT;
  const { sgemm, dgemm, sgemv, dgemv } = openBlas();
  const [inA, inB, out] = [pointerTo(a, bytes), pointerTo(b, bytes), pointerTo(target, bytes)];
  const [opA, opB, keep] = [
    transposeA ? TRANSPOSED : PLAIN,
    transposeB ? TRANSPOSED : PLAIN,
    Number(accumulate),
  ];
  if (rows === 1 && !transposeA && inner > 0) {
    // gemm would first repack all of b, which takes longer than this whole product.
    const gemv = bytes === DOUBLE ? dgemv : sgemv;
    gemv(
      ROW_MAJOR,
      transposeB ? PLAIN : TRANSPOSED,
      b.rows,
      b.columns,
      scale,
      inB,
      b.stride,
      inA,
      1,
      keep,
      out,
      1,
    );
  } else {
    const gemm = bytes === DOUBLE ? dgemm : sgemm;
    const [strideA, strideB] = [Math.max(a.stride, 1), Math.max(b.stride, 1)];
    gemm(
      ROW_MAJOR,
      opA,
      opB,
      rows,
      columns,
      inner,
      scale,
      inA,
      strideA,
      inB,
      strideB,
      keep,
      out,
      target.stride,
    );
  }
  return target;
}

export function multiply(a: Matrix, b: Matrix, options: ProductOptions = {}): Matrix {
  const target = zeros(options.transposeA ? a.columns : a.rows, options.transposeB ? b.rows : b.columns);
  return multiplyInto(target, a, b, options);
}

/** matrix times vector. */
export const applyTo = (matrix: Matrix, vector: Float64Array): Float64Array =>
  multiply(asRow(vector), matrix, { transposeB: true }).values;

export const applyToSingle = (matrix: Matrix<Float32Array>, vector: Float32Array): Float32Array =>
  multiplyInto(singleZeros(1, matrix.rows), asRow(vector), matrix, { transposeB: true }).values;

/** The lower factor L with L L^T = matrix, or undefined if the matrix is not positive definite. */
export function cholesky(matrix: Matrix): Matrix | undefined {
  if (matrix.rows !== matrix.columns) throw new RangeError('Only a square matrix has a Cholesky factor');
  const factor = toDouble(matrix);
  const { rows, values } = factor;
  // Our lower triangle is Fortran's upper one; saying so spares LAPACKE a transposed copy.
  if (openBlas().dpotrf(COLUMN_MAJOR, 'U'.charCodeAt(0), rows, values, rows) !== 0) return undefined;
  for (let row = 0; row < rows; row++) {
    if (!(values[row * rows + row] > 0)) return undefined;
    values.fill(0, row * rows + row + 1, (row + 1) * rows);
  }
  return factor;
}

/** L^-1 columns (or L^-T columns). With L the factor of a covariance, this whitens. */
export function solveLower(factor: Matrix, columns: Matrix, { transpose = false } = {}): Matrix {
  if (factor.rows !== columns.rows || factor.columns !== columns.rows) {
    throw new RangeError(`A ${factor.rows} x ${factor.columns} factor cannot solve for ${columns.rows} rows`);
  }
  const result = toDouble(columns);
  const [lower, op] = [pointerTo(factor, DOUBLE), transpose ? TRANSPOSED : PLAIN];
  const { rows, stride, values } = result;
  if (stride === 1 && rows > 0) {
    // As with gemm, trsm would first repack the whole factor.
    openBlas().dtrsv(ROW_MAJOR, LOWER, op, NON_UNIT, rows, lower, factor.stride, values, 1);
    return result;
  }
  openBlas().dtrsm(
    ROW_MAJOR,
    LEFT,
    LOWER,
    op,
    NON_UNIT,
    rows,
    stride,
    1,
    lower,
    factor.stride,
    values,
    stride,
  );
  return result;
}

export const whiten = (factor: Matrix, vector: Float64Array): Float64Array =>
  solveLower(factor, asColumn(vector)).values;

/** (L L^T)^-1 columns. */
export const solveCholesky = (factor: Matrix, columns: Matrix): Matrix =>
  solveLower(factor, solveLower(factor, columns), { transpose: true });

/** The left singular vectors (as columns) and the singular values, largest first. */
export function singularVectors(matrix: Matrix): { vectors: Matrix; values: Float64Array } {
  const { rows, columns, values: work } = toDouble(matrix);
  const rank = Math.min(rows, columns);
  const [vectors, values, right] = [
    zeros(rows, rank),
    new Float64Array(rank),
    new Float64Array(rank * columns),
  ];
  const thin = 'S'.charCodeAt(0);
  const { dgesdd } = openBlas();
  const status = dgesdd(
    ROW_MAJOR,
    thin,
    rows,
    columns,
    work,
    columns,
    values,
    vectors.values,
    rank,
    right,
    columns,
  );
  if (status !== 0) throw new Error(`The singular value decomposition failed (LAPACK status ${status})`);
  return { vectors, values };
}
