import { join } from 'node:path';
import { DataLibrary } from '../../src-main/datasets/library.ts';
import { selectData } from '../../src-main/datasets/selection.ts';
import { chi2Of, predictionOf } from '../../src-main/likelihoods/chi2.ts';
import { sum } from '../../src-main/numerics/matrix.ts';
import { realData } from './real-data.ts';
import { testCacheFolder } from './response.ts';

export async function publishedData(ids) {
  const library = new DataLibrary(join(testCacheFolder, 'data'));
  if (!library.has(ids)) await library.add(realData());
  return selectData(library, ids);
}

/** Straight from the likelihoods, with the nuisance parameters held. */
export function deltaChi2Of({ likelihoods, nuisance }, spectra, baseline) {
  const parts = likelihoods.map((one) => [
    one.id,
    chi2Of(one, spectra, nuisance) - chi2Of(one, baseline, nuisance),
  ]);
  return { ...Object.fromEntries(parts), total: sum(parts.map(([, part]) => part)) };
}

/** The chi2 that the spectra would have in the Gaussian likelihoods if the data were the baseline itself. */
export function squaredSignalOf({ likelihoods, nuisance }, spectra, baseline) {
  const gaussian = likelihoods.filter(({ kind }) => kind === 'gaussian');
  return sum(
    gaussian.map((one) => chi2Of({ ...one, data: predictionOf(one, baseline, nuisance) }, spectra, nuisance)),
  );
}
