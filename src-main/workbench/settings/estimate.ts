import type { Settings } from './fields.ts';

/** CPU seconds with four genes, as `npm run bench` finds them on a recent desktop core. */
const COSTS = {
  spectrum: { individual: 9e-6, memeticGeneration: 0.032 },
  potential: { individual: 3e-5, memeticGeneration: 0.3 },
};
/** A memetic chain typically runs for this many times its patience. */
const PATIENCES_PER_CHAIN = 2;

/** Rough wall time, without preparation. */
export function estimatedSeconds(
  { target, strategy, chains, generations, population, patience, genes }: Settings,
  workers: number,
): number {
  const { individual, memeticGeneration } = COSTS[target];
  const perChain =
    strategy === 'paper'
      ? generations * population * individual * (0.6 + genes / 10)
      : Math.min(generations, PATIENCES_PER_CHAIN * patience) * memeticGeneration * (genes / 4) ** 1.5;
  return (perChain * chains) / Math.min(workers, chains);
}
