// Does one run's work: hands pieces to the pool, and stores what comes back.
import type { Progress } from '../foundation/progress.ts';
import { isComplete } from '../search/chain.ts';
import type { StoredGeneration } from '../store/store.ts';
import type { Pool, StopFlag } from './pool.ts';
import { trialCountOf } from './summaries.ts';
import type { Run, RunStore } from './workspace.ts';

export interface Job {
  run: Run;
  store: RunStore;
  /** For the bulk of the work. */
  workers: Pool;
  /** For verdicts, on the thread that has the response loaded. */
  assistant: Pool;
  stop: StopFlag;
  onProgress(progress?: Progress): void;
  /** Stores what `save` writes, all or nothing, unless the run has been deleted. */
  commit(save: () => void): void;
}

/** Takes from the front of the queue, which `work` may add to. One more than the pool's size, so that no thread waits for the store. */
async function drain<Piece>(
  { workers, stop }: Job,
  queue: Piece[],
  work: (piece: Piece) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  const lane = async (): Promise<void> => {
    while (queue.length > 0 && !stop.raised && failures.length === 0) {
      await work(queue.shift() as Piece).catch((error: unknown) => stop.raised || failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: workers.size + 1 }, lane));
  if (failures.length > 0) throw failures[0];
}

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

async function search(job: Job): Promise<void> {
  const { run, store, workers, assistant, stop, onProgress } = job;
  const { plan } = run;
  const unfinished = (last?: StoredGeneration): boolean =>
    !last || !isComplete(last, plan.settings.generations);
  const queue = upTo(plan.settings.chains)
    .map((chain) => ({ chain, last: store.generation(run.id, chain) }))
    .filter(({ last }) => unfinished(last));
  // Chains take turns, so that all advance together on the screen.
  await drain(job, queue, async ({ chain, last }) => {
    const { generations, summary } = await workers.run('breed', { plan, chain, last }, { stop });
    job.commit(() => {
      store.addGenerations(run.id, chain, generations);
      store.saveChain(run.id, chain, summary);
    });
    if (unfinished(generations.at(-1))) queue.push({ chain, last: generations.at(-1) });
  });
  if (store.chains(run.id).length === 0) return;
  const summaries = await assistant.run('judgeWinners', { run: run.id }, { onProgress });
  job.commit(() => summaries.forEach((summary) => store.saveChain(run.id, summary.chain, summary)));
}

async function study(job: Job): Promise<void> {
  const { run, store, workers, assistant, stop, onProgress } = job;
  const done = store.trials(run.id);
  const queue = upTo(trialCountOf(run)).filter((trial) => !done.has(trial));
  await drain(job, queue, async (trial) => {
    const result = await workers.run('trial', { run: run.id, trial }, { stop });
    job.commit(() => store.addTrial(run.id, trial, result));
  });
  if (store.trialCount(run.id) === 0) return;
  const outcome = await assistant.run('conclude', { run: run.id }, { onProgress });
  job.commit(() => store.updateRun(run.id, { outcome }));
}

/** Returns early, with all that was done stored, if the job's flag is raised. */
export async function perform(job: Job): Promise<void> {
  const { run, workers, stop, onProgress } = job;
  await workers.run('prepare', run.plan, { stop, onProgress });
  onProgress();
  await (run.parent === null ? search(job) : study(job));
}
