import { expect, test } from 'vitest';
import { primordialTable, tableText } from '../../src-main/boltzmann/primordial-table.ts';
import { PLANCK_2018, powerLawOf } from '../../src-main/boltzmann/theory.ts';
import { linspace } from '../../src-main/numerics/matrix.ts';
import { cubicSpline } from '../../src-main/numerics/spline.ts';
import { powerLawAt, withFeature, xAt } from '../../src-main/primordial/spectrum.ts';

const powerLaw = powerLawOf(PLANCK_2018);

test.each([
  ['a fast ripple', (x) => 0.1 * Math.sin(100 * x)],
  ['a ripple that is even in k', (x) => 0.1 * Math.sin(100 * Math.exp(x))],
  ['cusps at zero', (x) => 3 * Math.sin(80 * x) * Math.exp(-((10 * (x + 3)) ** 2))],
  ['a sharp cut-off to zero', (x) => (x < -5 ? -1 : 0)],
])('a spline through ln P, read back from the text, recovers %s', (_, feature) => {
  const spectrum = withFeature(powerLaw, feature);
  const rows = tableText(primordialTable(spectrum))
    .trimEnd()
    .split('\n')
    .map((line) => line.split(' ').map(Number));
  expect(rows.every(([k, power], i) => power > 0 && (i === 0 || k > rows[i - 1][0]))).toBe(true);
  expect([rows[0][0], rows.at(-1)[0]]).toEqual([1e-6, 100]);

  const logPower = cubicSpline(
    rows.map(([k]) => xAt(k)),
    rows.map(([, power]) => Math.log(power)),
  );
  const probes = linspace(-9, 2.5, 200_003);
  const errors = probes.map(
    (x) => Math.abs(Math.exp(logPower(x)) - spectrum.scalar(x)) / powerLawAt(powerLaw, x),
  );
  // The error's integral over x. An error of 1e-4 moves the narrowest kernel, 0.05 wide, by 0.2%.
  expect(errors.reduce((total, error) => total + error) * (probes[1] - probes[0])).toBeLessThan(1e-4);
});

test('tensor power gets a third column, which stays positive', () => {
  const { tensor, k } = primordialTable({ scalar: () => 2e-9, tensor: (x) => (x < 0 ? 1e-10 : 0) });
  expect(tensor.length).toBe(k.length);
  expect([tensor[0], tensor.at(-1) > 0, tensor.at(-1) < 1e-18]).toEqual([1e-10, true, true]);
});

test.each([
  [(x) => (x > 1 ? NaN : 2e-9), /not a number at k = 0\.136/],
  [(x) => (x > 1 ? Infinity : 2e-9), /infinite at k = 0\.136/],
  [() => -2e-9, /negative at k = 0\.00000100/],
  [() => 0, /zero at every k/],
])('unusable power is refused, saying where (%#)', (scalar, message) => {
  expect(() => primordialTable({ scalar })).toThrow(message);
});
