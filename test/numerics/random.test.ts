import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../src-main/numerics/random.ts';

/** The recurrence of arXiv:1805.01407 in exact integers. */
function* xoshiro128StarStar(words) {
  let [a, b, c, d] = words.map((word) => BigInt.asUintN(32, BigInt(word)));
  const wrap = (value) => BigInt.asUintN(32, value);
  const rotate = (value, bits) => wrap((value << bits) | (value >> (32n - bits)));
  for (;;) {
    yield Number(wrap(rotate(wrap(b * 5n), 7n) * 9n));
    [a, b, c, d] = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ wrap(b << 9n), rotate(d ^ b, 11n)];
  }
}

test('follows xoshiro128** from any state', () => {
  fc.assert(
    fc.property(fc.array(fc.integer(), { minLength: 4, maxLength: 4 }), (words) => {
      const random = new Random(Int32Array.from(words));
      for (const word of xoshiro128StarStar(words).take(20))
        expect(random.uniform()).toBe((word + 0.5) / 2 ** 32);
    }),
  );
});

test('goes on from a stored state as it would have', () => {
  const random = Random.stream(7, 0);
  random.normal();
  const restored = new Random(random.state);
  expect([restored.normal(), restored.below(100)]).toEqual([random.normal(), random.below(100)]);
});

test('draws normal numbers with the right moments', () => {
  const random = Random.stream('moments');
  const draws = Array.from({ length: 40_000 }, () => random.normal());
  const moment = (power) => draws.reduce((total, draw) => total + draw ** power, 0) / draws.length;
  // Four standard errors each.
  expect(Math.abs(moment(1))).toBeLessThan(0.02);
  expect(Math.abs(moment(2) - 1)).toBeLessThan(0.029);
  expect(Math.abs(moment(4) - 3)).toBeLessThan(0.2);
});
