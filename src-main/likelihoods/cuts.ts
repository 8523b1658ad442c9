// Changes that choosing and combining data make to a likelihood.
import { covarianceOfBands } from './covariance.ts';
import type { Band, GaussianLikelihood, Likelihood, NuisanceParameter } from './likelihood.ts';

/**
 * The likelihood of the bands that are kept, with the others marginalised, or undefined if none is kept.
 * Bands that measure no spectrum stay with the rest. Calibrations that nothing depends on any more go.
 */
export function keepBands(
  likelihood: GaussianLikelihood,
  keep: (band: Band) => boolean,
): GaussianLikelihood | undefined {
  const positions = likelihood.bands.flatMap((band, i) =>
    band.windows.length === 0 || keep(band) ? [i] : [],
  );
  if (positions.length === likelihood.bands.length) return likelihood;
  const bands = positions.map((i) => likelihood.bands[i]);
  const read = new Set(bands.flatMap(({ windows }) => windows.map(({ spectrum }) => spectrum)));
  if (read.size === 0) return undefined;

  const pick = (values: Float64Array): Float64Array => Float64Array.from(positions, (i) => values[i]);
  const calibration = Object.fromEntries(
    [...read].map((spectrum) => [spectrum, likelihood.calibration[spectrum] ?? []]),
  );
  const used = new Set([
    ...Object.values(calibration).flat(),
    ...(likelihood.templates ?? []).map(({ name }) => name),
    ...(likelihood.jointPriors ?? []).flatMap(({ weights }) => Object.keys(weights)),
  ]);
  return {
    ...likelihood,
    nuisance: likelihood.nuisance.filter(({ name }) => used.has(name)),
    calibration,
    bands,
    data: pick(likelihood.data),
    covariance: covarianceOfBands(likelihood, positions),
    ...(likelihood.templates && {
      templates: likelihood.templates.map((template) => ({ ...template, slope: pick(template.slope) })),
    }),
  };
}

/** Puts another parameter, with its own name, value and prior, wherever the named one stood. */
export function replaceNuisance(
  likelihood: Likelihood,
  name: string,
  replacement: NuisanceParameter,
): Likelihood {
  if (!likelihood.nuisance.some((parameter) => parameter.name === name)) return likelihood;
  const renamed = (old: string): string => (old === name ? replacement.name : old);
  const calibration = Object.entries(likelihood.calibration).map(([spectrum, names]) => [
    spectrum,
    names.map(renamed),
  ]);
  const result = {
    ...likelihood,
    nuisance: likelihood.nuisance.map((parameter) => (parameter.name === name ? replacement : parameter)),
    calibration: Object.fromEntries(calibration) as Likelihood['calibration'],
  };
  if (result.kind === 'gaussian' && result.templates) {
    result.templates = result.templates.map((template) => ({ ...template, name: renamed(template.name) }));
  }
  return result;
}
