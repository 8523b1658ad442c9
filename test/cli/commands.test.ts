import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { PLANCK_2018 } from '../../src-main/boltzmann/theory.ts';
import { describeWithRealData, realData, referenceData } from '../support/real-data.ts';
import { cli, cliJson, newHome, scratchFolder } from '../support/workspace.ts';

const SIMULATED = ['--data', 'simulated', '--cosmology', 'fixed'];

function fileWith(name, text) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

describe('on the simulated sky', () => {
  const home = newHome();

  test('flags override a settings file, and show and list repeat the result', async () => {
    const file = fileWith(
      'search.yaml',
      '\uFEFF# mine\r\npreset: lodha2023\r\ndata: simulated\r\nchains: 5\r\ngenerations: 10\r\nworkers: 1\r\n',
    );
    const result = await cliJson(home, [
      'search',
      file,
      '--chains',
      2,
      '--centre',
      '-2,1',
      '--name',
      'a\u001b[31mb',
    ]);
    expect(result).toMatchObject({
      status: 'finished',
      settings: { chains: 2, generations: 10, centre: [-2, 1] },
    });
    expect(await cliJson(home, ['list'])).toEqual([result]);
    const { stdout } = await cli(home, ['show', result.run]);
    expect(stdout).toContain(result.chains[0].deltaChi2.total.toFixed(2));
    expect(stdout).toContain('[simulated]');
    expect(stdout).not.toContain('\u001b');
  });

  test('a table scores as the formula that it samples', async () => {
    const rows = Array.from({ length: 3000 }, (_, i) => -11 + i / 200).map(
      (x) =>
        `${0.05 * Math.exp(x)} ${PLANCK_2018.As * Math.exp((PLANCK_2018.ns - 1) * x) * (1 + 0.03 * Math.sin(9 * x))}`,
    );
    const byTable = await cliJson(home, [
      'score',
      '--table',
      fileWith('pk.txt', rows.join('\n')),
      ...SIMULATED,
    ]);
    const byFormula = await cliJson(home, ['score', '--feature', '0.03*sin(9*x)', ...SIMULATED]);
    expect(byTable.deltaChi2.total).toBeCloseTo(byFormula.deltaChi2.total, 2);
  });

  test.each([
    [['score', '--feature', 'sin(x', ...SIMULATED], /formula|parenthes|bracket/i],
    [['score', '--feature', '0.1*sin(5000*x)', ...SIMULATED], /too quickly/],
    [['score', '--feature', '0.01'], /plik-lite.*data (get|add)/],
    [['search', '--chains', '0'], /"chains" must be/],
    [['search', 'absent.yaml'], /Cannot read the settings in absent.yaml/],
    [['show', '99'], /no run 99/],
  ])('%j fails with one line that says why', async (args, message) => {
    const { code, stdout, stderr } = await cli(home, [...args, '--json']);
    expect([code, stdout]).toEqual([1, '']);
    expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
  });
});

describeWithRealData('on Planck 2018', () => {
  const home = newHome();
  beforeAll(() => cliJson(home, ['data', 'add', realData()]));
  const totalsOf = ({ chains }) => chains.map(({ deltaChi2 }) => deltaChi2.total).sort((a, b) => a - b);

  test("score matches full CLASS on the paper's Eq. 9, likelihood by likelihood", async () => {
    const [{ feature, deltaChi2 }] = JSON.parse(
      readFileSync(referenceData('features', 'cases.json'), 'utf8'),
    ).cases;
    const scored = await cliJson(home, ['score', '--feature', feature, '--cosmology', 'fixed']);
    for (const [id, expected] of Object.entries(deltaChi2)) {
      expect(Math.abs(scored.deltaChi2[id] - expected)).toBeLessThan(0.05 + 0.01 * Math.abs(deltaChi2.total));
    }
  });

  test("the paper's search gains about what the paper's did", async () => {
    const result = await cliJson(home, ['search', '--preset', 'lodha2023', '--seed', 2308]);
    const totals = totalsOf(result);
    expect(result.evaluations).toBe(8 * (100 + 800 * 80));
    expect((totals[3] + totals[4]) / 2).toBeGreaterThan(-20);
    expect((totals[3] + totals[4]) / 2).toBeLessThan(-8);
  });

  test('memetic chains reach -36', async () => {
    const result = await cliJson(home, [
      'search',
      '--preset',
      'lodha2023',
      '--strategy',
      'memetic',
      '--chains',
      3,
      '--seed',
      4940,
    ]);
    expect(totalsOf(result)[1]).toBeLessThanOrEqual(-36);
  });
});
