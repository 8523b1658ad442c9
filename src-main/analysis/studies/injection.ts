import type { SearchSpace } from '../../fitness/family.ts';
import { Scorer } from '../../fitness/scorer.ts';
import { UserError } from '../../foundation/errors.ts';
import { asRow, dot, rowOf } from '../../numerics/matrix.ts';
import { compileFormula } from '../../primordial/formula/compile.ts';
import { type Formula, product } from '../../primordial/formula/formula.ts';

export interface Injection {
  formula: Formula;
  /** On the grid of the space's model. */
  change: Float32Array;
  /** What the data see of it. Its length is its signal-to-noise ratio. */
  signature: Float32Array;
}

/** P0 |1 + F(x)|, in a search of the spectrum. */
export function injectionOf({ model }: SearchSpace, formula: Formula): Injection {
  const feature = compileFormula(formula, 'x');
  const change = Float32Array.from(model.grid.scalar, (x) => Math.abs(1 + feature(x)) - 1);
  return { formula, change, signature: rowOf(new Scorer(model).predict(asRow(change)), 0) };
}

export const signalToNoiseOf = ({ signature }: Injection): number => Math.sqrt(dot(signature, signature));

export function scaledInjection(space: SearchSpace, shape: Formula, signalToNoise: number): Injection {
  // Small enough that the modulus plays no part.
  const probe = 0.01;
  const scale = (probe * signalToNoise) / signalToNoiseOf(injectionOf(space, product(probe, shape)));
  if (!Number.isFinite(scale))
    throw new UserError('A feature to inject must be finite for every x, and the data must see it.');
  return injectionOf(space, product(scale, shape));
}

/** The cosine between two signatures: 1 if the data cannot tell the shapes apart. */
export const overlapOf = (a: Float32Array, b: Float32Array): number =>
  dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
