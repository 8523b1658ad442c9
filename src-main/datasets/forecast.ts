// The data that a survey of given beam, noise and sky fraction would take.
import type { AngularSpectra } from '../boltzmann/spectra.ts';
import { UserError } from '../foundation/errors.ts';
import { mockOf } from '../likelihoods/mock.ts';
import { CMB_SPECTRA, flatBand, LAST_LOW_ELL } from '../likelihoods/planck.ts';
import { cmbLikelihood, type Instrument } from '../likelihoods/survey.ts';
import type { Random } from '../numerics/random.ts';
import type { Dataset } from './dataset.ts';

export interface Survey extends Omit<Instrument, 'polarisationNoise'> {
  id: string;
  /** By default sqrt(2) times the noise in temperature. */
  polarisationNoise?: number;
  /** By default from 30 to the end of the spectra. */
  ellRange?: readonly [number, number];
}

/** A few multipoles: much finer than the acoustic peaks, and than any ripple that survives projection. */
const BIN_WIDTH = 10;

function requireWithin(name: string, value: number, lowest: number, highest: number, unit = ''): void {
  if (!(value >= lowest && value <= highest)) {
    throw new UserError(
      `A forecast's ${name} cannot be ${value}. Give a value from ${lowest} to ${highest}${unit}.`,
    );
  }
}

/** With `random` the data are drawn about the spectra. Without it they are the spectra, so chi2 is its expected excess. */
export function forecastOf(survey: Survey, spectra: AngularSpectra, random?: Random): Dataset {
  const { id, beam, noise, polarisationNoise = Math.SQRT2 * noise, skyFraction } = survey;
  const [firstEll, lastEll] = survey.ellRange ?? [LAST_LOW_ELL + 1, spectra.tt.length - 1];
  requireWithin('beam', beam, 0, 120, ' arcmin');
  requireWithin('noise', noise, 0, 1e4, ' muK arcmin');
  requireWithin('noise in polarisation', polarisationNoise, 0, 2e4, ' muK arcmin');
  requireWithin('sky fraction', skyFraction, 0.001, 1);
  // Below this the likelihood is not Gaussian.
  requireWithin('first l', firstEll, LAST_LOW_ELL + 1, spectra.tt.length - 1);
  requireWithin('last l', lastEll, firstEll, spectra.tt.length - 1);

  const starts = Array.from(
    { length: Math.ceil((lastEll - firstEll + 1) / BIN_WIDTH) },
    (_, bin) => Math.ceil(firstEll) + bin * BIN_WIDTH,
  );
  const bands = CMB_SPECTRA.flatMap((spectrum) =>
    starts.map((start) => flatBand(spectrum, start, Math.min(start + BIN_WIDTH - 1, Math.floor(lastEll)))),
  );
  const identity = { id, label: 'forecast TTTEEE', nuisance: [], calibration: {} };
  const likelihood = cmbLikelihood(identity, { beam, noise, polarisationNoise, skyFraction }, bands, spectra);
  return {
    id,
    title: `Forecast: ${beam} arcmin beam, ${noise} muK arcmin, sky fraction ${skyFraction}`,
    likelihoods: random ? mockOf([likelihood], spectra, {}, random) : [likelihood],
    caveat: 'simulated, without foregrounds',
    selfTest: 'none: it is a forecast',
    citations: [],
  };
}
