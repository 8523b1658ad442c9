import { expect, test } from 'vitest';
import { dot } from '../../src-main/numerics/matrix.ts';
import { gaussLegendre, wignerD } from '../../src-main/numerics/sphere.ts';

test.each([5, 48, 1001])(
  '%i Gauss-Legendre nodes integrate up to the highest power that they can',
  (count) => {
    const { nodes, weights } = gaussLegendre(count);
    for (const power of [0, 2, 2 * count - 2]) {
      expect(
        dot(
          weights,
          nodes.map((node) => node ** power),
        ),
      ).toBeCloseTo(2 / (power + 1), 12);
    }
  },
);

test("Wigner's d matches its closed forms", () => {
  const [c, s] = [Math.cos(0.7), Math.sin(0.7)];
  expect(wignerD(0, 0, 3)(c)[3]).toBeCloseTo((5 * c ** 3 - 3 * c) / 2, 14);
  expect(wignerD(1, 0, 3)(c)[1]).toBeCloseTo(-s / Math.SQRT2, 14);
  expect(wignerD(1, -1, 3)(c)[2]).toBeCloseTo(((1 - c) * (2 * c + 1)) / 2, 14);
  expect(wignerD(2, 0, 3)(c)[2]).toBeCloseTo(Math.sqrt(3 / 8) * s * s, 14);
  expect(wignerD(2, 2, 3)(c)[3]).toBeCloseTo(((1 + c) / 2) ** 2 * (3 * c - 2), 14);
});

test.each([
  [0, 0],
  [2, -2],
  [3, 1],
  [4, -4],
])('d^l_(%i, %i) stays orthogonal to high l', (m, n) => {
  const { nodes, weights } = gaussLegendre(801);
  const harmonicAt = wignerD(m, n, 800);
  const overlap = (l1, l2) =>
    dot(
      weights,
      nodes.map((node) => harmonicAt(node)[l1] * harmonicAt(node)[l2]),
    );
  expect(overlap(800, 800)).toBeCloseTo(2 / 1601, 12);
  expect(overlap(800, 798)).toBeCloseTo(0, 12);
});
