import { ensureBuilt } from '../../scripts/ensure-built.js';
import { loadDerivatives } from '../../src-main/boltzmann/derivatives.ts';
import { DEFAULT_THEORY } from '../../src-main/boltzmann/theory.ts';
import { ensureNative } from '../../native/setup.ts';
import { testCacheFolder, testResponse } from '../support/response.ts';

/** Once, before any test's clock starts. */
export async function setup() {
  await ensureNative();
  await ensureBuilt(['node', 'preload', 'renderer']);
  await testResponse();
  await loadDerivatives(DEFAULT_THEORY, testCacheFolder);
}
