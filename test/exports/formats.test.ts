import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { powerLawOf } from '../../src-main/boltzmann/theory.ts';
import { commentOf } from '../../src-main/exports/annotations.ts';
import { EXPORT_FORMATS } from '../../src-main/exports/formats.ts';
import { readNumberTable } from '../../src-main/foundation/text-table.ts';
import { parseFormula } from '../../src-main/primordial/formula/parse.ts';
import { parsePowerTable, tabulatedSpectrum } from '../../src-main/primordial/table.ts';
import { AWKWARD_NAME, featureSubject, potentialSubject } from '../support/export-subject.ts';

const IDS = ['class', 'camb', 'cobaya', 'pk', 'cl', 'formula', 'bibtex', 'manifest'];

async function filesOf(subject, ids = IDS) {
  const formats = ids.map((id) => EXPORT_FORMATS.find((format) => format.id === id));
  const files = (await Promise.all(formats.map((format) => format.filesOf(subject)))).flat();
  expect(new Set(files.map(({ path }) => path)).size).toBe(files.length);
  return Object.fromEntries(files.map(({ path, content }) => [path, content]));
}

const withoutComments = (text) => text.split('\n').filter((line) => !/^[#%]/.test(line));
const settingsIn = (ini) =>
  Object.fromEntries(
    withoutComments(ini)
      .filter(Boolean)
      .map((line) => line.split(' = ')),
  );

const feature = {
  ...(await featureSubject('A1*sin(20*x) + A2*exp(-(8*(x + 3))^2)', { A1: 0.02, A2: -2.0000001 })),
  citations: ['class'],
};
const potential = await potentialSubject('quadratic', '0.002*x^3');
const [featureFiles, potentialFiles] = [await filesOf(feature), await filesOf(potential)];

describe.each([
  ['a feature', feature, featureFiles],
  ['a potential', potential, potentialFiles],
])('the export of %s', (_, subject, files) => {
  test('reads back as the same formula and the same P(k)', () => {
    expect(parseFormula(files['formula.txt'], ['x'])).toEqual(subject.formula);
    const { theory, primordial } = subject.winner;
    const read = tabulatedSpectrum(parsePowerTable(files['pk.txt']), powerLawOf(theory.cosmology));
    for (const x of [-8, -3.01, 0.123, 2]) {
      expect(read.scalar(x) / primordial.scalar(x)).toBeCloseTo(1, 6);
      expect((read.tensor?.(x) ?? 1) / (primordial.tensor?.(x) ?? 1)).toBeCloseTo(1, 6);
    }
  });

  test('has the angular spectra in the columns that its header names', () => {
    const { rows } = readNumberTable(files['cl.txt'], 'cl.txt');
    const names = /^# l (.*)$/m.exec(files['cl.txt'])[1].toLowerCase().split(' ');
    expect([rows[0][0], rows.at(-1)[0], names.length]).toEqual([2, 2508, 5]);
    names.forEach((name, i) =>
      expect(rows[218][i + 1] / subject.winner.spectra[name][220]).toBeCloseTo(1, 7),
    );
  });

  test('gives CLASS one .ini, whose table is positive numbers in the columns that its modes need', () => {
    expect(Object.keys(files).filter((path) => path.endsWith('.ini'))).toEqual(['class.ini']);
    const settings = settingsIn(files['class.ini']);
    expect(settings).toMatchObject({
      H0: '67.32117',
      modes: subject.potential ? 's,t' : 's',
      accurate_lensing: '1',
    });
    expect(settings).not.toHaveProperty('A_s');
    const rows = files[settings.command.replace('cat ', '')]
      .slice(0, -1)
      .split('\n')
      .map((line) => line.split(' '));
    expect(
      rows.every(
        (row) => row.length === (subject.potential ? 3 : 2) && row.every((cell) => Number(cell) > 0),
      ),
    ).toBe(true);
  });

  test("keeps the run's name inside comments, and exactly in the manifest", async () => {
    const plain = await filesOf({ ...subject, runName: 'plain' });
    for (const path of Object.keys(files).filter((name) => name !== 'manifest.json')) {
      expect(withoutComments(files[path]).join('\n') === withoutComments(plain[path]).join('\n'), path).toBe(
        true,
      );
      expect(files[path].split('\n', 2).join(), path).not.toContain('coding');
    }
    expect(JSON.parse(files['manifest.json'])).toMatchObject({
      runName: AWKWARD_NAME,
      settings: { seed: 7 },
    });
  });

  test('carries its labels wherever there is room for words', () => {
    const wordless = /\.(dat|bib)$|^formula\.txt$/;
    expect(
      Object.keys(files).filter((path) => !wordless.test(path) && !files[path].includes('simulated')),
    ).toEqual([]);
  });
});

test('a comment stays a comment, in lines that CLASS reads whole, and loses no letter', () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom('\n', '\r', ' ', '\u2028', '\u0085', 'a'), fc.string({ unit: 'binary' })),
    size: 'large',
  });
  const letters = (words) => words.replace(/\P{L}/gu, '');
  fc.assert(
    fc.property(text, (words) => {
      const comment = commentOf([words]);
      expect(letters(comment)).toBe(letters(words));
      for (const line of comment.slice(0, -1).split('\n')) {
        expect(line).toMatch(/^#[^\p{C}\u2028\u2029]*$/u);
        expect(Buffer.byteLength(line)).toBeLessThan(1000);
      }
    }),
  );
});

test('a refitted baseline leaves with its own cosmology', async () => {
  const { theory } = feature.baseline;
  const baseline = {
    ...feature.baseline,
    theory: { ...theory, cosmology: { ...theory.cosmology, H0: 68.5 } },
  };
  const files = await filesOf({ ...feature, baseline });
  expect([files['class.ini'], files['class_baseline.txt']].map((ini) => settingsIn(ini).H0)).toEqual([
    '67.32117',
    '68.5',
  ]);
  expect(
    [files['cobaya.yaml'], files['cobaya_baseline.yaml']].map((text) => parse(text).params.H0.ref),
  ).toEqual([67.32117, 68.5]);
  expect(files['run_camb.py']).toMatch(/BASELINE = {[^}]*"H0": 68.5,/);
});

describe("Cobaya's input for sampling", () => {
  test('starts each gene at its value, inside its prior', () => {
    const { params, likelihood } = parse(featureFiles['cobaya_mcmc.yaml']);
    expect(params.A1).toMatchObject({ prior: { min: -2, max: 4 }, ref: 0.02 });
    expect(params.A2).toMatchObject({ prior: { min: -2.0000001 }, ref: -2.0000001 });
    expect(Object.keys(likelihood)).toContain('planck_2018_lowl.EE');
  });

  test('names the data that Cobaya lacks, and is left out if it has none of them', async () => {
    expect(
      (await filesOf({ ...feature, data: ['lowl-tt', 'act-dr6'] }, ['cobaya']))['cobaya_mcmc.yaml'],
    ).toContain('does not come with act-dr6');
    expect(Object.keys(await filesOf({ ...feature, data: ['sim-highl'] }, ['cobaya']))).not.toContain(
      'cobaya_mcmc.yaml',
    );
  });
});

test('BibTeX has an entry for each citation', () => {
  expect(featureFiles['references.bib']).toMatch(/^@\w+{class,[^@]*1104\.2933[^@]*$/);
});
