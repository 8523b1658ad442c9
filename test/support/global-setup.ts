import { ensureNative } from '../../native/setup.ts';
import { loadDerivatives } from '../../src-main/boltzmann/derivatives.ts';
import { testCacheFolder, testResponse } from './response.ts';

/** Once, before any test's clock starts. */
export async function setup() {
  await ensureNative();
  await loadDerivatives((await testResponse()).theory, testCacheFolder);
}
