import { spectraOf } from '../../src-main/boltzmann/response.ts';
import { powerLawOf } from '../../src-main/boltzmann/theory.ts';
import { simulatedPlanck } from '../../src-main/datasets/simulated.ts';
import { Judge } from '../../src-main/fitness/judge.ts';
import { linearModel } from '../../src-main/fitness/linear-model.ts';
import { searchSpace } from '../../src-main/fitness/field-problem.ts';
import { PotentialField } from '../../src-main/primordial/inflation/potential-field.ts';
import { heldNuisance } from '../../src-main/likelihoods/chi2.ts';
import { Random } from '../../src-main/numerics/random.ts';
import { DEFAULT_POTENTIAL_GRAMMAR, potentialGrammar } from '../../src-main/primordial/inflation/grammar.ts';
import { requireSolved } from '../../src-main/primordial/inflation/solve.ts';
import { testResponse } from './response.ts';

/** A sky like Planck's, drawn from a potential. */
export async function simulatedExperiment(truth) {
  const response = await testResponse({ halofit: false, tensors: true });
  const { likelihoods } = simulatedPlanck(spectraOf(response, requireSolved(truth)), Random.stream('sky'));
  return {
    response,
    data: { likelihoods, nuisance: heldNuisance(likelihoods), lastEll: response.theory.lastEll },
  };
}

export function potentialSearch(experiment, prior, settings) {
  const judge = new Judge(experiment, requireSolved(prior));
  const grammar = potentialGrammar({ ...DEFAULT_POTENTIAL_GRAMMAR, ...settings }, prior);
  const { cosmology, lastEll } = experiment.response.theory;
  const field = new PotentialField(prior, grammar, powerLawOf(cosmology), lastEll);
  return { judge, grammar, space: searchSpace(field, linearModel(judge, field.grid)) };
}
