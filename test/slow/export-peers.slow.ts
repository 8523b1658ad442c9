// Runs each exported bundle, as it stands, in the program that it is for. PRIMORDIA_PEER_PYTHON names a Python
// with classy, camb, cobaya and sympy.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { spectraFrom } from '../../src-main/boltzmann/spectra.ts';
import { EXPORT_FORMATS } from '../../src-main/exports/formats.ts';
import { compileFormula } from '../../src-main/primordial/formula/compile.ts';
import { potentialFormula } from '../../src-main/primordial/inflation/potential.ts';
import { xAt } from '../../src-main/primordial/spectrum.ts';
import { deltaChi2Of, publishedData } from '../support/delta-chi2.ts';
import { featureSubject, potentialSubject } from '../support/export-subject.ts';
import { describeWithRealData } from '../support/real-data.ts';

const python = process.env.PRIMORDIA_PEER_PYTHON;

/** classy takes a dictionary where CLASS's executable takes the file. */
const RUN_CLASSY = `
import sys, numpy as np, classy
lines = [line for line in open(sys.argv[1], encoding="utf-8").read().split("\\n") if line and line[0] != "#"]
cosmo = classy.Class()
cosmo.set(dict(line.split(" = ") for line in lines))
cosmo.compute()
cl = cosmo.lensed_cl()
factor = cl["ell"] * (cl["ell"] + 1.0)
columns = [cl[name] * factor * (factor if name == "pp" else 2.7255e6**2) / (2 * np.pi) for name in ["tt", "te", "ee", "bb", "pp"]]
np.savetxt(sys.argv[2], np.column_stack([cl["ell"], *columns])[2:])
`;

const COMMANDS = {
  class: [
    ['-c', RUN_CLASSY, 'class.ini', 'class_cl.txt'],
    ['-c', RUN_CLASSY, 'class_baseline.txt', 'class_cl_baseline.txt'],
  ],
  camb: [['run_camb.py']],
  cobaya: ['cobaya.yaml', 'cobaya_baseline.yaml'].map((input) => ['-m', 'cobaya', 'run', input]),
};

const SUBJECTS = {
  "Lodha et al.'s Eq. 9, which touches zero": () =>
    featureSubject(
      'A1*sin(9.053*x-14.542)-0.027*sin(8.777*x-7.741)*exp(-(8.777*x-7.741)^2)' +
        '-0.565*(9.564*x+22.498)*cos(9.564*x+22.498)*exp(-(9.564*x+22.498)^2)' +
        '+A4*cos(4*(9.296*x+30.804))*exp(-(9.296*x+30.804)^2)',
      { A1: 0.014, A4: -1.459 },
    ),
  'a fast ripple and a sinc': () => featureSubject('A1*sin(80*x+1) + 0.02*sin(5*x)/(5*x)', { A1: 0.05 }),
  'a rippled potential with r = 0.13': () => potentialSubject('quadratic', '0.002442*x^3 + 4e-6*sin(300*x)'),
};

function spectraIn(path) {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  const rows = lines.filter((line) => line[0] !== '#').map((line) => line.split(' ').map(Number));
  return spectraFrom((_, column) => Float64Array.from([0, 0, ...rows.map((row) => row[column + 1])]));
}

describeWithRealData('exports in other programs', () => {
  describe.skipIf(!python).each(Object.keys(SUBJECTS))('%s (needs PRIMORDIA_PEER_PYTHON)', (name) => {
    let subject, data, folder;
    const run = (parameters) => execFileSync(python, parameters, { cwd: folder, encoding: 'utf8' });

    beforeAll(async () => {
      [subject, data] = [await SUBJECTS[name](), await publishedData('planck2018')];
      folder = mkdtempSync(join(tmpdir(), 'primordia export '));
      for (const format of EXPORT_FORMATS.filter(({ id }) => id in COMMANDS || id === 'formula')) {
        for (const { path, content } of await format.filesOf(subject))
          writeFileSync(join(folder, path), content);
      }
    });
    afterAll(() => rmSync(folder, { recursive: true }));

    test.each(Object.keys(COMMANDS))("%s gives the product's delta chi2", (program) => {
      COMMANDS[program].forEach(run);
      const [winner, baseline] = ['', '_baseline'].map((suffix) =>
        spectraIn(join(folder, `${program}_cl${suffix}.txt`)),
      );
      const theirs = deltaChi2Of(data, winner, baseline).total;
      const ours = deltaChi2Of(data, subject.winner.spectra, subject.baseline.spectra).total;
      console.log(`${name}: ${ours.toFixed(3)}; ${program}: ${theirs.toFixed(3)}`);
      expect(Math.abs(theirs - ours)).toBeLessThan(0.3 + 0.02 * Math.abs(ours));
    });

    test('NumPy and SymPy give the same values, at x = 0 too', () => {
      const { potential, winner } = subject;
      const [quantity, symbol, points, valueAt] = potential
        ? [
            'potential',
            'phi',
            [-15.616, -15.5],
            (phi) => compileFormula(potentialFormula(potential), 'x')(phi - potential.constants.phiCMB),
          ]
        : ['primordial_power', 'k', [0.0018, 0.05, 0.12], (k) => winner.primordial.scalar(xAt(k))];
      const script = `import formula_numpy as n, formula_sympy as s
for point in [${points}]: print(float(n.${quantity}(point)), float(s.${quantity}.subs(s.${symbol}, point)))`;
      const values = run(['-c', script]).trim().split(/\s+/).map(Number);
      expect(values.length).toBe(2 * points.length);
      values.forEach((value, i) => expect(value / valueAt(points[i >> 1])).toBeCloseTo(1, 11));
    });
  });
});
