// Each fixture was written by the command line of its format, beside what "list --json" printed then. None is ever remade.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FORMAT_VERSION } from '../../src-main/store/database.ts';
import { importRun, runFileOf } from '../../src-main/workbench/tasks/sharing.ts';
import { placesIn } from '../../src-main/workbench/workspace.ts';
import { withStore, workOf } from '../support/runs.ts';
import { cliJson, scratchFolder } from '../support/workspace.ts';

const fixture = (name) => join(import.meta.dirname, '..', 'fixtures', name);

test.each(Array.from({ length: FORMAT_VERSION }, (_, i) => i + 1))(
  'a workspace of format %i opens whole',
  async (format) => {
    const [home, receiver] = [scratchFolder(), scratchFolder()];
    copyFileSync(fixture(`format-${format}.sqlite`), placesIn(home).database);
    const listed = JSON.parse(readFileSync(fixture(`format-${format}.json`), 'utf8')).reverse();
    expect((await cliJson(home, ['list'])).reverse()).toMatchObject(listed);

    // An import checks every plan, generation and trial against what this version expects.
    for (const { run } of listed.filter(({ kind }) => kind === 'search')) {
      const path = join(scratchFolder(), 'run.primordia');
      writeFileSync(path, (await runFileOf(run, { home })).content);
      await importRun({ path }, { home: receiver });
    }
    for (const { run, chains, findings } of listed) {
      const work = workOf(receiver, run);
      expect(work).toEqual(workOf(home, run));
      expect(work.generations.map(({ length }) => length - 1)).toEqual(
        chains.map(({ generations }) => generations),
      );
      expect(work.trials.size).toBe(findings?.nulls.length ?? 0);
    }
    const dataKeys = withStore(receiver, (store) => store.runs().map(({ plan }) => plan.dataKey));
    expect(dataKeys.reverse()).toEqual(listed.map(({ dataKey }) => dataKey));
  },
);
