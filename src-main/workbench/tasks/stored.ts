// A worker's own connection to the store. It writes only to bring in work from a file.
import { bestOf, type ChainSummary } from '../../analysis/winner.ts';
import { UserError } from '../../foundation/errors.ts';
import { genomeAt } from '../../search/population.ts';
import { Store, type StoredGeneration } from '../../store/store.ts';
import { placesIn, type Run, type RunStore } from '../workspace.ts';
import type { Desk } from './desk.ts';

export type Winner = ChainSummary & { genome: Float32Array };

const stores = new Map<string, RunStore>();

export function storeOf({ home }: Desk): RunStore {
  const store: RunStore = stores.get(home) ?? new Store(placesIn(home).database);
  stores.set(home, store);
  return store;
}

export function searchOf(id: number, desk: Desk): Run {
  const run = storeOf(desk).run(id);
  if (run.parent !== null) throw new UserError(`Run ${id} is a study. Give its search, run ${run.parent}.`);
  return run;
}

/** Each chain's summary, with the genome that it describes. */
export function winnersOf({ id }: Pick<Run, 'id'>, desk: Desk): Winner[] {
  const store = storeOf(desk);
  return store.chains(id).map((summary) => ({
    ...summary,
    genome: genomeAt(store.generation(id, summary.chain, summary.generations) as StoredGeneration, 0),
  }));
}

/** The best, unless a chain is named. */
export function winnerOf(run: Run, chain: number | undefined, desk: Desk): Winner {
  const winners = winnersOf(run, desk);
  if (winners.length === 0)
    throw new UserError(`Run ${run.id} has no results yet. Resume it, or wait for it to start.`);
  const winner = chain === undefined ? bestOf(winners) : winners.find((one) => one.chain === chain);
  if (!winner)
    throw new UserError(`Run ${run.id} has no chain ${chain}. Its chains are 0 to ${winners.length - 1}.`);
  return winner;
}
