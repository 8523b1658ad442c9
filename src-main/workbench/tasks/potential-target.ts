import { potentialSpace } from '../../fitness/potential-space.ts';
import { potentialGrammar } from '../../primordial/inflation/grammar.ts';
import type { Potential } from '../../primordial/inflation/potential.ts';
import { requireSolved } from '../../primordial/inflation/solve.ts';
import type { Plan } from '../workspace.ts';
import type { Target } from './target.ts';

export function potentialTarget({ settings }: Plan, prior: Potential): Target {
  const grammar = potentialGrammar(settings, prior);
  return {
    grammar,
    reference: () => requireSolved(prior),
    spectrumOf: (modulation) => requireSolved({ ...prior, modulation }),
    space: async (judgeOf) => potentialSpace(await judgeOf(), prior, grammar),
  };
}
