import { describe, expect, it } from 'vitest';
import { linspace } from '../../src-main/numerics/matrix.ts';
import { powerLawAt, wavenumberAt } from '../../src-main/primordial/spectrum.ts';
import { parsePowerTable, tabulatedSpectrum } from '../../src-main/primordial/table.ts';

const POWER_LAW = { amplitude: 2.1e-9, tilt: 0.965 };
const rippled = (x) => powerLawAt(POWER_LAW, x) * (1 + 0.1 * Math.sin(5 * x));
const linesOf = (power, count) => Array.from(linspace(-6, 2, count), (x) => `${wavenumberAt(x)} ${power(x)}`);
const spectrumOf = (lines) => tabulatedSpectrum(parsePowerTable(lines.join('\n')), POWER_LAW);

describe('a P(k) table', () => {
  it('follows its function between the rows', () => {
    const { scalar } = spectrumOf(linesOf(rippled, 400));
    for (const x of linspace(-6, 2, 77)) expect(scalar(x) / rippled(x)).toBeCloseTo(1, 6);
  });

  it('goes on beyond its ends without a step, at the tilt of the power law', () => {
    const { scalar } = spectrumOf(linesOf(rippled, 400));
    expect(scalar(7) / powerLawAt(POWER_LAW, 7)).toBeCloseTo(1 + 0.1 * Math.sin(10), 12);
    expect(scalar(-10) / powerLawAt(POWER_LAW, -10)).toBeCloseTo(1 + 0.1 * Math.sin(-30), 12);
  });

  it('is the same in falling order, or with a row repeated', () => {
    const lines = linesOf(rippled, 20);
    expect(parsePowerTable([lines[3], ...lines].reverse().join('\n'))).toEqual(
      parsePowerTable(lines.join('\n')),
    );
  });

  it('finds k by its heading', () => {
    const lines = linesOf(rippled, 5);
    const swapped = ['P(k) k', ...lines.map((line) => line.split(' ').reverse().join(' '))];
    expect(parsePowerTable(swapped.join('\n'))).toEqual(parsePowerTable(lines.join('\n')));
    expect(() => parsePowerTable(swapped.slice(1).join('\n'))).toThrow(/Put k first/);
  });

  it('takes a third column as the tensor power', () => {
    expect(spectrumOf(linesOf((x) => `${rippled(x)} 1e-10`, 9)).tensor(0.3) / 1e-10).toBeCloseTo(1, 12);
  });

  it('never goes negative beside a cut-off', () => {
    const { scalar } = spectrumOf(linesOf((x) => (x < -3 ? 0 : 2e-9), 30));
    expect(Math.min(...linspace(-6, 2, 500).map(scalar))).toBe(0);
  });

  it.each([
    ['1 2e-9\n2 2e-9\n3 2e-9', /at least 4/],
    ['-1 2e-9\n2 2e-9\n3 2e-9\n4 2e-9', /line 1.*not its logarithm/],
    ['1 2e-9\n2 -2e-9\n3 2e-9\n4 2e-9', /line 2.*negative/],
    ['1 2e-9\n2 2e-9\n2 3e-9\n4 2e-9', /line 3.*another power on line 2/],
    ['1 2.1\n2 2.1\n3 2.1\n4 2.1', /near 2e-9/],
    ['k[h/Mpc] P\n1 2e-9\n2 2e-9\n3 2e-9\n4 2e-9', /h\/Mpc/],
    ['# k (h/Mpc)   P(k)\n1 2e-9\n2 2e-9\n3 2e-9\n4 2e-9', /h\/Mpc/],
    ['1\n2\n3\n4', /1 column\./],
  ])('refuses %j', (text, message) => {
    expect(() => parsePowerTable(text)).toThrow(message);
  });
});
