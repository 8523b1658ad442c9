import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { exactSpectra } from '../../src-main/boltzmann/exact.ts';
import { requireResolved } from '../../src-main/boltzmann/resolution.ts';
import { applyKernel, ellInterpolation, spectraOf } from '../../src-main/boltzmann/response.ts';
import { SPECTRUM_NAMES, spectraFrom } from '../../src-main/boltzmann/spectra.ts';
import { applyTo } from '../../src-main/numerics/linear-algebra.ts';
import { describeWithRealData, realData } from '../support/real-data.ts';
import { testResponse } from '../support/response.ts';
import { featured, largestDifference } from '../support/spectra.ts';

const response = await testResponse({ tensors: true });
const { baseline, scalar, theory } = response;

test('the power law gives the baseline exactly', () => {
  expect(
    spectraOf(
      response,
      featured(() => 0),
    ),
  ).toEqual(baseline);
});

test('the lensing potential scales with the amplitude, and lensed B modes with its square', () => {
  const { pp, bb } = spectraOf(
    response,
    featured(() => 0.01),
  );
  for (const ell of [2, 10, 11, 100, 1000]) {
    expect(pp[ell] / baseline.pp[ell]).toBeCloseTo(1.01, 6);
    expect(bb[ell] / baseline.bb[ell]).toBeCloseTo(1.02, 3);
  }
});

test('the kernel and the interpolation in l, as matrices, give the same spectra', () => {
  const feature = (x) => 0.1 * Math.sin(20 * x);
  const atElls = Float64Array.from(applyKernel(scalar.kernels.tt, scalar.x.map(feature)));
  const tt = applyTo(ellInterpolation(scalar, theory.lastEll), atElls).map(
    (change, ell) => change + baseline.tt[ell],
  );
  expect([tt[0], tt[1]]).toEqual([0, 0]);
  expect(largestDifference({ tt }, spectraOf(response, featured(feature)), 'tt')).toBeLessThan(1e-7);
});

test('the response agrees with a full run on a fast ripple, a dip through zero and tensors', async () => {
  const primordial = {
    ...featured((x) => 0.05 * Math.sin(60 * x + 1) - 1.5 * Math.exp(-((8 * (x + 3.3)) ** 2))),
    tensor: (x) => 2.7e-10 * Math.exp(-0.016 * x),
  };
  const [linear, exact] = [spectraOf(response, primordial), await exactSpectra(theory, primordial)];
  // The response holds Halofit's correction fixed, which the potential and the lensed B modes feel most.
  const tolerances = { tt: 5e-4, te: 5e-4, ee: 5e-4, bb: 5e-3, pp: 5e-3 };
  for (const name of SPECTRUM_NAMES) {
    expect(largestDifference(baseline, exact, name), name).toBeGreaterThan(0.03);
    expect(largestDifference(linear, exact, name), name).toBeLessThan(tolerances[name]);
  }
}, 300_000);

describe('the check on resolution', () => {
  const check = (feature) => () => requireResolved(response, featured(feature));

  test.each([
    ['sin(100 x)', (x) => 0.5 * Math.sin(100 * x)],
    ['sin(100 exp(x))', (x) => 0.5 * Math.sin(100 * Math.exp(x))],
    [
      "the sharpest gene of Lodha et al.'s grammar",
      (x) => 12 * Math.sin(80 * (x + 2)) * Math.exp(-((10 * (x + 2)) ** 2)),
    ],
    ['a step', (x) => 0.05 * Math.sign(x)],
    ['a cut-off', (x) => (x < -5 ? -1 : 0)],
  ])('accepts %s', (_, feature) => expect(check(feature)).not.toThrow());

  test.each([
    ['a ripple finer than the multipoles', (x) => 0.05 * Math.sin(300 * Math.exp(x))],
    ['a ripple finer than the nodes', (x) => 0.05 * Math.sin(5000 * x)],
    ['a pole', (x) => (0.01 * Math.cos(10 * x)) / x],
  ])('refuses %s', (_, feature) => expect(check(feature)).toThrow('varies too quickly'));

  test('finds a spike between two nodes, and says where', () => {
    expect(check((x) => 3 * Math.exp(-((1000 * (x + 0.4)) ** 2)))).toThrow(/near k = 0\.03[3-6]/);
  });

  test('names where the power is not a number, even beyond the nodes', () => {
    expect(check((x) => Math.sqrt(7 - x))).toThrow(/not a number at k = 54\.\d/);
  });

  test('refuses power that overflows the spectra', () => {
    expect(check((x) => Math.exp(40 * x))).toThrow('too large');
  });
});

describeWithRealData("the baseline, beside Planck's best fit from CAMB", () => {
  test('agrees to the level at which the two codes do', () => {
    const text = readFileSync(
      realData(
        'planck2018_spectra/COM_PowerSpect_CMB-base-plikHM-TTTEEE-lowl-lowE-lensing-minimum-theory_R3.01.txt',
      ),
      'utf8',
    );
    const rows = text
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.trim().split(/\s+/).map(Number));
    const published = spectraFrom((_, column) =>
      Float64Array.from([0, 0, ...rows.map((row) => row[column + 1])]),
    );
    for (const name of ['tt', 'te', 'ee']) {
      expect(largestDifference(baseline, published, name, { first: 30 }), name).toBeLessThan(0.005);
    }
    expect(largestDifference(baseline, published, 'pp', { first: 8, last: 400 })).toBeLessThan(0.01);
  });
});
