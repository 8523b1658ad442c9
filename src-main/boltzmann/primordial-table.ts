// P(k) as a table that a Boltzmann code can spline in ln P without changing the answer.
import { UserError } from '../foundation/errors.ts';
import { linspace } from '../numerics/matrix.ts';
import { type PrimordialSpectrum, wavenumberAt, xAt } from '../primordial/spectrum.ts';

export interface PrimordialTable {
  /** In 1/Mpc, rising strictly from 1e-6 to 100, and closer together where the spectrum bends sharply. */
  k: Float64Array;
  /** Positive: see `FLOOR`. */
  scalar: Float64Array;
  tensor?: Float64Array;
}

const [FIRST_K, LAST_K] = [1e-6, 100];
/** 0.002 apart in ln k: 30 rows to each period of the finest ripple that the multipoles resolve. */
const EVEN_ROWS = 9211;
/** A spectrum under a modulus touches zero, where its logarithm fails. Relative to the median scalar power. */
const FLOOR = { scalar: 1e-5, tensor: 1e-10 };
/** An interval is halved if ln P at its middle is this far from a straight line. */
const BEND_TOLERANCE = 1e-3;
const HALVINGS = 6;
/** So are this many neighbours on each side: a spline rings where the spacing changes abruptly. */
const MARGIN = 3;
/** Beyond this k, only averages of P reach the CMB. */
const LAST_REFINED_K = 1;

/** The power at x, or a UserError that says where it is unusable. */
export function checkedPower(power: (x: number) => number, x: number): number {
  const value = power(x);
  if (value >= 0 && value < Infinity) return value;
  const fault = Number.isNaN(value) ? 'not a number' : Number.isFinite(value) ? 'negative' : 'infinite';
  throw new UserError(
    `P(k) is ${fault} at k = ${wavenumberAt(x).toPrecision(3)} /Mpc (x = ${x.toFixed(3)}). It must be finite and ` +
      `not negative from k = ${FIRST_K} to ${LAST_K} /Mpc: look for a division by zero, an overflow, or the ` +
      'root or logarithm of a negative number.',
  );
}

export const evenTableNodes = (): Float64Array => linspace(xAt(FIRST_K), xAt(LAST_K), EVEN_ROWS);

function refined(nodes: Float64Array, logPower: (x: number) => number): Float64Array {
  let step = nodes[1] - nodes[0];
  let starts = [...nodes].filter((x) => x < xAt(LAST_REFINED_K));
  const added: number[][] = [];
  for (let level = 0; level < HALVINGS; level++, step /= 2) {
    const half = step / 2;
    const bent = starts.map(
      (x) => Math.abs(logPower(x + half) - (logPower(x) + logPower(x + step)) / 2) > BEND_TOLERANCE,
    );
    const halved = starts.filter((_, i) =>
      bent.slice(Math.max(i - MARGIN, 0), i + MARGIN + 1).includes(true),
    );
    added.push(halved.map((x) => x + half));
    starts = halved.flatMap((x) => [x, x + half]);
  }
  return Float64Array.from([...nodes, ...added.flat()]).sort();
}

export function primordialTable({ scalar, tensor }: PrimordialSpectrum): PrimordialTable {
  const even = evenTableNodes();
  const positive = even.map((x) => checkedPower(scalar, x)).filter((power) => power > 0);
  if (positive.length === 0) throw new UserError('P(k) is zero at every k. Give a spectrum with some power.');
  const median = positive.sort()[positive.length >> 1];
  const flooredScalar = (x: number): number => Math.max(checkedPower(scalar, x), FLOOR.scalar * median);
  const nodes = refined(even, (x) => Math.log(flooredScalar(x)));
  return {
    k: nodes.map(wavenumberAt),
    scalar: nodes.map(flooredScalar),
    ...(tensor && { tensor: nodes.map((x) => Math.max(checkedPower(tensor, x), FLOOR.tensor * median)) }),
  };
}

/** Numbers only, as CLASS's `external_Pk` needs: it reads a comment or a blank line as a row. */
export function tableText({ k, scalar, tensor }: PrimordialTable): string {
  const columns = tensor ? [k, scalar, tensor] : [k, scalar];
  return Array.from(
    k,
    (_, row) => `${columns.map((column) => column[row].toExponential(10)).join(' ')}\n`,
  ).join('');
}
