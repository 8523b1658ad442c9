import fc from 'fast-check';
import { expect, test } from 'vitest';
import { acousticScaleOf } from '../../src-main/boltzmann/acoustic-scale.ts';
import {
  COSMOLOGICAL_PARAMETERS,
  parameterValuesOf,
  shiftedCosmology,
  STEPS,
} from '../../src-main/boltzmann/derivatives.ts';
import { PLANCK_2018 } from '../../src-main/boltzmann/theory.ts';

test("the acoustic scale is near Planck's 100 theta_MC = 1.04092 (arXiv:1807.06209, Table 1)", () => {
  expect(Math.abs(acousticScaleOf(PLANCK_2018) / 1.04092 - 1)).toBeLessThan(2e-3);
});

test('at a fixed acoustic scale, Omega_m h^3.4 hardly moves (Percival et al., astro-ph/0206256)', () => {
  const combination = ({ omegaB, omegaCdm, H0 }) => (omegaB + omegaCdm) * H0 ** 1.4;
  const shifted = shiftedCosmology(PLANCK_2018, { omegaCdm: 0.004 });
  expect(shifted.H0).toBeLessThan(66);
  expect(Math.abs(combination(shifted) / combination(PLANCK_2018) - 1)).toBeLessThan(0.002);
});

test('a shift moves each parameter by just its own amount', () => {
  const steps = fc.array(fc.double({ min: -5, max: 5, noNaN: true }), { minLength: 7, maxLength: 7 });
  const before = parameterValuesOf(PLANCK_2018);
  fc.assert(
    fc.property(steps, (multiples) => {
      const shifts = Object.fromEntries(
        COSMOLOGICAL_PARAMETERS.map((name, i) => [name, multiples[i] * STEPS[name]]),
      );
      const after = parameterValuesOf(shiftedCosmology(PLANCK_2018, shifts));
      for (const name of COSMOLOGICAL_PARAMETERS)
        expect(after[name] - before[name]).toBeCloseTo(shifts[name], 10);
    }),
  );
});
