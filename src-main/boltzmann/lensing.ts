// The Jacobian of CMB lensing, by the correlation-function method of Challinor & Lewis (astro-ph/0502425),
// to second order in C_gl,2 and over all angles: a ripple in l correlates points far apart on the sky.
import { accumulateTransposed } from '../numerics/interpolation.ts';
import { multiply } from '../numerics/linear-algebra.ts';
import { dot, type Matrix, rowOf, tabulate, zeros } from '../numerics/matrix.ts';
import { gaussLegendre, wignerD } from '../numerics/sphere.ts';
import { ellStencils } from './response.ts';
import { type AngularSpectra, unitOf } from './spectra.ts';

/** Lensing keeps these four apart: TT, TE, EE + BB and EE - BB. */
export const CHANNELS = ['tt', 'te', 'plus', 'minus'] as const;
export type Channel = (typeof CHANNELS)[number];

/** Both are [lensed ells x unlensed ells], in the units of AngularSpectra. */
export interface ChannelJacobian {
  /** d (lensed - unlensed) / d unlensed. */
  bySpectrum: Matrix;
  /** d lensed / d pp. */
  byPotential: Matrix;
}

type Harmonic = [m: number, n: number];
/** A coefficient times one of Wigner's d^l_mn. */
type Term = [coefficientAt: (ell: number) => number, harmonic: Harmonic];

interface Expansion {
  harmonic: Harmonic;
  /** The factors of C_gl,2 and of its square. */
  linear: Term[];
  quadratic: Term[];
}

/** The eigenvalue of the operator that raises the spin from s to s + 1. */
const raise = (l: number, s: number): number => Math.sqrt(Math.max((l - s) * (l + s + 1), 0));
const x220 = (l: number): number => (raise(l, 0) * raise(l, 1)) / 4;
const x242 = (l: number): number => (raise(l, 2) * raise(l, 3)) / 4;
/** How fast a field of spin s decorrelates with sigma^2. */
const decay = (l: number, s: number): number => (l * (l + 1) - s * s) / 4;

/** The paper's correlation functions, less their common factor exp(-l (l + 1) sigma^2 / 2). */
const EXPANSIONS: Record<Channel, Expansion> = {
  tt: {
    harmonic: [0, 0],
    linear: [[(l) => 2 * decay(l, 0), [1, -1]]],
    quadratic: [
      [(l) => decay(l, 0) ** 2, [0, 0]],
      [(l) => x220(l) ** 2, [2, -2]],
    ],
  },
  te: {
    harmonic: [2, 0],
    linear: [
      [x220, [1, 1]],
      [(l) => (raise(l, 0) * raise(l, 2)) / 4, [3, -1]],
    ],
    quadratic: [
      [(l) => decay(l, 0) * decay(l, 2) + x220(l) ** 2 / 2, [2, 0]],
      [(l) => (x220(l) * x242(l)) / 2, [4, -2]],
    ],
  },
  plus: {
    harmonic: [2, 2],
    linear: [[(l) => (raise(l, 1) * raise(l, 2)) / 2, [3, 1]]],
    quadratic: [
      [(l) => decay(l, 2) ** 2, [2, 2]],
      [(l) => x220(l) * x242(l), [4, 0]],
    ],
  },
  minus: {
    harmonic: [2, -2],
    linear: [
      [(l) => raise(l, 1) ** 2 / 4, [1, -1]],
      [(l) => raise(l, 2) ** 2 / 4, [3, -3]],
    ],
    quadratic: [
      [(l) => decay(l, 2) ** 2, [2, -2]],
      [(l) => x220(l) ** 2 / 2, [0, 0]],
      [(l) => x242(l) ** 2 / 2, [4, -4]],
    ],
  },
};

/** Angles beyond the last multipole, for the width that lensing adds. */
const SPARE_ANGLES = 70;

function sumOfTerms(terms: Term[], lastEll: number): (cosine: number) => Float64Array {
  const parts = terms.map(([coefficientAt, harmonic]) => ({
    coefficients: tabulate(lastEll + 1, coefficientAt),
    harmonicAt: wignerD(...harmonic, lastEll),
  }));
  const total = new Float64Array(lastEll + 1);
  return (cosine) => {
    total.fill(0);
    for (const { coefficients, harmonicAt } of parts) {
      const harmonic = harmonicAt(cosine);
      for (let l = 2; l <= lastEll; l++) total[l] += coefficients[l] * harmonic[l];
    }
    return total;
  };
}

/** What the four channels share. Each matrix is [angles x unlensed ells]. */
interface Deflection {
  cosines: Float64Array;
  weights: Float64Array;
  /** sigma^2 and C_gl,2 at each angle, and their derivatives with respect to pp. */
  variance: Float64Array;
  anisotropy: Float64Array;
  varianceByPotential: Matrix;
  anisotropyByPotential: Matrix;
}

