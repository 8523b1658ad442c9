import { potentialView } from '../../analysis/potential/view.ts';
import { potentialField, potentialSpace } from '../../fitness/potential-space.ts';
import { potentialGrammar } from '../../primordial/inflation/grammar.ts';
import type { PotentialField } from '../../primordial/inflation/potential-field.ts';
import type { Potential } from '../../primordial/inflation/potential.ts';
import { requireSolved } from '../../primordial/inflation/solve.ts';
import type { Plan } from '../workspace.ts';
import { theoryOf } from './experiment.ts';
import { modelOf } from './model.ts';
import type { Target } from './target.ts';

export function potentialTarget(plan: Plan, prior: Potential): Target {
  const grammar = potentialGrammar(plan.settings, prior);
  const fieldOf = (): PotentialField => potentialField(theoryOf(plan), prior, grammar);
  return {
    grammar,
    reference: () => requireSolved(prior),
    spectrumOf: (modulation) => requireSolved({ ...prior, modulation }),
    async space(judgeOf, desk) {
      const field = fieldOf();
      return potentialSpace(field, await modelOf(plan, field.grid, judgeOf, desk));
    },
    view: (finalists) => potentialView(prior, fieldOf(), finalists),
  };
}
