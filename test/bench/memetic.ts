// How often memetic chains reach the best known optima, on fresh seeds. The best and the worst winner go to CLASS.
import { data, figure, freshSeed, LODHA, timed, totalsOf } from './command.ts';

const [SEEDS, GOAL] = [10, -36];

const runs = Array.from({ length: SEEDS }, () =>
  timed(...LODHA, '--strategy', 'memetic', '--seed', freshSeed()),
);
console.log(`Memetic searches on ${data}.`);
console.table(
  runs.map(({ result, cpu, wall }) => ({
    seed: result.settings.seed,
    [`chains at ${GOAL} or better`]: totalsOf(result).filter((total) => total <= GOAL).length,
    best: figure(Math.min(...totalsOf(result))),
    worst: figure(Math.max(...totalsOf(result))),
    'CPU s per chain': figure(cpu / result.chains.length),
    'wall s': figure(wall),
  })),
);
const winners = runs
  .flatMap(({ result }) => totalsOf(result).map((total, chain) => ({ run: result.run, chain, total })))
  .filter(({ total }) => data === 'simulated' || total <= GOAL)
  .sort((a, b) => a.total - b.total);
for (const { run, chain, total } of [winners[0], winners.at(-1)]) {
  console.log(
    `${total.toFixed(2)} is ${timed('check', run, '--chain', chain).result.exactDeltaChi2.total.toFixed(2)} by CLASS.`,
  );
}
