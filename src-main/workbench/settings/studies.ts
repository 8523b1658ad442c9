// What each study asks of the user. The science is in analysis/, and is loaded only by workers.
import type { Field } from '../../presentation/field.ts';
import type { StudyKind } from '../requests.ts';
import { MOST_GENES, section } from './fields.ts';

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

// prettier-ignore
export const STUDY_FORMS: Partial<Record<StudyKind, StudyForm>> = {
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
