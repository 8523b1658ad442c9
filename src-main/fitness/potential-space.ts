import { powerLawOf, type Theory } from '../boltzmann/theory.ts';
import type { PotentialGrammar } from '../primordial/inflation/grammar.ts';
import { PotentialField } from '../primordial/inflation/potential-field.ts';
import type { Potential } from '../primordial/inflation/potential.ts';
import type { SearchSpace } from './family.ts';
import { FeatureProblem } from './feature-problem.ts';
import type { LinearModel } from './linear-model.ts';
import { Scorer } from './scorer.ts';

export const potentialField = (theory: Theory, prior: Potential, grammar: PotentialGrammar): PotentialField =>
  new PotentialField(prior, grammar, powerLawOf(theory.cosmology), theory.lastEll);

/** `model` is on the field's grid, from a judge whose reference is the bare prior. It serves every rung of the solver. */
export const potentialSpace = (field: PotentialField, model: LinearModel): SearchSpace => ({
  field,
  model,
  fitness: ({ sky, genes } = {}) => new FeatureProblem(field, new Scorer(model, sky), genes),
});
