// Figs. 1 and 2 of arXiv:2308.04940: known features in mock skies, and what the search makes of them.
import type { SearchSpace } from '../../fitness/family.ts';
import { drawSky } from '../../fitness/sky.ts';
import { requireResolved } from '../../boltzmann/resolution.ts';
import { Random } from '../../numerics/random.ts';
import type { Figure, Series } from '../../presentation/view.ts';
import type { Formula } from '../../primordial/formula/formula.ts';
import { toText } from '../../primordial/formula/print.ts';
import { formulaOfGenome } from '../../primordial/grammar.ts';
import { wavenumberAt } from '../../primordial/spectrum.ts';
import { type Injection, overlapOf, scaledInjection } from './injection.ts';
import { K_AXIS, plottedX, RATIO_AXIS, ratiosOf, rounded } from '../spectrum-figures.ts';
import type { Study } from './study.ts';
import { deltaChi2Column } from '../tables.ts';

interface Options {
  features: string[];
  signalToNoise: number;
  skies: number;
  seeds: number;
}

interface Recovery {
  feature: number;
  sky: number;
  seed: number;
  genome: number[];
  deltaChi2: number;
  overlap: number;
}

const GOOD_OVERLAP = 0.85;
const MOST_DRAWN = 8;

async function injected(
  space: SearchSpace,
  { features, signalToNoise }: Options,
  feature: number,
): Promise<Injection> {
  const { parseFormula } = await import('../../primordial/formula/parse.ts');
  return scaledInjection(space, parseFormula(features[feature], ['x']), signalToNoise);
}

export const validation: Study<Options, Recovery> = {
  async trial(index, options, subject) {
    // Each feature has every sky once, and then its first sky again for each further seed.
    const [feature, round] = [index % options.features.length, Math.floor(index / options.features.length)];
    const [sky, seed] = round < options.skies ? [round, 0] : [0, round - options.skies + 1];
    const [space, { judge, spectrumOf }] = [await subject.space(), await subject.appraiser()];
    const truth = await injected(space, options, feature);
    if (round === 0) requireResolved(judge.experiment.response, spectrumOf(truth.formula));
    const fitness = space.fitness({
      sky: drawSky(space.model, Random.stream(subject.seed, 'mock sky', feature, sky), truth.change),
    });
    const { genome, score } = subject.search(fitness, ['validation', feature, sky, seed], 1);
    const [found] = fitness.refiner?.().signatures([genome]) ?? [];
    return {
      feature,
      sky,
      seed,
      genome: [...genome],
      deltaChi2: score,
      overlap: overlapOf(found, truth.signature),
    };
  },

  async report(results, options, subject) {
    const [space, { judge, grammar, spectrumOf }] = [await subject.space(), await subject.appraiser()];
    const x = plottedX(judge, 1200);
    const k = rounded(x.map(wavenumberAt));
    const ratios = (formula: Formula): number[] => rounded(ratiosOf(judge, spectrumOf(formula), x));
    const recoveries = [...results.values()].sort(
      (a, b) => a.feature - b.feature || a.seed - b.seed || a.sky - b.sky,
    );
    const keyOf = ({ feature, sky, seed }: Recovery): string => `${feature}:${sky}:${seed}`;

    const figures: Figure[] = [];
    for (const [feature, own] of Map.groupBy(recoveries, (recovery) => recovery.feature)) {
      const { formula } = await injected(space, options, feature);
      const truth = ratios(formula);
      const reach = 2 * Math.max(...truth.map((ratio) => Math.abs(ratio - 1)));
      for (const [varied, held] of [
        ['sky', 'seed'],
        ['seed', 'sky'],
      ] as const) {
        const drawn = own.filter((recovery) => recovery[held] === 0).slice(0, MOST_DRAWN);
        if (varied === 'seed' && drawn.length < 2) continue;
        const lines = drawn.map((recovery): Series => {
          const y = ratios(formulaOfGenome(grammar, Float32Array.from(recovery.genome)));
          return {
            kind: 'line',
            key: keyOf(recovery),
            name: `${varied} ${recovery[varied]}`,
            colour: recovery[varied],
            x: k,
            y,
          };
        });
        figures.push({
          id: `recovery-${feature}-by-${varied}`,
          title: `Feature ${feature}, on ${varied === 'sky' ? 'different skies' : 'one sky with different seeds'}`,
          caption: `F(x) = ${toText(formula, 3)}`,
          x: K_AXIS,
          y: { ...RATIO_AXIS, min: Math.max(0, 1 - reach), max: 1 + reach },
          series: [
            ...lines,
            { kind: 'line', name: 'injected', colour: 'data', dashed: true, x: k, y: truth },
          ],
        });
      }
    }
    const good = recoveries.filter(({ overlap }) => overlap > GOOD_OVERLAP).length;
    return {
      findings: { recoveries: recoveries.map((recovery) => ({ ...recovery, genome: undefined })) },
      view: {
        summary: `On simulated skies, ${good} of ${recoveries.length} chains recover the feature with an overlap above ${GOOD_OVERLAP}, at a signal-to-noise ratio of ${options.signalToNoise}.`,
        figures,
        tables: [
          {
            id: 'recovery',
            title: 'Recovery on simulated skies',
            caption:
              "The overlap is the cosine between the injected and the recovered feature, in the data's metric.",
            columns: [
              { label: 'feature' },
              { label: 'sky' },
              { label: 'seed' },
              deltaChi2Column('Δχ²'),
              { label: 'overlap', decimals: 3 },
            ],
            rows: recoveries.map((one) => ({
              key: keyOf(one),
              cells: [one.feature, one.sky, one.seed, one.deltaChi2, one.overlap],
            })),
          },
        ],
      },
    };
  },
};
