import { ensureNative } from '../../native/setup.ts';
import { testResponse } from './response.ts';

/** Once, before any test's clock starts. */
export async function setup() {
  await ensureNative();
  await testResponse();
}
