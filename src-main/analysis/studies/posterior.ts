// Chosen genes as a model of their own: their shapes are fixed, and their real numbers vary within uniform priors.
import type { SearchSpace } from '../../fitness/family.ts';
import { genesOf } from '../../numerics/problem.ts';
import type { CubeLikelihood } from '../../numerics/tempering.ts';
import type { Grammar } from '../../primordial/grammar.ts';
import { usedLoci } from './complexity.ts';

export interface Parameter {
  /** Fit for a program, and for a person: "lnC_2", "ln C of gene 2". */
  name: string;
  label: string;
  low: number;
  high: number;
  /** Where it lies in the model's genome. */
  position: number;
}

export interface Posterior {
  /** The chain whose winner gave the shapes. */
  chain: number;
  parameters: Parameter[];
  /** A row of values for each sample. The other two lists are in the same order. */
  samples: number[][];
  weights: number[];
  deltaChi2: number[];
}

/** `genome` holds the chosen genes alone, and `genes` are their places in the winner. */
export function parametersOf(grammar: Grammar, genome: Float32Array, genes: number[]): Parameter[] {
  return genesOf(genome, grammar).flatMap((gene, i) =>
    usedLoci(grammar, gene).flatMap((locus) => {
      const { name, label, ...bounds } = grammar.loci[locus];
      // A search lets a phase go round twice, which would only show every mode twice.
      const [low, high] =
        name === 'phase' && bounds.high > Math.PI ? [-Math.PI, Math.PI] : [bounds.low, bounds.high];
      return {
        name: `${name}_${genes[i]}`,
        label: genes.length > 1 ? `${label} of gene ${genes[i]}` : label,
        low,
        high,
        position: i * gene.length + locus,
      };
    }),
  );
}

export const valueAt = ({ low, high }: Parameter, fraction: number): number => low + fraction * (high - low);

export function genomeWith(genome: Float32Array, parameters: Parameter[], values: number[]): Float32Array {
  const varied = genome.slice();
  parameters.forEach(({ position }, i) => (varied[position] = values[i]));
  return varied;
}

/** Against the featureless model, so that its evidence is the Bayes factor. */
export function likelihoodOf(
  space: SearchSpace,
  genome: Float32Array,
  parameters: Parameter[],
  checkpoint: () => void = () => {},
): CubeLikelihood {
  const fitness = space.fitness({ genes: genome.length / space.field.grammar.loci.length });
  let genomes = new Float32Array();
  return {
    dimensions: parameters.length,
    score(points, chi2) {
      checkpoint();
      if (genomes.length !== points.rows * genome.length)
        genomes = Float32Array.from(
          { length: points.rows * genome.length },
          (_, i) => genome[i % genome.length],
        );
      for (let row = 0; row < points.rows; row++) {
        for (let axis = 0; axis < parameters.length; axis++) {
          const parameter = parameters[axis];
          genomes[row * genome.length + parameter.position] = valueAt(
            parameter,
            points.values[row * points.stride + axis],
          );
        }
      }
      fitness.score(genomes, chi2);
    },
  };
}
