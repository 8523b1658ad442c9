import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settingsFrom } from '../../src-main/cli/flags.ts';
import { scratchFolder } from '../support/workspace.ts';

const CLEAN = 'name: Zoë\ncrossover: 0.75\namplitude: [-1.5, 2.5]\n';

function read(content) {
  const path = join(scratchFolder(), 'réglages du 4 mai.yaml');
  writeFileSync(path, content);
  return settingsFrom({}, path);
}

test.each([
  ['a byte-order mark and CR LF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['CR alone', CLEAN.replaceAll('\n', '\r')],
  ['no-break spaces', CLEAN.replaceAll(' ', '\u00A0')],
  [
    'tabs, comments and empty lines',
    `# mine\n\n${CLEAN.replaceAll(': ', ':\t').replaceAll('\n', ' # why\n\n')}`,
  ],
  ['a decimal comma and a Unicode minus', CLEAN.replace('0.75', '0,75').replace('-', '−')],
  ['a Fortran exponent', CLEAN.replace('0.75', '7.5D-01')],
])('a settings file may have %s', async (_, content) => {
  expect(await read(content)).toEqual({ name: 'Zoë', crossover: 0.75, amplitude: [-1.5, 2.5] });
});

test.each([
  ['is empty, rather than start the default search', '', /one setting a line/],
  ['repeats a key', `${CLEAN}crossover: 0.5`, /unique at line 4/],
  ['has a number that could be 1 or 1000', 'generations: 1,000', /in digits alone/],
  ['is too long', CLEAN + '#'.repeat(2 ** 20), /over 1 MB/],
])('a settings file is refused if it %s', (_, content, message) =>
  expect(read(content)).rejects.toThrow(message),
);
