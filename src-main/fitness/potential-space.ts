import { powerLawOf } from '../boltzmann/theory.ts';
import type { PotentialGrammar } from '../primordial/inflation/grammar.ts';
import { PotentialField } from '../primordial/inflation/potential-field.ts';
import type { Potential } from '../primordial/inflation/potential.ts';
import type { SearchSpace } from './family.ts';
import { FeatureProblem } from './feature-problem.ts';
import type { Judge } from './judge.ts';
import { linearModel } from './linear-model.ts';
import { Scorer } from './scorer.ts';

/** The search of the potential. The judge's reference is the bare prior, and its response has tensors. */
export function potentialSpace(judge: Judge, potential: Potential, grammar: PotentialGrammar): SearchSpace {
  const { cosmology, lastEll } = judge.experiment.response.theory;
  const field = new PotentialField(potential, grammar, powerLawOf(cosmology), lastEll);
  const model = linearModel(judge, field.grid);
  return {
    field,
    model,
    fitness: ({ sky, genes } = {}) => new FeatureProblem(field, new Scorer(model, sky), genes),
  };
}
