import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openWorkbench } from '../../src-main/workbench/workbench.ts';
import { newHome, scratchFolder } from '../support/workspace.ts';

const SMALL = { preset: 'lodha2023', data: ['simulated'], chains: 2, generations: 40, seed: 5 };

let workbench, api, first;
const finished = async (started) => workbench.settled((await started).run);
const search = (changes) => finished(api.createRun({ settings: { ...SMALL, ...changes } }));

beforeAll(async () => {
  workbench = openWorkbench({ home: newHome(), workers: 2 });
  api = workbench.api;
  first = await search();
});
afterAll(() => workbench.close());

test('a search counts what it scored, and carries its labels', () => {
  expect(first).toMatchObject({
    status: 'finished',
    progress: 1,
    evaluations: 2 * (100 + 40 * 80),
    caveats: ['simulated'],
  });
  expect(first.significance).toMatch(/No p-value yet/);
});

test('a run that is extended equals one that was that long from the start', async () => {
  const short = await search({ chains: 1, generations: 15 });
  const extended = await finished(api.resumeRun({ run: short.run, extend: { generations: 40, chains: 2 } }));
  expect(extended.chains).toEqual(first.chains);
  await expect(api.resumeRun({ run: short.run, extend: { generations: 10 } })).rejects.toThrow(
    /at least the present 40/,
  );
});

test("a chain's formula scores as the chain does", async () => {
  const [{ formula, deltaChi2 }] = first.chains;
  const scored = await api.score({ settings: { preset: 'lodha2023', data: ['simulated'] }, formula });
  expect(scored.deltaChi2.total).toBeCloseTo(deltaChi2.total, 3);
  const { genes } = await api.getGenes({ run: first.run, chain: 0 });
  expect((await api.explore({ run: first.run, genes })).deltaChi2).toEqual(deltaChi2);
});

test('any stored generation can be replayed, and every number in its view is finite', async () => {
  const [early, last] = [
    await api.viewRun({ run: first.run, generation: 3 }),
    await api.viewRun({ run: first.run }),
  ];
  const total = ({ tables: [{ columns, rows }] }) =>
    rows[0].cells[columns.findIndex(({ label }) => label === 'total')];
  expect(early.tables[0].rows[0].cells.slice(0, 2)).toEqual([0, 3]);
  expect(total(early)).toBeGreaterThan(total(last));
  expect(last.figures.map(({ id }) => id)).toEqual(
    expect.arrayContaining([
      'convergence',
      'power',
      'residuals-tt',
      'residuals-te',
      'residuals-ee',
      'residuals-lensing',
    ]),
  );
  expect(JSON.stringify(last.figures)).not.toContain('null');
  expect(last.labels).toContain('simulated');
});

test('runs on different data are not ranked together', async () => {
  const [otherSeed, cut] = [
    await search({ seed: 6, generations: 2 }),
    await search({ ells: [30, 1000], generations: 2 }),
  ];
  const views = await api.compare({ runs: [first.run, cut.run, otherSeed.run] });
  expect(views.map(({ tables }) => tables[0].rows.length)).toEqual([4, 2]);
  expect(views[0].tables[1].columns.map(({ label }) => label)).toEqual([
    'run',
    'name',
    'significance',
    'Generations',
    'Seed',
  ]);
});

test('the memetic strategy recovers the simulated feature, and a strong one on fresh mock skies', async () => {
  const { run, chains } = await search({
    strategy: 'memetic',
    chains: 1,
    genes: 2,
    patience: 4,
    generations: 800,
  });
  const truth = '0.09*sin(22*(x + 0.3))*exp(-(2*(x + 0.3))^2)';
  const { deltaChi2 } = await api.explore({ run, formula: truth });
  expect(chains[0].converged).toBe(true);
  expect(chains[0].deltaChi2.total).toBeLessThan(deltaChi2.total);
  const options = { features: ['x / cosh(10 x)'], signalToNoise: 20, skies: 2, seeds: 1 };
  const { findings } = await finished(api.createStudy({ run, kind: 'validation', options }));
  expect(findings.recoveries.map(({ overlap }) => overlap > 0.9)).toEqual([true, true]);

  const { models } = (
    await finished(api.createStudy({ run, kind: 'complexity', options: { mostGenes: 2, chains: 1 } }))
  ).findings;
  expect(models.map(({ parameters }) => parameters)).toEqual([3, 6]);
  expect(models[1].deltaChi2).toBeLessThan(models[0].deltaChi2);
  expect(models[1].deltaAic).toBeCloseTo(models[1].deltaChi2 + 12, 9);
});

test('a mock is a data set like any other, and prefers its own feature', async () => {
  const feature = '0.1*exp(-(8*x)^2)';
  await api.createMock({ id: 'my-mock', like: ['simulated'], feature, seed: 1 });
  const { deltaChi2, view } = await api.score({
    settings: { data: ['my-mock'], cosmology: 'fixed' },
    formula: feature,
  });
  expect(deltaChi2.total).toBeLessThan(-100);
  expect(view.labels).toEqual(['simulated']);
});

test('a search that asks for real data never runs on anything else', async () => {
  const count = (await api.listRuns({})).length;
  await expect(api.createRun({ settings: { preset: 'lodha2023' } })).rejects.toThrow(/plik-lite/);
  expect((await api.checkSettings({ settings: { preset: 'lodha2023' } })).problems).toHaveLength(1);
  expect(await api.listRuns({})).toHaveLength(count);
});

test('an export overwrites nothing unasked, and its manifest repeats the run', async () => {
  const out = scratchFolder();
  const request = { run: first.run, formats: ['pk'], out };
  const { files } = await api.exportRun(request);
  writeFileSync(files[0], 'mine');
  await expect(api.exportRun(request)).rejects.toThrow(/already exists/);
  expect(readFileSync(files[0], 'utf8')).toBe('mine');
  const { settings } = JSON.parse(readFileSync(join(out, 'manifest.json'), 'utf8'));
  expect((await finished(api.createRun({ settings }))).chains).toEqual(first.chains);
});

test('a queued run can be paused before it starts, and a deleted one is gone', async () => {
  const long = await api.createRun({ settings: { ...SMALL, generations: 100_000 } });
  const queued = await api.createRun({ settings: SMALL });
  expect(queued.status).toBe('queued');
  expect(await api.pauseRun({ run: queued.run })).toMatchObject({ status: 'paused', evaluations: 0 });
  await api.deleteRun({ run: long.run });
  await expect(api.getRun({ run: long.run })).rejects.toThrow(/no run/);
  expect((await finished(api.resumeRun({ run: queued.run }))).chains).toEqual(first.chains);
});
