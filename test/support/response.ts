import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { loadResponse } from '../../src-main/boltzmann/response-cache.ts';
import { DEFAULT_THEORY } from '../../src-main/boltzmann/theory.ts';
import { nativeFolder } from '../../src-main/foundation/installation.ts';

/** Shared by all tests and kept between runs, since each file in it costs a run of CLASS. */
export const testCacheFolder = join(nativeFolder, 'test-cache');

export const testResponse = (changes = {}) =>
  loadResponse({ ...DEFAULT_THEORY, ...changes }, testCacheFolder);

/** Gives a new workspace the responses that have been built so far. */
export function shareResponsesWith(home) {
  mkdirSync(join(home, 'cache'));
  for (const name of readdirSync(testCacheFolder).filter((file) => file.endsWith('.cbor'))) {
    symlinkSync(join(testCacheFolder, name), join(home, 'cache', name));
  }
}
