import { UserError } from '../foundation/errors.ts';
import { readNumberTable } from '../foundation/text-table.ts';
import { cubicSpline } from '../numerics/spline.ts';
import { type PowerLaw, powerLawAt, type PrimordialSpectrum, xAt } from './spectrum.ts';

/** The dimensionless power at rising wavenumbers in 1/Mpc. */
export interface PowerTable {
  k: number[];
  scalar: number[];
  tensor?: number[];
}

const MIN_ROWS = 4;
const SMALLEST_K = 1e-5;
/** Far above any spectrum on the CMB's scales, and far below a table in units of 1e-9 or of the matter power. */
const MAX_TYPICAL_POWER = 1e-4;

/** Reads columns of k and P(k), with the tensor power as a third if there is one, as CLASS's external spectra have. A column headed k may stand anywhere. */
export function parsePowerTable(text: string, source = 'The P(k) table'): PowerTable {
  const { header, rows, lines } = readNumberTable(text, source);
  const columns = rows[0].length;
  const named = header?.findIndex((name) => /^k(?![a-z])/i.test(name)) ?? -1;
  if (named > 0)
    for (const cells of [header ?? [], ...rows] as unknown[][]) cells.unshift(...cells.splice(named, 1));
  if (columns < 2 || columns > 3) {
    throw new UserError(
      `${source} has ${columns} column${columns > 1 ? 's' : ''}. Give k in 1/Mpc, then P(k), then the tensor power if there is any.`,
    );
  }
  if (header && /\bh\s*\/?\s*Mpc/i.test(header[0])) {
    throw new UserError(`${source} gives k in h/Mpc. Multiply that column by h, to have it in 1/Mpc.`);
  }
  const failAt = (row: number, reason: string): never => {
    throw new UserError(`${source}, line ${lines[row]}: ${reason}`);
  };
  rows.forEach(([k, scalar, tensor = 0], row) => {
    if (k <= 0) failAt(row, `k is ${k}. Give k itself in 1/Mpc, above 0, and not its logarithm.`);
    if (Math.min(scalar, tensor) < 0)
      failAt(row, 'the power is negative. Give P(k) itself, not its logarithm or a feature.');
  });

  const order = [...rows.keys()].sort((a, b) => rows[a][0] - rows[b][0]);
  const distinct = order.filter((row, position) => {
    const previous = order[position - 1];
    if (position === 0 || xAt(rows[previous][0]) !== xAt(rows[row][0])) return true;
    if (rows[row].every((value, column) => value === rows[previous][column])) return false;
    return failAt(
      row,
      `k = ${rows[row][0]} has another power on line ${lines[previous]}. Keep one, or print k to more digits.`,
    );
  });
  if (distinct.length < MIN_ROWS) {
    throw new UserError(
      `${source} has ${distinct.length} wavenumbers. A cubic spline needs at least ${MIN_ROWS}.`,
    );
  }

  const column = (index: number): number[] => distinct.map((row) => rows[row][index]);
  const table = { k: column(0), scalar: column(1) };
  if (table.k[table.k.length - 1] < SMALLEST_K) {
    throw new UserError(
      `${source} ends at k = ${table.k.at(-1)}, short of the CMB's scales. Put k first, in 1/Mpc.`,
    );
  }
  if (table.scalar.every((power) => power > MAX_TYPICAL_POWER)) {
    throw new UserError(
      `${source} has P(k) = ${table.scalar[0]} in its second column. Give the dimensionless power itself, which is near 2e-9.`,
    );
  }
  if (columns === 2) return table;
  const tensor = column(2);
  if (tensor.every((power) => power > MAX_TYPICAL_POWER)) {
    throw new UserError(
      `${source} has ${tensor[0]} in its third column, which is no tensor power. Remove that column.`,
    );
  }
  return { ...table, tensor };
}

/**
 * Within the table, a cubic spline in ln k through the ratio to the power law, so that a table of the power law gives
 * it back exactly however coarse it is. Beyond either end the ratio keeps its last value: the spectrum goes on without
 * a step, at the power law's tilt. The tensor power keeps its own last value.
 */
export function tabulatedSpectrum({ k, scalar, tensor }: PowerTable, powerLaw: PowerLaw): PrimordialSpectrum {
  const nodes = k.map(xAt);
  const interpolant = (values: number[]): ((x: number) => number) => {
    const spline = cubicSpline(nodes, values);
    // A spline can dip below zero beside a sharp cut-off, and a power cannot.
    return (x) => Math.max(0, spline(Math.min(Math.max(x, nodes[0]), nodes[nodes.length - 1])));
  };
  const ratio = interpolant(scalar.map((power, row) => power / powerLawAt(powerLaw, nodes[row])));
  return {
    scalar: (x) => ratio(x) * powerLawAt(powerLaw, x),
    ...(tensor && { tensor: interpolant(tensor) }),
  };
}
