// What the first start costs, and every later one. `node test/bench/response.ts 6325` does the same for ACT's multipoles.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadDerivatives } from '../../src-main/boltzmann/derivatives.ts';
import { loadResponse } from '../../src-main/boltzmann/response-cache.ts';
import { DEFAULT_THEORY } from '../../src-main/boltzmann/theory.ts';

const theory = { ...DEFAULT_THEORY, lastEll: Number(process.argv[2] ?? DEFAULT_THEORY.lastEll) };
const folder = mkdtempSync(join(tmpdir(), 'primordia-bench-'));
const steps = {
  'Build the response': () => loadResponse(theory, folder),
  'Load it again': () => loadResponse(theory, folder),
  'Add tensors': () => loadResponse({ ...theory, tensors: true }, folder),
  'Build the derivatives': () => loadDerivatives(theory, folder),
};
try {
  for (const [name, step] of Object.entries(steps)) {
    const start = performance.now();
    await step();
    console.log(`${name}, to l = ${theory.lastEll}: ${((performance.now() - start) / 1000).toFixed(2)} s`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
