import { genesOf, type GenomeLayout } from '../numerics/problem.ts';
import { type Formula, sum } from './formula/formula.ts';

/** How numbers become a function of x. A genome stands for the sum of its genes. */
export interface Grammar extends GenomeLayout {
  /** The position among the loci of the one that a gene is proportional to. */
  amplitudeLocus: number;
  formulaOf(gene: ArrayLike<number>): Formula;
}

export const formulaOfGenome = (grammar: Grammar, genome: Float32Array): Formula =>
  sum(...genesOf(genome, grammar).map((gene) => grammar.formulaOf(gene)));
