import type { Finalists } from '../../analysis/potential/view.ts';
import type { SearchSpace } from '../../fitness/family.ts';
import type { Judge } from '../../fitness/judge.ts';
import type { View } from '../../presentation/view.ts';
import type { ParametricFormula } from '../../primordial/features/parametric.ts';
import type { Formula } from '../../primordial/formula/formula.ts';
import type { Grammar } from '../../primordial/grammar.ts';
import type { PrimordialSpectrum } from '../../primordial/spectrum.ts';
import type { Desk } from './desk.ts';

/** What a plan evolves. */
export interface Target {
  grammar: Grammar;
  /** The featureless spectrum, if it is not the theory's power law. */
  reference?(): PrimordialSpectrum;
  spectrumOf(formula: Formula): PrimordialSpectrum;
  parametric?(genome: Float32Array): ParametricFormula;
  /** With a desk, the judge is the plan's own, so what is built from it may be cached. */
  space(judgeOf: () => Promise<Judge>, desk?: Desk): Promise<SearchSpace>;
  /** In place of the usual figures of P(k). */
  view?(finalists: Finalists): Pick<View, 'figures' | 'tables'>;
}
