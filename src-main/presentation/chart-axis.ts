// The limits, ticks and labels of an axis. Positions along a log axis are log10 of the values.
import type { Axis, Figure, Series } from './view.ts';

export type Direction = 'x' | 'y';

export interface Ruler {
  low: number;
  high: number;
  /** NaN for a value that the axis cannot show. */
  positionOf(value: number): number;
  valueAt(position: number): number;
  /** A label is `text`, followed by a raised `exponent` if it has one. */
  ticks: { position: number; text: string; exponent?: string }[];
  minorTicks: number[];
}

const MARGIN = { x: 0.02, y: 0.06 };

/** The values that a series needs room for. Along y, only those whose x is in view count. */
function valuesOf(series: Series, direction: Direction, { min, max }: Axis): number[] {
  if (series.kind === 'rule') return series.axis === direction ? [series.value] : [];
  if (series.kind === 'histogram') return direction === 'x' ? series.edges : [0, ...series.counts];
  if (direction === 'x') return series.x;
  const inView = (values: number[]): number[] =>
    values.filter((_, i) => series.x[i] >= (min ?? -Infinity) && series.x[i] <= (max ?? Infinity));
  if (series.kind === 'band') return [...inView(series.low), ...inView(series.high)];
  const error = series.kind === 'points' && series.error;
  if (!error) return inView(series.y);
  return [-1, 1].flatMap((sign) => inView(series.y.map((y, i) => y + sign * error[i])));
}

function limitsOf(figure: Figure, direction: Direction, positionOf: Ruler['positionOf']): [number, number] {
  const spanOf = (shown: Series[]): [number, number] => {
    let [low, high] = [Infinity, -Infinity];
    for (const series of shown) {
      for (const value of valuesOf(series, direction, figure.x)) {
        const position = positionOf(value);
        if (position < low) low = position;
        if (position > high) high = position;
      }
    }
    return [low, high];
  };
  // A wild member of a population must not flatten the winners: context may at most double the range.
  let [low, high] = spanOf(figure.series.filter(({ faint }) => !faint));
  const [faintLow, faintHigh] = spanOf(figure.series.filter(({ faint }) => faint));
  const reach = high > low ? (high - low) / 2 : Infinity;
  [low, high] = [
    Math.min(low, Math.max(faintLow, reach < Infinity ? low - reach : -Infinity)),
    Math.max(high, Math.min(faintHigh, reach < Infinity ? high + reach : Infinity)),
  ];
  if (low > high) [low, high] = [0, 1];
  const [min, max] = [figure[direction].min, figure[direction].max].map((limit) => positionOf(limit ?? NaN));
  [low, high] = [Number.isNaN(min) ? low : min, Number.isNaN(max) ? high : max];
  const flat = high - low <= 1e-12 * Math.abs(high);
  const fillsWidth =
    direction === 'x' && figure.series.every(({ kind }) => kind === 'line' || kind === 'band');
  const margin = flat ? Math.abs(high) / 10 || 1 : fillsWidth ? 0 : (high - low) * MARGIN[direction];
  const standsOnZero =
    direction === 'y' && low === 0 && figure.series.some(({ kind }) => kind === 'histogram');
  if (Number.isNaN(min) && !standsOnZero) low -= margin;
  if (Number.isNaN(max)) high += margin;
  return high > low ? [low, high] : [low, low + 1];
}

function multiplesOf(step: number, low: number, high: number): number[] {
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}

const signed = (text: string | number): string => String(text).replace('-', '−');

function evenTicks(low: number, high: number, count: number): Pick<Ruler, 'ticks' | 'minorTicks'> {
  const decade = Math.floor(Math.log10((high - low) / count));
  const leading = [1, 2, 5].find((digit) => digit * 10 ** decade * 1.4 >= (high - low) / count) ?? 10;
  const step = leading * 10 ** decade;
  const magnitude = Math.floor(Math.log10(Math.max(-low, high)));
  const power = magnitude < -3 || magnitude > 4 ? magnitude : 0;
  const decimals = Math.min(20, Math.max(0, power - decade - (leading === 10 ? 1 : 0)));
  const ticks = multiplesOf(step, low, high).map((position) => {
    if (position === 0) return { position: 0, text: '0' };
    const text = signed((position / 10 ** power).toFixed(decimals));
    return power ? { position, text: `${text}×10`, exponent: signed(power) } : { position, text };
  });
  return { ticks, minorTicks: multiplesOf(step / (leading === 2 ? 4 : 5), low, high) };
}

function logTicks(low: number, high: number, count: number): Pick<Ruler, 'ticks' | 'minorTicks'> {
  if (high - low < 0.8) {
    const { ticks, minorTicks } = evenTicks(10 ** low, 10 ** high, count - 1);
    return {
      ticks: ticks.map((tick) => ({ ...tick, position: Math.log10(tick.position) })),
      minorTicks: minorTicks.map(Math.log10),
    };
  }
  const within = (digits: number[]): { position: number; digit: number; decade: number }[] =>
    multiplesOf(1, Math.floor(low), high)
      .flatMap((decade) => digits.map((digit) => ({ position: decade + Math.log10(digit), digit, decade })))
      .filter(({ position }) => position >= low - 1e-9 && position <= high + 1e-9);
  const stride = Math.ceil((high - low) / (count + 2));
  const labelled = within(within([1]).length >= 2 ? [1] : [1, 2, 5]).filter(
    ({ decade }) => decade % stride === 0,
  );
  const plain = low > -2 && high < 4;
  return {
    ticks: labelled.map(({ position, digit, decade }) =>
      plain
        ? { position, text: String(Number(`${digit}e${decade}`)) }
        : { position, text: digit === 1 ? '10' : `${digit}×10`, exponent: signed(decade) },
    ),
    minorTicks: within(high - low > 9 ? [1] : [1, 2, 3, 4, 5, 6, 7, 8, 9]).map(({ position }) => position),
  };
}

/** `count` is about how many labels there is room for. */
export function rulerOf(figure: Figure, direction: Direction, count: number): Ruler {
  const log = figure[direction].scale === 'log';
  // JSON turns NaN and the infinities into null, which arithmetic would take for 0.
  const positionOf = (value: number): number =>
    !Number.isFinite(value) || (log && value <= 0) ? NaN : log ? Math.log10(value) : value;
  const [low, high] = limitsOf(figure, direction, positionOf);
  const valueAt = (position: number): number => (log ? 10 ** position : position);
  return { low, high, positionOf, valueAt, ...(log ? logTicks : evenTicks)(low, high, count) };
}
