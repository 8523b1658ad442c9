// Quadrature and harmonics for correlation functions on the sphere.
import { tabulate } from './matrix.ts';

const NEWTON_STEPS = 4;

/** Nodes in (-1, 1), falling, and weights that integrate polynomials of degree below 2 count exactly. */
export function gaussLegendre(count: number): { nodes: Float64Array; weights: Float64Array } {
  const [nodes, weights] = [new Float64Array(count), new Float64Array(count)];
  const ratios = tabulate(count, (l) => l / (l + 1));
  for (let i = 0; i < count / 2; i++) {
    let node = Math.cos((Math.PI * (i + 0.75)) / (count + 0.5));
    let slope = 0;
    for (let step = 0; step <= NEWTON_STEPS; step++) {
      let previous = 0;
      let legendre = 1;
      for (let l = 0; l < count; l++) {
        const next = (1 + ratios[l]) * node * legendre - ratios[l] * previous;
        previous = legendre;
        legendre = next;
      }
      slope = (count * (previous - node * legendre)) / (1 - node * node);
      node -= legendre / slope;
    }
    [nodes[count - 1 - i], nodes[i]] = [-node, node];
    weights[i] = weights[count - 1 - i] = 2 / ((1 - node * node) * slope * slope);
  }
  return { nodes, weights };
}

const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);

/**
 * Wigner's d^l_mn for m >= |n|, as a function from cos(angle) to its values at l = 0 to lastEll, by the
 * three-term recurrence in l. Each call overwrites the last one's array.
 */
export function wignerD(m: number, n: number, lastEll: number): (cosine: number) => Float64Array {
  const coupling = (l: number): number => (l > m ? Math.sqrt((l * l - m * m) * (l * l - n * n)) / l : 0);
  const gain = tabulate(lastEll, (l) => (2 * l + 1) / coupling(l + 1));
  const shift = tabulate(lastEll, (l) => (l > 0 ? (m * n) / (l * (l + 1)) : 0));
  const lag = tabulate(lastEll, (l) => coupling(l) / coupling(l + 1));
  const norm = (-1) ** (m - n) * Math.sqrt(factorial(2 * m) / (factorial(m + n) * factorial(m - n)));
  const values = new Float64Array(lastEll + 1);
  return (cosine) => {
    let previous = 0;
    let current = norm * ((1 + cosine) / 2) ** ((m + n) / 2) * ((1 - cosine) / 2) ** ((m - n) / 2);
    values[m] = current;
    for (let l = m; l < lastEll; l++) {
      const next = gain[l] * (cosine - shift[l]) * current - lag[l] * previous;
      previous = current;
      values[l + 1] = current = next;
    }
    return values;
  };
}
