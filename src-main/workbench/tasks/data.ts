import { requireResolved } from '../../boltzmann/resolution.ts';
import { spectraOf } from '../../boltzmann/response.ts';
import type { AngularSpectra } from '../../boltzmann/spectra.ts';
import { DEFAULT_THEORY, powerLawOf, theoryLastEll } from '../../boltzmann/theory.ts';
import type { AddReport, DatasetState } from '../../datasets/dataset.ts';
import { forecastOf } from '../../datasets/forecast.ts';
import { selectData } from '../../datasets/selection.ts';
import { SIMULATED_ID, simulatedPlanck } from '../../datasets/simulated.ts';
import { mockOf } from '../../likelihoods/mock.ts';
import { Random } from '../../numerics/random.ts';
import { compileFormula } from '../../primordial/formula/compile.ts';
import { toText } from '../../primordial/formula/print.ts';
import { withFeature } from '../../primordial/spectrum.ts';
import type { Request } from '../requests.ts';
import { FORECAST_FIELDS } from '../settings/forecast.ts';
import { defaultsOf, valuesOf } from '../settings/values.ts';
import type { Desk } from './desk.ts';
import { libraryOf, responseOf } from './experiment.ts';

/** A wave packet with a signal-to-noise ratio near 10, which no one shape of the default grammar matches. */
const SIMULATED_FEATURE = '0.09*sin(22*(x + 0.3))*exp(-(2*(x + 0.3))^2)';

export const listData = (_: unknown, desk: Desk): DatasetState[] => libraryOf(desk).list();
export const addData = ({ path }: Request<'addData'>, desk: Desk): Promise<AddReport> =>
  libraryOf(desk).add(path, desk);
export const removeData = ({ id }: Request<'removeData'>, desk: Desk): void => libraryOf(desk).remove(id);

export async function getData({ id }: Request<'getData'>, desk: Desk): Promise<AddReport> {
  if (id !== SIMULATED_ID) return libraryOf(desk).get(id, desk);
  await ensureSimulatedSky(desk);
  return { added: [{ id, selfTest: libraryOf(desk).load(id).selfTest }], left: [] };
}

async function skyWith(
  feature: string,
  lastEll: number,
  desk: Desk,
): Promise<{ spectra: AngularSpectra; truth: string }> {
  const { parseFormula } = await import('../../primordial/formula/parse.ts');
  const formula = parseFormula(feature, ['x']);
  const response = await responseOf({ ...DEFAULT_THEORY, lastEll: theoryLastEll(lastEll) }, desk);
  const primordial = withFeature(powerLawOf(DEFAULT_THEORY.cosmology), compileFormula(formula, 'x'));
  requireResolved(response, primordial);
  return { spectra: spectraOf(response, primordial), truth: toText(formula) };
}

export async function ensureSimulatedSky(desk: Desk): Promise<void> {
  const library = libraryOf(desk);
  if (library.has(SIMULATED_ID)) return;
  const { spectra, truth } = await skyWith(SIMULATED_FEATURE, DEFAULT_THEORY.lastEll, desk);
  library.save({ ...simulatedPlanck(spectra, Random.stream(SIMULATED_ID)), truth });
}

export async function createMock(
  { id, like, feature, seed }: Request<'createMock'>,
  desk: Desk,
): Promise<void> {
  if (like.includes(SIMULATED_ID)) await ensureSimulatedSky(desk);
  const library = libraryOf(desk);
  const { ids, likelihoods, nuisance, citations, tauPrior, lastEll } = selectData(library, like);
  const { spectra, truth } = await skyWith(feature, lastEll, desk);
  library.save({
    id,
    title: `Mock of ${ids.join(', ')}`,
    likelihoods: mockOf(likelihoods, spectra, nuisance, Random.stream('mock', seed)),
    caveat: 'simulated',
    truth,
    selfTest: `drawn with seed ${seed} about the Planck 2018 best fit`,
    citations,
    tauPrior,
  });
}

type ForecastOptions = Omit<Parameters<typeof forecastOf>[0], 'id'> & {
  ellRange: [number, number];
  feature: string;
  seed?: number;
};

export async function createForecast({ id, options }: Request<'createForecast'>, desk: Desk): Promise<void> {
  const { feature, seed, ...design } = {
    ...defaultsOf(FORECAST_FIELDS),
    ...valuesOf(FORECAST_FIELDS, options),
  } as ForecastOptions;
  const { spectra, truth } = await skyWith(feature, design.ellRange[1], desk);
  const random = seed === undefined ? undefined : Random.stream('forecast', seed);
  libraryOf(desk).save({ ...forecastOf({ id, ...design }, spectra, random), truth });
}
