import type { Supervision } from '../foundation/progress.ts';
import { cached, cacheKey } from './cache.ts';
import { lensedSpectraIn, runClass } from './class-process.ts';
import { scalarResponse, tensorResponse } from './kernels.ts';
import type { ModeResponse, Response } from './response.ts';
import { baselineParameters, powerLawOf, tensorParameters, type Theory } from './theory.ts';

type ScalarPart = Pick<Response, 'baseline' | 'scalar'>;

const scalarKey = (theory: Theory): string => cacheKey('scalar', baselineParameters(theory));
const tensorKey = (theory: Theory): string =>
  cacheKey('tensor', [scalarKey(theory), tensorParameters(theory)]);

export const responseKey = (theory: Theory): string =>
  theory.tensors ? tensorKey(theory) : scalarKey(theory);

async function buildScalars(theory: Theory, supervision: Supervision): Promise<ScalarPart> {
  const stage = 'Computing the response (needed once)';
  const results = await runClass(
    { stage, parameters: baselineParameters(theory), transfers: true },
    supervision,
  );
  return {
    baseline: lensedSpectraIn(results, theory.lastEll),
    scalar: await scalarResponse(results, powerLawOf(theory.cosmology), theory.lastEll, supervision),
  };
}

async function buildTensors(
  theory: Theory,
  potential: Float64Array,
  supervision: Supervision,
): Promise<ModeResponse> {
  const stage = 'Computing the response to tensors (needed once)';
  const results = await runClass(
    { stage, parameters: tensorParameters(theory), transfers: true },
    supervision,
  );
  return tensorResponse(results, powerLawOf(theory.cosmology), potential, supervision);
}

/** Reads the response, building whichever part is missing. Tensors have their own file, and reuse the scalars'. */
export async function loadResponse(
  theory: Theory,
  cacheFolder: string,
  supervision: Supervision = {},
): Promise<Response> {
  const scalars = await cached(scalarKey(theory), cacheFolder, supervision, () =>
    buildScalars(theory, supervision),
  );
  const response: Response = { key: responseKey(theory), theory, ...scalars };
  if (theory.tensors) {
    response.tensor = await cached(tensorKey(theory), cacheFolder, supervision, () =>
      buildTensors(theory, scalars.baseline.pp, supervision),
    );
  }
  return response;
}
