// Every command, and the app's heaviest requests, at the usual size and at ten times it. Wall seconds, and peak MB.
import { join } from 'node:path';
import { openWorkbench } from '../../src-main/workbench/workbench.ts';
import { data, figure, home, LODHA, timed } from './command.ts';

const SIZES = {
  usual: [],
  '80 chains': ['--chains', 80],
  '8000 generations': ['--generations', 8000],
  '1000 individuals': ['--population', 1000],
};
const rows = {};
const note = (name, size, value) => ((rows[name] ??= {})[size] = value);

async function timeRequests(size, requests) {
  const workbench = openWorkbench({ home });
  for (const [name, ask] of Object.entries(requests)) {
    // An open app has the response loaded already.
    await ask(workbench.api);
    const began = performance.now();
    await ask(workbench.api);
    note(name, size, figure((performance.now() - began) / 1000));
  }
  await workbench.close();
}

timed(...LODHA, '--chains', 1, '--generations', 1);
for (const [size, flags] of Object.entries(SIZES)) {
  const { result, wall, megabytes } = timed(...LODHA, ...flags);
  const { run } = result;
  note('search', size, figure(wall));
  note('search, MB', size, figure(megabytes));
  const commands = {
    show: ['show', run],
    compare: ['compare', run],
    ablate: ['ablate', run],
    scan: ['scan', run],
    'export class': ['export', run, '--format', 'class', '--out', join(home, size)],
    'export report': ['export', run, '--format', 'report', '--out', join(home, size)],
    'export run': ['export', run, '--format', 'run', '--out', join(home, size)],
  };
  for (const [name, args] of Object.entries(commands)) note(name, size, figure(timed(...args).wall));
  await timeRequests(size, {
    'run view': (api) => api.viewRun({ run }),
    'replay a generation': (api) => api.viewRun({ run, generation: 100 }),
    'score a dragged gene': async (api) => api.explore({ run, genes: (await api.getGenes({ run })).genes }),
    'compare view': (api) => api.compare({ runs: [run] }),
  });
  note('delete', size, figure(timed('delete', run, '--yes').wall));
}
console.log(`On ${data}, by the size of the search:`);
console.table(rows);

const byCount = {};
for (const count of [20, 200]) {
  const workbench = openWorkbench({ home });
  const settings = { preset: 'lodha2023', data, generations: 1 };
  for (let made = (await workbench.api.listRuns({})).length; made < count; made++) {
    await workbench.settled((await workbench.api.createRun({ settings })).run);
  }
  await workbench.close();
  const { result, wall } = timed('list');
  const compare = timed('compare', ...result.map(({ run }) => run));
  byCount[`${count} runs`] = { list: figure(wall), 'compare all': figure(compare.wall) };
}
console.table(byCount);
console.log(`score takes ${figure(timed('score', '--feature', '0.02*sin(9*x)', '--data', data).wall)} s.`);
