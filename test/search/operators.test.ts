import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../src-main/numerics/random.ts';
import {
  blend,
  crossAtOnePoint,
  nudge,
  randomGenomes,
  redraw,
  tournament,
} from '../../src-main/search/operators.ts';

const loci = [
  { kind: 'real', low: -2, high: 4 },
  { kind: 'choice', low: 0, high: 5 },
  { kind: 'real', low: 0.25, high: 0.5 },
  { kind: 'integer', low: 1, high: 9 },
];

function forAnyPair(check) {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 12 }), (seed, genes) => {
      const [layout, random] = [{ genes, loci }, Random.stream(seed)];
      check(layout, randomGenomes(layout, 1, random), randomGenomes(layout, 1, random), random);
    }),
  );
}

const isLegal = (genome) =>
  genome.every(
    (value, i) =>
      value >= loci[i % 4].low &&
      value <= loci[i % 4].high &&
      (loci[i % 4].kind === 'real' || Number.isInteger(value)),
  );
const changedIn = (before, after) => [...before.keys()].filter((i) => before[i] !== after[i]);

test('every operator leaves genomes within their bounds', () => {
  forAnyPair((layout, a, b, random) => {
    crossAtOnePoint(layout, a, b, random);
    blend(layout, a, b, 0.5, random);
    nudge(layout, a, 2, random);
    redraw(layout, b, random);
    expect([isLegal(a), isLegal(b)]).toEqual([true, true]);
  });
});

test('one-point crossover swaps whole genes from a cut to the end, and never the first', () => {
  forAnyPair((layout, a, b, random) => {
    const [oldA, oldB] = [[...a], [...b]];
    crossAtOnePoint(layout, a, b, random);
    const cut = changedIn(oldA, a)[0] ?? a.length;
    expect(cut > 0 && cut % 4 === 0).toBe(true);
    expect([...a]).toEqual([...oldA.slice(0, cut), ...oldB.slice(cut)]);
    expect([...b]).toEqual([...oldB.slice(0, cut), ...oldA.slice(cut)]);
  });
});

test('a nudge moves at most one number, a real one', () => {
  forAnyPair((layout, a, _, random) => {
    const before = [...a];
    nudge(layout, a, 2, random);
    const changed = changedIn(before, a);
    expect(changed.length <= 1 && changed.every((i) => loci[i % 4].kind === 'real')).toBe(true);
  });
});

test('blending keeps the mean, and spreads children as Deb and Agrawal prescribe', () => {
  const [layout, random] = [
    { genes: 1, loci: [{ kind: 'real', low: -1e4, high: 1e4 }] },
    Random.stream('blend'),
  ];
  const spreads = Array.from({ length: 20_000 }, () => {
    const [a, b] = [Float32Array.of(1), Float32Array.of(-1)];
    blend(layout, a, b, 2, random);
    expect(a[0] + b[0]).toBe(0);
    return a[0];
  });
  // The distribution function is beta^3 / 2 below 1, and 1 - beta^-3 / 2 above.
  const shareBelow = (beta) => spreads.filter((spread) => spread < beta).length / spreads.length;
  expect(Math.abs(shareBelow(0.7) - 0.7 ** 3 / 2)).toBeLessThan(0.01);
  expect(Math.abs(shareBelow(1.5) - (1 - 1.5 ** -3 / 2))).toBeLessThan(0.01);
});

test('a binary tournament picks a rank in proportion to how many it beats', () => {
  const random = Random.stream('tournament');
  const wins = [0, 0, 0, 0];
  for (let round = 0; round < 24_000; round++) wins[tournament(4, 2, random).winner]++;
  wins.forEach((count, rank) => expect(Math.abs(count / 24_000 - (3 - rank) / 6)).toBeLessThan(0.012));
});
