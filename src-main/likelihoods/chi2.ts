// The plain way from spectra to chi2 = -2 ln L. A nuisance parameter that is not given has its held value.
import type { AngularSpectra, SpectrumName } from '../boltzmann/spectra.ts';
import { dot, tabulate } from '../numerics/matrix.ts';
import { whitenResidual } from './covariance.ts';
import type {
  GaussianLikelihood,
  Likelihood,
  LinearPrior,
  LowEllLikelihood,
  Nuisance,
  Window,
} from './likelihood.ts';
import { lowEllScorer } from './low-ell.ts';

export { covarianceFactor } from './covariance.ts';

/** The held values. Where likelihoods share a parameter, the first one's counts. */
export function heldNuisance(likelihoods: readonly Likelihood[]): Nuisance {
  const held: Nuisance = {};
  for (const { name, value } of likelihoods.flatMap(({ nuisance }) => nuisance)) held[name] ??= value;
  return held;
}

/** Every prior on the nuisance parameters, each once however many likelihoods share it. */
export function priorsOf(likelihoods: readonly Likelihood[]): LinearPrior[] {
  const single = new Map<string, LinearPrior>();
  for (const { name, prior } of likelihoods.flatMap(({ nuisance }) => nuisance)) {
    if (prior && !single.has(name)) single.set(name, { weights: { [name]: 1 }, ...prior });
  }
  return [...single.values(), ...likelihoods.flatMap(({ jointPriors }) => jointPriors ?? [])];
}

const valueOf = (likelihood: Likelihood, name: string, nuisance: Nuisance): number =>
  nuisance[name] ?? heldNuisance([likelihood])[name];

/** The factor that multiplies a spectrum before it meets the data. */
export function calibrationOf(likelihood: Likelihood, spectrum: SpectrumName, nuisance: Nuisance): number {
  const names = likelihood.calibration[spectrum] ?? [];
  return names.reduce((factor, name) => factor / valueOf(likelihood, name, nuisance), 1);
}

/** The highest multipole that the likelihood reads. */
export function lastEllOf(likelihood: Likelihood): number {
  if (likelihood.kind === 'low-ell') return likelihood.lastEll;
  return likelihood.bands
    .flatMap(({ windows }) => windows)
    .reduce((last, { firstEll, weights }) => Math.max(last, firstEll + weights.length - 1), 0);
}

function multipoles(spectra: AngularSpectra, name: SpectrumName, first: number, count: number): Float64Array {
  if (first + count > spectra[name].length) {
    throw new RangeError(
      `${name} is needed to l = ${first + count - 1}, but ends at ${spectra[name].length - 1}`,
    );
  }
  return spectra[name].subarray(first, first + count);
}

const applyWindow = ({ spectrum, firstEll, weights }: Window, spectra: AngularSpectra): number =>
  dot(weights, multipoles(spectra, spectrum, firstEll, weights.length));

/** Each band's sum over its windows, with each spectrum scaled by a factor. */
function windowSums(
  { bands }: GaussianLikelihood,
  spectra: AngularSpectra,
  factorOf: (spectrum: SpectrumName) => number,
): Float64Array {
  const factors: Partial<Record<SpectrumName, number>> = {};
  return tabulate(bands.length, (band) => {
    let total = 0;
    for (const window of bands[band].windows) {
      total += (factors[window.spectrum] ??= factorOf(window.spectrum)) * applyWindow(window, spectra);
    }
    return total;
  });
}

export function predictionOf(
  likelihood: GaussianLikelihood,
  spectra: AngularSpectra,
  nuisance: Nuisance,
): Float64Array {
  const prediction = windowSums(likelihood, spectra, (name) => calibrationOf(likelihood, name, nuisance));
  likelihood.bands.forEach(({ offset }, band) => (prediction[band] += offset));
  for (const { name, about, slope } of likelihood.templates ?? []) {
    const shift = valueOf(likelihood, name, nuisance) - about;
    slope.forEach((value, band) => (prediction[band] += shift * value));
  }
  return prediction;
}

/** The calibrated D_l from l = 2, as the table takes it. */
export function lowEllPredictionOf(
  likelihood: LowEllLikelihood,
  spectra: AngularSpectra,
  nuisance: Nuisance,
): Float64Array {
  const factor = calibrationOf(likelihood, likelihood.spectrum, nuisance);
  return multipoles(spectra, likelihood.spectrum, 2, likelihood.lastEll - 1).map((dl) => factor * dl);
}

export function chi2Of(likelihood: Likelihood, spectra: AngularSpectra, nuisance: Nuisance): number {
  if (likelihood.kind === 'low-ell') {
    return lowEllScorer(likelihood.table)(lowEllPredictionOf(likelihood, spectra, nuisance));
  }
  const residual = predictionOf(likelihood, spectra, nuisance).map((model, i) => likelihood.data[i] - model);
  const whitened = whitenResidual(likelihood, residual);
  return dot(whitened, whitened);
}

/** d prediction / d parameter for each of the likelihood's nuisance parameters: of its bands, or of the low-l D_l. */
export function nuisanceDerivatives(
  likelihood: Likelihood,
  spectra: AngularSpectra,
  nuisance: Nuisance,
): Record<string, Float64Array> {
  const derivativeBy = (name: string): Float64Array => {
    const logSlope = (spectrum: SpectrumName): number =>
      -(likelihood.calibration[spectrum] ?? []).filter((factor) => factor === name).length /
      valueOf(likelihood, name, nuisance);
    if (likelihood.kind === 'low-ell') {
      return lowEllPredictionOf(likelihood, spectra, nuisance).map(
        (dl) => dl * logSlope(likelihood.spectrum),
      );
    }
    const derivative = windowSums(likelihood, spectra, (spectrum) =>
      likelihood.calibration[spectrum]?.includes(name)
        ? calibrationOf(likelihood, spectrum, nuisance) * logSlope(spectrum)
        : 0,
    );
    const template = likelihood.templates?.find((candidate) => candidate.name === name);
    return template ? derivative.map((value, band) => value + template.slope[band]) : derivative;
  };
  return Object.fromEntries(likelihood.nuisance.map(({ name }) => [name, derivativeBy(name)]));
}
