import { binomialInterval, sigmaOf } from '../../numerics/statistics.ts';

export interface PValue {
  /** Counts the real sky among the skies, so it is never zero, and is exact for any number of them. */
  p: number;
  /** At 95%, for the chance that noise does as well. */
  interval: [number, number];
  /** Two-sided. */
  sigma: number;
  /** The null skies that did at least as well as the real one, and all that were tried. */
  matched: number;
  skies: number;
}

/** Each number is a best delta chi2, so lower is better. */
export function pValueOf(observed: number, nulls: number[]): PValue {
  const [matched, skies] = [nulls.filter((score) => score <= observed).length, nulls.length];
  const p = (matched + 1) / (skies + 1);
  return { p, interval: binomialInterval(matched, skies), sigma: sigmaOf(p), matched, skies };
}

export const twoFigures = (value: number): number => Number(value.toPrecision(2));
export const percent = (fraction: number): string => `${twoFigures(100 * fraction)}%`;

/** A bound must not be rounded down. */
function roundedUp(value: number): number {
  const unit = 10 ** (Math.floor(Math.log10(value)) - 1);
  return twoFigures(Math.ceil(value / unit - 1e-9) * unit);
}

export function pValueText({ p, matched, skies }: PValue): string {
  const from = `from ${skies} null ${skies === 1 ? 'sky' : 'skies'}`;
  return matched === 0
    ? `p < ${roundedUp(p)} ${from}: noise does as well in none of them`
    : `p = ${twoFigures(p)} ${from}: noise does as well in ${percent(matched / skies)} of them`;
}
