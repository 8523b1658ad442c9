// The path with no linear approximation: one converged run of CLASS for each spectrum.
import type { Supervision } from '../foundation/progress.ts';
import type { PrimordialSpectrum } from '../primordial/spectrum.ts';
import { cached, cacheKey } from './cache.ts';
import { lensedSpectraIn, runClass } from './class-process.ts';
import { primordialTable, tableText } from './primordial-table.ts';
import type { AngularSpectra } from './spectra.ts';
import { baselineParameters, tabulatedParameters, type Theory } from './theory.ts';

const STAGE = 'Running CLASS';

/** The lensed spectra for a primordial spectrum, or for the cosmology's own power law if there is none. */
export async function exactSpectra(
  theory: Theory,
  primordial: PrimordialSpectrum | undefined,
  supervision: Supervision = {},
): Promise<AngularSpectra> {
  if (!primordial) {
    const results = await runClass({ stage: STAGE, parameters: baselineParameters(theory) }, supervision);
    return lensedSpectraIn(results, theory.lastEll);
  }
  const tensor = theory.tensors ? primordial.tensor : undefined;
  const parameters = tabulatedParameters({ ...theory, tensors: tensor !== undefined }, 'cat -');
  const input = tableText(primordialTable({ scalar: primordial.scalar, tensor }));
  return lensedSpectraIn(await runClass({ stage: STAGE, parameters, input }, supervision), theory.lastEll);
}

/** `exactSpectra` for the power law, cached. A response holds the same spectra as its `baseline`. */
export function loadExactBaseline(
  theory: Theory,
  cacheFolder: string,
  supervision: Supervision = {},
): Promise<AngularSpectra> {
  const key = cacheKey('baseline', baselineParameters(theory));
  return cached(key, cacheFolder, supervision, () => exactSpectra(theory, undefined, supervision));
}
