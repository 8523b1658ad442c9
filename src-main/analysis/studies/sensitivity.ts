// The chance that the search detects a known feature, against its amplitude, at a threshold set by null skies.
import { requireResolved } from '../../boltzmann/resolution.ts';
import type { SearchSpace } from '../../fitness/family.ts';
import { binomialInterval } from '../../numerics/statistics.ts';
import type { Figure, Table } from '../../presentation/view.ts';
import { product } from '../../primordial/formula/formula.ts';
import { type Injection, injectionOf, scaledInjection } from './injection.ts';
import { skyFor } from './null-sky.ts';
import { percent, twoFigures } from './p-value.ts';
import type { Study } from './study.ts';

interface Options {
  feature: string;
  strongest: number;
  amplitudes: number;
  nullsPerSky: number;
  falseAlarm: number;
  chains?: number;
}

/** `step` counts amplitudes from 1, and is 0 for a null sky. A search that found nothing valid has no score. */
interface Attempt {
  step: number;
  deltaChi2: number | null;
}

interface Rate {
  signalToNoise: number;
  /** The largest |P/P0 - 1|. */
  amplitude: number;
  detected: number;
  skies: number;
  chance: number;
  interval: [number, number];
}

const signalToNoiseAt = (step: number, { strongest, amplitudes }: Options): number =>
  (strongest * step) / amplitudes;

async function injectionAt(step: number, space: SearchSpace, options: Options): Promise<Injection> {
  const { parseFormula } = await import('../../primordial/formula/parse.ts');
  const { formula } = scaledInjection(space, parseFormula(options.feature, ['x']), options.strongest);
  return injectionOf(space, product(step / options.amplitudes, formula));
}

/** A delta chi2 below this has p <= `falseAlarm`. Undefined if there are too few nulls for any to. */
export const thresholdOf = (nulls: number[], falseAlarm: number): number | undefined =>
  nulls.toSorted((a, b) => a - b)[Math.floor(falseAlarm * (nulls.length + 1) + 1e-9) - 1];

/** Where the chance first reaches a half, between the amplitudes tried. */
function halfwayOf(rates: Rate[], falseAlarm: number): Pick<Rate, 'amplitude' | 'signalToNoise'> | undefined {
  const first = rates.findIndex(({ chance }) => chance >= 0.5);
  if (first < 0) return undefined;
  const [below, above] = [
    rates[first - 1] ?? { chance: falseAlarm, amplitude: 0, signalToNoise: 0 },
    rates[first],
  ];
  const share = (0.5 - below.chance) / (above.chance - below.chance);
  const between = (key: 'amplitude' | 'signalToNoise'): number =>
    below[key] + share * (above[key] - below[key]);
  return { amplitude: between('amplitude'), signalToNoise: between('signalToNoise') };
}

function rateFigure(rates: Rate[], { falseAlarm }: Options, caption: string): Figure {
  const [x, y] = [rates.map(({ amplitude }) => amplitude), rates.map(({ chance }) => chance)];
  const [low, high] = [0, 1].map((end) => rates.map(({ interval }) => interval[end]));
  return {
    id: 'sensitivity',
    title: 'Chance of detection',
    caption,
    x: { label: 'amplitude, the largest |ΔP / P|', min: 0 },
    y: { label: 'chance of detection', min: 0, max: 1.05 },
    series: [
      { kind: 'band', name: '95% interval', colour: 0, x, low, high },
      { kind: 'line', name: 'simulated skies', colour: 0, x, y },
      { kind: 'points', name: 'simulated skies', colour: 0, x, y },
      { kind: 'rule', name: 'false alarms', colour: 'reference', axis: 'y', value: falseAlarm },
    ],
  };
}

const rateTable = (rates: Rate[], caption: string): Table => ({
  id: 'sensitivity',
  title: 'Detections on simulated skies',
  caption,
  columns: ['amplitude', 'signal-to-noise', 'detected', 'skies', 'chance', '95% interval'].map((label) => ({
    label,
  })),
  rows: rates.map(({ amplitude, signalToNoise, detected, skies, chance, interval }) => ({
    key: String(signalToNoise),
    cells: [amplitude, signalToNoise, detected, skies, chance, interval.map(twoFigures).join(' to ')],
  })),
});

export const sensitivity: Study<Options, Attempt> = {
  async trial(index, options, subject) {
    // Each round has every amplitude once, the strongest first, and then its null skies.
    const step = Math.max(0, options.amplitudes - (index % (options.amplitudes + options.nullsPerSky)));
    const space = await subject.space();
    const injection = await injectionAt(step, space, options);
    if (index === 0) {
      const { judge, spectrumOf } = await subject.appraiser();
      requireResolved(judge.experiment.response, spectrumOf(injection.formula));
    }
    const sky = await skyFor(subject, space.model, ['sensitivity sky', index], injection.change);
    return {
      step,
      deltaChi2: subject.search(space.fitness({ sky }), ['sensitivity', index], options.chains).score,
    };
  },

  async report(results, options, subject) {
    const { falseAlarm, feature, chains } = options;
    const byStep = Map.groupBy(results.values(), ({ step }) => step);
    const scoresAt = (step: number): number[] =>
      (byStep.get(step) ?? []).map(({ deltaChi2 }) => deltaChi2 ?? Infinity);
    const nulls = scoresAt(0);
    const threshold = thresholdOf(nulls, falseAlarm);
    if (threshold === undefined) {
      const summary = `A threshold at p = ${falseAlarm} needs ${Math.ceil(1 / falseAlarm - 1)} null skies, and there are ${nulls.length}. It will appear with more skies.`;
      return { findings: { threshold: null, nulls, rates: [] }, view: { summary, figures: [], tables: [] } };
    }
    const space = await subject.space();
    const rates: Rate[] = [];
    for (const step of [...byStep.keys()].filter((one) => one > 0).sort((a, b) => a - b)) {
      const { change } = await injectionAt(step, space, options);
      const [detected, skies] = [
        scoresAt(step).filter((score) => score < threshold).length,
        scoresAt(step).length,
      ];
      rates.push({
        signalToNoise: signalToNoiseAt(step, options),
        amplitude: change.reduce((peak, value) => Math.max(peak, Math.abs(value)), 0),
        detected,
        skies,
        chance: detected / skies,
        interval: binomialInterval(detected, skies),
      });
    }
    const halfway = halfwayOf(rates, falseAlarm);
    const rule = `A detection is Δχ² < ${threshold.toFixed(1)}, which noise reaches in ${percent(falseAlarm)} of ${nulls.length} null skies`;
    const caption = `F(x) ∝ ${feature}. ${rule}${chains ? `, with the best of ${chains} chain${chains > 1 ? 's' : ''}` : ''}. The intervals leave out the error of that threshold.`;
    const reach = halfway
      ? `The search detects this feature half the time at an amplitude of ${twoFigures(halfway.amplitude)}, a signal-to-noise ratio of ${halfway.signalToNoise.toFixed(1)}.`
      : 'The search misses this feature more often than not, at every amplitude tried.';
    return {
      findings: { threshold, nulls, rates, halfway },
      view: {
        summary: `${reach} ${rule}.`,
        figures: [rateFigure(rates, options, caption)],
        tables: [rateTable(rates, caption)],
      },
    };
  },
};
