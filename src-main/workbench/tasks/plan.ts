import { SIMULATED_ID } from '../../datasets/simulated.ts';
import { digestOf } from '../../foundation/packed-file.ts';
import { VERSIONS } from '../../foundation/versions.ts';
import { FeatureField } from '../../primordial/features/field.ts';
import { featureGrid } from '../../primordial/features/grid.ts';
import type { Potential } from '../../primordial/inflation/potential.ts';
import type { Settings } from '../settings/fields.ts';
import type { Plan } from '../workspace.ts';
import { ensureSimulatedSky } from './data.ts';
import type { Desk } from './desk.ts';
import { dataOf, libraryOf } from './experiment.ts';
import { featureGrammarOf } from './spectrum-target.ts';

export async function priorOf({ prior, set }: Settings): Promise<Potential> {
  const { potentialOf } = await import('../../primordial/inflation/parse-potential.ts');
  const { requireSolved } = await import('../../primordial/inflation/solve.ts');
  const potential = potentialOf(prior, set);
  requireSolved(potential);
  return potential;
}

/** Throws if a shape is not finite, or is too fine for any grid. */
async function checkShapes(settings: Settings, lastEll: number): Promise<void> {
  const grammar = await featureGrammarOf(settings);
  void new FeatureField(grammar, featureGrid(grammar, lastEll));
}

const sorted = (record: object = {}): unknown => Object.entries(record).sort();

/** `versions` pins the data to those of an earlier plan. */
export async function planOf(settings: Settings, desk: Desk, versions?: Plan['digests']): Promise<Plan> {
  const { spectra, ells, target, cosmology, freeLensing, fiducial, halofit } = settings;
  if (settings.data.includes(SIMULATED_ID)) await ensureSimulatedSky(desk);
  const { digests, likelihoods, caveats, lastEll } = dataOf(settings, desk, versions);
  if (target === 'spectrum') await checkShapes(settings, lastEll);
  const potential = target === 'potential' ? await priorOf(settings) : undefined;
  const baseline = [
    cosmology,
    freeLensing,
    sorted(fiducial),
    halofit,
    potential?.prior,
    sorted(potential?.constants),
  ];
  const { electron, node } = process.versions;
  return {
    settings,
    potential,
    digests,
    dataKey: digestOf([sorted(digests), spectra?.toSorted(), ells, baseline]).slice(0, 16),
    headings: Object.fromEntries(likelihoods.map(({ id, label }) => [id, label])),
    caveats,
    lastEll,
    versions: { ...VERSIONS, runtime: electron ? `Electron ${electron}` : `Node ${node}` },
  };
}

/** Throws what `planOf` would, for a form that is being filled in, and builds nothing. */
export async function checkPlan(settings: Settings, desk: Desk): Promise<void> {
  const unmade = settings.data.includes(SIMULATED_ID) && !libraryOf(desk).has(SIMULATED_ID);
  const lastEll = unmade ? 0 : dataOf(settings, desk).lastEll;
  await (settings.target === 'spectrum' ? checkShapes(settings, lastEll) : priorOf(settings));
}
