// Two workers against one. A shared machine's speed drifts, so the ratio is also given at equal CPU time.
import { data, figure, freshSeed, LODHA, timed } from './command.ts';

const seed = freshSeed();
const { run } = timed('search', '--data', data, '--chains', 1, '--seed', 1).result;
timed(...LODHA, '--chains', 1, '--generations', 1);
const JOBS = {
  'lodha2023 with 40 chains': [...LODHA, '--chains', 40, '--seed', seed],
  '100 null skies': ['significance', run, '--nulls', 100],
};
const rows = Object.entries(JOBS).map(([job, args]) => {
  const [one, two] = [1, 2].map((workers) => timed(...args, '--workers', workers));
  if (two.result.sentence) console.log(`${two.result.observed.toFixed(1)}: ${two.result.sentence}`);
  const ratio = one.wall / two.wall;
  return [
    job,
    {
      'one, s': figure(one.wall),
      'two, s': figure(two.wall),
      'CPU s, one': figure(one.cpu),
      'MB, two': figure(two.megabytes),
      ratio: figure(ratio),
      'at equal CPU time': figure((ratio * two.cpu) / one.cpu),
    },
  ];
});
console.table(Object.fromEntries(rows));
