import { expect, test } from 'vitest';
import { runClass } from '../../src-main/boltzmann/class-process.ts';
import { baselineParameters, DEFAULT_THEORY } from '../../src-main/boltzmann/theory.ts';
import { UserError } from '../../src-main/foundation/errors.ts';

const request = (changes = {}) => ({
  stage: 'Testing',
  parameters: { ...baselineParameters(DEFAULT_THEORY), ...changes },
});

test('a run is stopped at its time limit', async () => {
  await expect(runClass({ ...request(), timeLimitSeconds: 0.2 })).rejects.toThrow('did not finish in 0.2 s');
});

test("a run reports progress, and stops with the caller's reason", async () => {
  const [controller, reason, seen] = [new AbortController(), new Error('stopped'), []];
  const onProgress = (progress) => {
    seen.push(progress);
    controller.abort(reason);
  };
  await expect(runClass(request(), { signal: controller.signal, onProgress })).rejects.toBe(reason);
  expect(seen[0]).toEqual({ stage: 'Testing', fraction: 0 });
});

test('a misspelt parameter is refused', async () => {
  await expect(runClass(request({ omega_bb: 0.02 }))).rejects.toThrow('did not use the parameter omega_bb');
});

test("an impossible cosmology gets CLASS's reason, without its call stack", async () => {
  const error = await runClass(request({ YHe: 2 })).catch((failure) => failure);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(/It says: Y_He=2 out of bounds/);
});