function deflectionOf(potential: Float64Array, ells: Float64Array): Deflection {
  const lastEll = potential.length - 1;
  const { nodes: cosines, weights } = gaussLegendre(lastEll + SPARE_ANGLES);
  const stencils = ellStencils(ells, lastEll);
  const weightAt = (l: number): number => ((2 * l + 1) * l * (l + 1)) / (4 * Math.PI * unitOf('pp', l));
  const [parallelAt, crossedAt] = [1, -1].map((n) => sumOfTerms([[weightAt, [1, n]]], lastEll));
  const atZero = parallelAt(1).slice();
  const [varianceByPotential, anisotropyByPotential] = [0, 1].map(() => zeros(cosines.length, ells.length));
  const [variance, anisotropy] = [0, 1].map(() => new Float64Array(cosines.length));
  cosines.forEach((cosine, angle) => {
    const [difference, crossed] = [parallelAt(cosine), crossedAt(cosine)];
    for (let l = 2; l <= lastEll; l++) difference[l] = atZero[l] - difference[l];
    variance[angle] = dot(difference, potential);
    anisotropy[angle] = dot(crossed, potential);
    accumulateTransposed(stencils, difference, rowOf(varianceByPotential, angle));
    accumulateTransposed(stencils, crossed, rowOf(anisotropyByPotential, angle));
  });
  return { cosines, weights, variance, anisotropy, varianceByPotential, anisotropyByPotential };
}

function channelJacobian(
  { harmonic, linear, quadratic }: Expansion,
  spectrum: Float64Array,
  deflection: Deflection,
  ells: Float64Array,
  lensedCount: number,
): ChannelJacobian {
  const lastEll = spectrum.length - 1;
  const { cosines, weights, variance, anisotropy } = deflection;
  const stencils = ellStencils(ells, lastEll);
  const harmonicAt = wignerD(...harmonic, lastEll);
  const [linearAt, quadraticAt] = [sumOfTerms(linear, lastEll), sumOfTerms(quadratic, lastEll)];
  const modeWeights = tabulate(lastEll + 1, (l) => (2 * l + 1) / (4 * Math.PI * unitOf('tt', l)));
  const rates = tabulate(lastEll + 1, (l) => decay(l, harmonic[0]) + decay(l, harmonic[1]));

  const projection = zeros(cosines.length, lensedCount);
  const [bySpectrum, byPotential] = [0, 1].map(() => zeros(cosines.length, ells.length));
  const change = new Float64Array(lastEll + 1);
  cosines.forEach((cosine, angle) => {
    const [plain, first, second] = [harmonicAt(cosine), linearAt(cosine), quadraticAt(cosine)];
    const [sigma2, cgl2] = [variance[angle], anisotropy[angle]];
    let [byVariance, byAnisotropy] = [0, 0];
    for (let l = 2; l <= lastEll; l++) {
      const damped = modeWeights[l] * Math.exp(-rates[l] * sigma2);
      const lensed = damped * (plain[l] + cgl2 * (first[l] + cgl2 * second[l]));
      change[l] = lensed - modeWeights[l] * plain[l];
      byVariance -= spectrum[l] * rates[l] * lensed;
      byAnisotropy += spectrum[l] * damped * (first[l] + 2 * cgl2 * second[l]);
    }
    accumulateTransposed(stencils, change, rowOf(bySpectrum, angle));
    const row = angle * ells.length;
    for (let i = row; i < row + ells.length; i++) {
      byPotential.values[i] =
        byVariance * deflection.varianceByPotential.values[i] +
        byAnisotropy * deflection.anisotropyByPotential.values[i];
    }
    for (let i = 0; i < lensedCount; i++) {
      projection.values[angle * lensedCount + i] =
        2 * Math.PI * weights[angle] * plain[ells[i]] * unitOf('tt', ells[i]);
    }
  });
  return {
    bySpectrum: multiply(projection, bySpectrum, { transposeA: true }),
    byPotential: multiply(projection, byPotential, { transposeA: true }),
  };
}

/**
 * The Jacobian of each channel about the given unlensed spectra, for changes that are known at `ells` and smooth
 * between them. The lensed multipoles are the first `lensedCount` of `ells`.
 */
export function lensingJacobian(
  { tt, te, ee, bb, pp }: AngularSpectra,
  ells: Float64Array,
  lensedCount: number,
): (channel: Channel) => ChannelJacobian {
  const deflection = deflectionOf(pp, ells);
  const spectra = { tt, te, plus: ee.map((e, l) => e + bb[l]), minus: ee.map((e, l) => e - bb[l]) };
  return (channel) => channelJacobian(EXPANSIONS[channel], spectra[channel], deflection, ells, lensedCount);
}
