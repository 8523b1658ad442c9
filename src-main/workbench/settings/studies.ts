// What each study asks of the user. The science is in analysis/, and is loaded only by workers.
import type { Field } from '../../presentation/field.ts';
import type { StudyKind } from '../requests.ts';
import { FIELDS, MOST_GENES, section } from './fields.ts';

export interface StudyForm {
  title: string;
  description: string;
  fields: Field[];
  /** On the settings of the search. */
  onlyIf?: Field['onlyIf'];
  /** The option that a resume may raise. Trials already stored must not depend on it. */
  extendedBy?: string;
  trialCount(options: Record<string, never>): number;
}

const RANGES = FIELDS.filter(({ group }) => group === 'Priors').map((field): Field => ({
  ...field,
  group: 'Prior ranges',
  help: `${field.help} The search's, if left out. Not for potentials.`,
  default: undefined,
  onlyIf: undefined,
}));

// prettier-ignore
const CHAINS = { label: 'Chains', kind: 'integer', min: 1, max: 1000, help: 'In each new search. As many as the search had, if left out.' } as const;

// prettier-ignore
export const STUDY_FORMS: Record<StudyKind, StudyForm> = {
  significance: {
    title: 'Significance',
    description: 'Repeats the whole search on skies with no feature, and counts how often noise does as well.',
    fields: section('Significance', {
      nulls: { label: 'Null skies', kind: 'integer', min: 1, max: 100_000, default: 200,
        help: 'Each costs as much as the search did. N of them can show a p as small as 1/(N + 1).' },
      test: { label: 'Test the', kind: 'choice', options: ['search', 'log-scan', 'linear-scan'], default: 'search',
        help: 'The search itself, or the scan of one oscillation in ln k or in k on its data.' },
    }),
    extendedBy: 'nulls',
    trialCount: ({ nulls }) => nulls,
  },
  'cross-validation': {
    title: 'Cross-validation',
    description: 'Searches each of two parts of the data afresh, and asks whether its winner predicts the other part.',
    fields: section('Cross-validation', {
      split: { label: 'Split by', kind: 'choice', options: ['spectra', 'multipoles', 'experiments'], default: 'spectra',
        help: 'TT against TE and EE, alternate blocks of multipoles, or some experiments against the rest.' },
      blockWidth: { label: 'Block width', kind: 'integer', min: 1, max: 5000, default: 20, onlyIf: { split: 'multipoles' },
        help: 'In multipoles. A feature narrower than a block cannot be confirmed.' },
      experiments: { label: 'One side', kind: 'texts', default: ['act', 'spt'], onlyIf: { split: 'experiments' },
        help: 'In a split by experiments: ids of likelihoods, or their beginnings.' },
      chains: CHAINS,
    }),
    trialCount: () => 2,
  },
  evidence: {
    title: 'Posterior and evidence',
    description: "Frees the numbers in some of a winner's genes, and finds their posterior and their Bayes factor against no feature.",
    fields: [
      ...section('Posterior and evidence', {
        chain: { label: 'Chain', kind: 'integer', min: 0, max: 999, help: 'Whose winner gives the shapes. The best, if left out.' },
        genes: { label: 'Genes', kind: 'choices', options: Array.from({ length: MOST_GENES }, (_, gene) => String(gene)),
          help: 'Counted from 0. The one that gains most alone, if left out.' },
        holdTau: { label: 'Hold τ', kind: 'switch', default: false, help: 'Marginalise the rest of the cosmology alone, as Lodha et al. do.' },
        repeats: { label: 'Repeats', kind: 'integer', min: 2, max: 100, default: 6, help: 'Independent runs of the sampler. Their scatter gives the error.' },
        steps: { label: 'Steps', kind: 'integer', min: 8, max: 2000, default: 40, help: 'Of each walker at each temperature. Several genes need more.' },
      }),
      ...RANGES,
    ],
    extendedBy: 'repeats',
    trialCount: ({ repeats }) => repeats,
  },
  sensitivity: {
    title: 'Sensitivity',
    description: 'Injects a feature into simulated skies at several amplitudes, and counts how often the search detects it.',
    onlyIf: { target: 'spectrum' },
    fields: section('Sensitivity', {
      feature: { label: 'Feature', kind: 'text', default: 'sin(25 x) exp(-4 x^2)', help: 'A formula F(x). Only its shape matters.' },
      strongest: { label: 'Strongest', kind: 'number', min: 1, max: 100, default: 10, help: 'The signal-to-noise ratio at the largest amplitude.' },
      amplitudes: { label: 'Amplitudes', kind: 'integer', min: 1, max: 50, default: 5, help: 'Evenly spaced, up to the strongest.' },
      skies: { label: 'Skies', kind: 'integer', min: 1, max: 1000, default: 20, help: 'At each amplitude.' },
      nullsPerSky: { label: 'Null skies for each', kind: 'integer', min: 1, max: 100, default: 5, help: 'The threshold is set by this many times as many featureless skies.' },
      falseAlarm: { label: 'False-alarm rate', kind: 'number', min: 0.0001, max: 0.4, default: 0.05, help: 'A detection is a p-value no larger than this.' },
      chains: CHAINS,
    }),
    extendedBy: 'skies',
    trialCount: ({ skies, amplitudes, nullsPerSky }) => skies * (amplitudes + nullsPerSky),
  },
  complexity: {
    title: 'Number of genes',
    description: 'Repeats the search with each number of genes, and weighs the gain against the parameters spent.',
    fields: section('Number of genes', {
      mostGenes: { label: 'Up to', kind: 'integer', min: 1, max: MOST_GENES, default: 8, help: 'The largest number of genes.' },
      chains: { label: 'Chains', kind: 'integer', min: 1, max: 100, default: 2, help: 'For each number.' },
    }),
    extendedBy: 'mostGenes',
    trialCount: ({ mostGenes }) => mostGenes,
  },
  validation: {
    title: 'Recovery on mock skies',
    description: 'Injects features from outside the grammar into mock skies, and shows what one chain recovers of each.',
    onlyIf: { target: 'spectrum' },
    fields: section('Recovery on mock skies', {
      features: { label: 'Features', kind: 'texts', help: 'Formulas F(x). Each is scaled to the signal-to-noise ratio.',
        default: [
          'sin(25 x) / (1 + (2 (x - 0.2))^4)',
          'sin(12 exp(x)) exp(-(exp(x) - 1)^2 / 0.5)',
          '(x + 0.6) / cosh(12 (x + 0.6))',
          '1 / (1 + (10 (x + 1))^2) - 1 / (1 + (15 (x - 0.7))^2)',
        ] },
      signalToNoise: { label: 'Signal-to-noise ratio', kind: 'number', min: 1, max: 100, default: 12, help: 'Of each injected feature.' },
      skies: { label: 'Skies', kind: 'integer', min: 1, max: 1000, default: 5, help: 'For each feature.' },
      seeds: { label: 'Seeds', kind: 'integer', min: 1, max: 100, default: 4, help: 'Chains on the first sky of each feature.' },
    }),
    trialCount: ({ features, skies, seeds }) => (features as string[]).length * (skies + seeds - 1),
  },
};
