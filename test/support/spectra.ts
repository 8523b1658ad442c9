import { PLANCK_2018, powerLawOf } from '../../src-main/boltzmann/theory.ts';
import { withFeature } from '../../src-main/primordial/spectrum.ts';

export const featured = (feature) => withFeature(powerLawOf(PLANCK_2018), feature);

/** The largest difference over a range of l, as a share of the spectrum (for TE, of the root of TT x EE). */
export function largestDifference(
  actual,
  expected,
  name,
  { first = 2, last = expected.tt.length - 1, scale = expected } = {},
) {
  let largest = 0;
  for (let ell = first; ell <= last; ell++) {
    const size = name === 'te' ? Math.sqrt(scale.tt[ell] * scale.ee[ell]) : scale[name][ell];
    largest = Math.max(largest, Math.abs(actual[name][ell] - expected[name][ell]) / size);
  }
  return largest;
}
