import { potentialView } from '../../analysis/potential/view.ts';
import { powerLawOf } from '../../boltzmann/theory.ts';
import { searchSpace } from '../../fitness/field-problem.ts';
import { PotentialField } from '../../primordial/inflation/potential-field.ts';
import { potentialGrammar } from '../../primordial/inflation/grammar.ts';
import type { Potential } from '../../primordial/inflation/potential.ts';
import { requireSolved } from '../../primordial/inflation/solve.ts';
import type { Plan } from '../workspace.ts';
import { theoryOf } from './experiment.ts';
import { modelOf } from './model.ts';
import type { Target } from './target.ts';

export function potentialTarget(plan: Plan, prior: Potential): Target {
  const grammar = potentialGrammar(plan.settings, prior);
  const { cosmology, lastEll } = theoryOf(plan);
  const fieldOf = (): PotentialField => new PotentialField(prior, grammar, powerLawOf(cosmology), lastEll);
  return {
    grammar,
    reference: () => requireSolved(prior),
    spectrumOf: (modulation) => requireSolved({ ...prior, modulation }),
    async space(judgeOf, desk) {
      const field = fieldOf();
      return searchSpace(field, await modelOf(plan, field.grid, judgeOf, desk));
    },
    view: (finalists) => potentialView(prior, fieldOf(), finalists),
  };
}
