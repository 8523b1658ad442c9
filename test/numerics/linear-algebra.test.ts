import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  applyTo,
  cholesky,
  multiply,
  multiplyInto,
  singularVectors,
  solveCholesky,
  whiten,
} from '../../src-main/numerics/linear-algebra.ts';
import {
  blockOf,
  dot,
  matrixOf,
  rowOf,
  singleZeros,
  stacked,
  submatrix,
  tabulate,
  toDouble,
  toSingle,
  transposed,
  zeros,
} from '../../src-main/numerics/matrix.ts';

const size = fc.integer({ min: 1, max: 9 });
/** Small whole numbers, so that every sum is exact in either precision. */
const wholeMatrix = (rows, columns) =>
  fc
    .array(fc.integer({ min: -9, max: 9 }), { minLength: rows * columns, maxLength: rows * columns })
    .map((values) => matrixOf(rows, columns, Float64Array.from(values)));
const anyMatrix = fc.tuple(size, size).chain(([rows, columns]) => wholeMatrix(rows, columns));
const factors = fc
  .tuple(size, size, size)
  .chain(([m, k, n]) => fc.tuple(wholeMatrix(m, k), wholeMatrix(k, n)));
const from = (rows) => matrixOf(rows.length, rows[0].length, Float64Array.from(rows.flat()));
/** Adding zero makes -0 equal to 0. */
const numbers = (matrix) => [...toDouble(matrix).values].map((value) => value + 0);

function plainProduct(a, b) {
  const columns = transposed(b);
  const entry = (i) => dot(rowOf(a, Math.floor(i / b.columns)), rowOf(columns, i % b.columns));
  return matrixOf(a.rows, b.columns, tabulate(a.rows * b.columns, entry));
}

describe('products', () => {
  test('match the definition, with either factor transposed', () => {
    fc.assert(
      fc.property(factors, fc.boolean(), fc.boolean(), ([a, b], transposeA, transposeB) => {
        const product = multiply(transposeA ? transposed(a) : a, transposeB ? transposed(b) : b, {
          transposeA,
          transposeB,
        });
        expect(numbers(product)).toEqual(numbers(plainProduct(a, b)));
      }),
    );
  });

  test('scale and accumulate in single precision', () => {
    fc.assert(
      fc.property(factors, ([a, b]) => {
        const target = singleZeros(a.rows, b.columns);
        target.values.fill(1);
        multiplyInto(target, toSingle(a), toSingle(b), { scale: 2, accumulate: true });
        expect(numbers(target)).toEqual(numbers(plainProduct(a, b)).map((value) => 2 * value + 1));
      }),
    );
  });

  test('into a block leave the rest of the matrix alone', () => {
    const target = zeros(3, 3);
    multiplyInto(
      blockOf(target, 1, 2, 1, 1),
      from([
        [1, 2],
        [3, 4],
      ]),
      blockOf(
        from([
          [9, 1],
          [9, 1],
        ]),
        0,
        2,
        1,
      ),
    );
    expect(numbers(target)).toEqual([0, 0, 0, 0, 3, 0, 0, 7, 0]);
  });

  test('refuse what would make native code read the wrong memory', () => {
    expect(() => multiply(zeros(2, 3), zeros(2, 3))).toThrow(RangeError);
    expect(() => multiply(zeros(2, 2), singleZeros(2, 2))).toThrow('mixed precision');
    expect(() => multiply(blockOf(zeros(2, 2), 1, 2), zeros(2, 2))).toThrow('runs past');
  });
});

describe('the Cholesky factor', () => {
  test('solves a positive system, and whitens to the same chi2', () => {
    fc.assert(
      fc.property(anyMatrix, (root) => {
        const covariance = multiply(root, root, { transposeB: true });
        for (let i = 0; i < root.rows; i++) rowOf(covariance, i)[i] += 1;
        const solution = tabulate(root.rows, (i) => i - 2);
        const residual = applyTo(covariance, solution);
        const factor = cholesky(covariance);
        solveCholesky(factor, matrixOf(root.rows, 1, residual)).values.forEach((value, i) =>
          expect(value).toBeCloseTo(solution[i], 8),
        );
        const white = whiten(factor, residual);
        expect(dot(white, white)).toBeCloseTo(dot(residual, solution), 7);
      }),
    );
  });

  test.each([
    [
      [
        [1, 2],
        [2, 1],
      ],
    ],
    [
      [
        [1, 0],
        [0, NaN],
      ],
    ],
    [[[0]]],
  ])('does not exist for %j', (rows) => {
    expect(cholesky(from(rows))).toBeUndefined();
  });
});

test('singular vectors are eigenvectors of A A^T, largest first', () => {
  fc.assert(
    fc.property(anyMatrix, (matrix) => {
      const { vectors, values } = singularVectors(matrix);
      const gram = multiply(matrix, matrix, { transposeB: true });
      expect([...values]).toEqual([...values].sort((a, b) => b - a));
      values.forEach((value, j) => {
        const vector = rowOf(transposed(vectors), j);
        expect(dot(vector, vector)).toBeCloseTo(1, 10);
        applyTo(gram, vector).forEach((entry, i) => expect(entry).toBeCloseTo(value ** 2 * vector[i], 8));
      });
    }),
  );
});

test('stacking and picking keep entries in their places', () => {
  const square = stacked([
    from([[1, 2, 3]]),
    from([
      [4, 5, 6],
      [7, 8, 9],
    ]),
  ]);
  expect(numbers(submatrix(square, [2, 0]))).toEqual([9, 7, 3, 1]);
});
