import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum } from '../../src-main/numerics/matrix.ts';
import {
  binomialInterval,
  histogramOf,
  momentsOf,
  quantilesOf,
  sigmaOf,
} from '../../src-main/numerics/statistics.ts';

function chanceOfAtMost(hits, tries, p) {
  let [term, total] = [(1 - p) ** tries, 0];
  for (let k = 0; k <= hits; term *= ((tries - k) / ++k) * (p / (1 - p))) total += term;
  return total;
}

test('each end of a binomial interval leaves 2.5% in its tail', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 60 }), (hits, misses) => {
      const [low, high] = binomialInterval(hits, hits + misses);
      expect(chanceOfAtMost(hits, hits + misses, high)).toBeCloseTo(0.025, 8);
      expect(chanceOfAtMost(hits - 1, hits + misses, low)).toBeCloseTo(0.975, 8);
    }),
  );
  expect(binomialInterval(0, 100)).toEqual([0, expect.closeTo(1 - 0.025 ** 0.01, 10)]);
  expect(binomialInterval(100, 100)).toEqual([expect.closeTo(0.025 ** 0.01, 10), 1]);
});

test('sigma is two-sided', () => {
  expect([1, 0.3173105, 0.0026998].map(sigmaOf)).toEqual([0, 1, 3].map((sigma) => expect.closeTo(sigma, 4)));
});

test('a whole-number weight acts as that many copies', () => {
  const pairs = fc.array(fc.tuple(fc.integer({ min: -50, max: 50 }), fc.integer({ min: 1, max: 4 })), {
    minLength: 1,
  });
  fc.assert(
    fc.property(pairs, (all) => {
      const weighted = { values: all.map(([value]) => value), weights: all.map(([, weight]) => weight) };
      const copies = { values: all.flatMap(([value, weight]) => Array(weight).fill(value)) };
      const sorted = copies.values.toSorted((a, b) => a - b);
      expect(quantilesOf(weighted, [0, 0.5, 1])).toEqual([
        sorted[0],
        sorted[Math.ceil(sorted.length / 2) - 1],
        sorted.at(-1),
      ]);
      expect(momentsOf(weighted).mean).toBeCloseTo(sum(sorted) / sorted.length, 9);
      expect(momentsOf(weighted).sigma).toBeCloseTo(momentsOf(copies).sigma, 9);
      expect(histogramOf(weighted, [-50, 50], 7)).toEqual(histogramOf(copies, [-50, 50], 7));
      expect(sum(histogramOf(copies, [-50, 50], 7).counts)).toBe(sorted.length);
    }),
  );
});
