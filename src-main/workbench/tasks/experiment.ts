// From a plan to its data and its theory.
import { COSMOLOGICAL_PARAMETERS, loadDerivatives } from '../../boltzmann/derivatives.ts';
import type { Response } from '../../boltzmann/response.ts';
import { loadResponse } from '../../boltzmann/response-cache.ts';
import { PLANCK_2018, type Theory, theoryLastEll } from '../../boltzmann/theory.ts';
import type { DataSelection } from '../../datasets/dataset.ts';
import { DataLibrary } from '../../datasets/library.ts';
import { selectData } from '../../datasets/selection.ts';
import type { Experiment } from '../../fitness/experiment.ts';
import type { Settings } from '../settings/fields.ts';
import { placesIn, type Plan } from '../workspace.ts';
import { type Desk, recentlyMade } from './desk.ts';

export const libraryOf = ({ home }: Desk): DataLibrary => new DataLibrary(placesIn(home).data);

export const dataOf = (
  { data, spectra, ells }: Settings,
  desk: Desk,
  digests?: Plan['digests'],
): DataSelection => selectData(libraryOf(desk), data, { digests, spectra, ellRange: ells });

export const theoryOf = ({
  settings,
  lastEll,
  tensors,
}: Pick<Plan, 'settings' | 'lastEll' | 'tensors'>): Theory => ({
  cosmology: { ...PLANCK_2018, ...settings.fiducial },
  halofit: settings.halofit,
  lastEll: theoryLastEll(lastEll),
  tensors: tensors || settings.target === 'potential',
});

const responses = recentlyMade<Response>(2);

export const responseOf = (theory: Theory, desk: Desk): Promise<Response> =>
  responses(theory, () => loadResponse(theory, placesIn(desk.home).cache, desk));

export async function experimentOf(
  plan: Pick<Plan, 'settings' | 'lastEll' | 'tensors'>,
  data: DataSelection,
  desk: Desk,
): Promise<Experiment> {
  const { cosmology, freeLensing, target } = plan.settings;
  const theory = theoryOf(plan);
  const response = await responseOf(theory, desk);
  if (cosmology === 'fixed') return { data, response };
  // A potential's height is free, as A_s is, but its tilt is its own.
  const held = [!freeLensing && 'lensingAmplitude', target === 'potential' && 'ns'];
  const parameters = COSMOLOGICAL_PARAMETERS.filter((name) => !held.includes(name));
  const derivatives = await loadDerivatives(theory, placesIn(desk.home).cache, desk);
  return { data, response, refit: { parameters, derivatives, baselineOnly: cosmology === 'best-fit' } };
}
