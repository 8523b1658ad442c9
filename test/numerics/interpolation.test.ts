import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  interpolate,
  lagrangeStencils,
  regrid,
  stencilMatrix,
} from '../../src-main/numerics/interpolation.ts';
import { applyTo } from '../../src-main/numerics/linear-algebra.ts';
import { linspace, matrixOf, tabulate } from '../../src-main/numerics/matrix.ts';
import { cubicSpline, intervalOf } from '../../src-main/numerics/spline.ts';

/** Uneven nodes from 0 to 1. */
const unevenNodes = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 8, maxLength: 30 }).map((steps) => {
  let position = 0;
  return Float64Array.from([0, ...steps.map((step) => (position += step))]).map((node) => node / position);
});
const polynomial = (minLength, maxLength) =>
  fc.array(fc.integer({ min: -5, max: 5 }), { minLength, maxLength }).map((coefficients) => ({
    order: coefficients.length,
    at: (x) => coefficients.reduce((total, coefficient) => total * x + coefficient, 0),
  }));
const points = linspace(0, 1, 41);
const expectClose = (actual, expected) => {
  expect(actual.length).toBe(expected.length);
  expect(Math.max(...actual.map((value, i) => Math.abs(value - expected[i])))).toBeLessThan(1e-9);
};

describe('Lagrange stencils', () => {
  test('are exact for polynomials below their order, sparse or dense', () => {
    fc.assert(
      fc.property(unevenNodes, polynomial(1, 8), (nodes, { order, at }) => {
        const stencils = lagrangeStencils(nodes, points, order);
        expectClose(interpolate(stencils, nodes.map(at)), points.map(at));
        expectClose(applyTo(stencilMatrix(stencils, nodes.length), nodes.map(at)), points.map(at));
      }),
    );
  });

  test('are centred: a cubic at a midpoint has weights (-1, 9, 9, -1) / 16', () => {
    const { first, weights } = lagrangeStencils(linspace(0, 9, 10), [4.5], 4);
    expect(first[0]).toBe(3);
    expectClose(weights, [-1 / 16, 9 / 16, 9 / 16, -1 / 16]);
  });

  test('hold the end values outside the nodes', () => {
    expectClose(interpolate(lagrangeStencils([0, 1, 2], [-50, 50], 3), [7, 1, 4]), [7, 4]);
  });

  test('refuse an order above the number of nodes', () => {
    expect(() => lagrangeStencils([0, 1], [0.5], 4)).toThrow(RangeError);
  });
});

test('regridded rows give the same sums on a polynomial', () => {
  const rows = matrixOf(3, points.length, tabulate(3 * points.length, Math.sin));
  fc.assert(
    fc.property(unevenNodes, polynomial(2, 6), (nodes, { order, at }) => {
      expectClose(applyTo(regrid(rows, points, nodes, order), nodes.map(at)), applyTo(rows, points.map(at)));
    }),
  );
});

test('the spline is exact for cubics', () => {
  fc.assert(
    fc.property(unevenNodes, polynomial(4, 4), (nodes, { at }) => {
      expectClose(points.map(cubicSpline(nodes, nodes.map(at))), points.map(at));
    }),
  );
});

test('a point outside the nodes falls in the nearest interval', () => {
  expect([-1, 0, 0.9, 1, 3, 4].map((x) => intervalOf([0, 1, 3], x))).toEqual([0, 0, 0, 1, 1, 1]);
});
