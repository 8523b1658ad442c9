export type Reals = Float32Array | Float64Array;

/** Stored row by row. `stride` is the distance between rows, which exceeds `columns` in a block of a wider matrix. */
export interface Matrix<Values extends Reals = Float64Array> {
  rows: number;
  columns: number;
  stride: number;
  values: Values;
}

export function matrixOf<Values extends Reals>(
  rows: number,
  columns: number,
  values: Values,
): Matrix<Values> {
  if (values.length !== rows * columns) {
    throw new RangeError(`${values.length} numbers do not fill a ${rows} x ${columns} matrix`);
  }
  return { rows, columns, stride: columns, values };
}

export const zeros = (rows: number, columns: number): Matrix =>
  matrixOf(rows, columns, new Float64Array(rows * columns));

export const singleZeros = (rows: number, columns: number): Matrix<Float32Array> =>
  matrixOf(rows, columns, new Float32Array(rows * columns));

export const asRow = <Values extends Reals>(values: Values): Matrix<Values> =>
  matrixOf(1, values.length, values);

export const asColumn = <Values extends Reals>(values: Values): Matrix<Values> =>
  matrixOf(values.length, 1, values);

/** A view, not a copy. */
export function rowOf<Values extends Reals>(matrix: Matrix<Values>, row: number): Values {
  const start = row * matrix.stride;
  return matrix.values.subarray(start, start + matrix.columns) as Values;
}

/** A view, not a copy. */
export function blockOf<Values extends Reals>(
  matrix: Matrix<Values>,
  firstRow: number,
  rows: number,
  firstColumn = 0,
  columns = matrix.columns - firstColumn,
): Matrix<Values> {
  const values = matrix.values.subarray(firstRow * matrix.stride + firstColumn) as Values;
  return { rows, columns, stride: matrix.stride, values };
}

/** Copies, converting the precision if need be, and returns the target. */
export function copyInto<Values extends Reals>(
  target: Matrix<Values>,
  source: Matrix<Reals>,
): Matrix<Values> {
  for (let row = 0; row < source.rows; row++) target.values.set(rowOf(source, row), row * target.stride);
  return target;
}

export const toDouble = (matrix: Matrix<Reals>): Matrix =>
  copyInto(zeros(matrix.rows, matrix.columns), matrix);

export const toSingle = (matrix: Matrix<Reals>): Matrix<Float32Array> =>
  copyInto(singleZeros(matrix.rows, matrix.columns), matrix);

export function transposed({ rows, columns, stride, values }: Matrix): Matrix {
  const result = zeros(columns, rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      result.values[column * rows + row] = values[row * stride + column];
    }
  }
  return result;
}

export function stacked(blocks: Matrix[]): Matrix {
  const result = zeros(sum(blocks.map(({ rows }) => rows)), blocks[0].columns);
  let firstRow = 0;
  for (const block of blocks) {
    copyInto(blockOf(result, firstRow, block.rows), block);
    firstRow += block.rows;
  }
  return result;
}

/** The rows and columns at the given positions of a square matrix. */
export function submatrix({ stride, values }: Matrix, positions: readonly number[]): Matrix {
  const result = zeros(positions.length, positions.length);
  positions.forEach((row, i) => {
    positions.forEach((column, j) => (result.values[i * result.stride + j] = values[row * stride + column]));
  });
  return result;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function tabulate(length: number, valueAt: (index: number) => number): Float64Array {
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) values[i] = valueAt(i);
  return values;
}

/** `count` evenly spaced numbers, both ends included. */
export const linspace = (first: number, last: number, count: number): Float64Array =>
  tabulate(count, (i) => first + ((last - first) * i) / (count - 1));
