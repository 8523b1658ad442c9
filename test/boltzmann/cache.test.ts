import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { cached } from '../../src-main/boltzmann/cache.ts';
import { responseKey } from '../../src-main/boltzmann/response-cache.ts';
import { DEFAULT_THEORY, PLANCK_2018, theoryLastEll } from '../../src-main/boltzmann/theory.ts';

const VALUE = { numbers: Float32Array.of(1, 2, 3) };
let folder, build;
const load = (supervision = {}) => cached('example', folder, supervision, build);

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'primordia-'));
  build = vi.fn(() => sleep(100, VALUE));
});
afterEach(() => rmSync(folder, { recursive: true }));

test('callers that arrive together, or later, share one build', async () => {
  expect([...(await Promise.all([load(), load()])), await load()]).toEqual([VALUE, VALUE, VALUE]);
  expect(build).toHaveBeenCalledTimes(1);
});

test.each([
  ['empty', () => ''],
  ['cut short', (bytes) => bytes.subarray(0, 12)],
  ['altered', (bytes) => bytes.map((byte, i) => (i === 18 ? byte ^ 1 : byte))],
])('a file that is %s is rebuilt', async (_, damage) => {
  await load();
  const path = join(folder, 'example.cbor');
  writeFileSync(path, damage(readFileSync(path)));
  expect(await load()).toEqual(VALUE);
  expect(build).toHaveBeenCalledTimes(2);
});

test('a damaged lock does not stop a build', async () => {
  writeFileSync(join(folder, 'build.lock'), 'not what SQLite wrote'.repeat(100));
  expect(await load()).toEqual(VALUE);
});

test('a failed build stores nothing and frees the folder', async () => {
  build.mockRejectedValueOnce(new Error('out of memory'));
  await expect(load()).rejects.toThrow('out of memory');
  expect(await load()).toEqual(VALUE);
});

test('a caller can stop waiting for another', async () => {
  const [first, controller] = [load(), new AbortController()];
  const second = load({
    signal: controller.signal,
    onProgress: () => controller.abort(new Error('stopped')),
  });
  await expect(second).rejects.toThrow('stopped');
  expect(await first).toEqual(VALUE);
});

test("a response's key changes with every setting, but not with their order", () => {
  const theories = [
    {},
    { halofit: false },
    { tensors: true },
    { tensors: true, halofit: false },
    { lastEll: 4100 },
    ...Object.entries(PLANCK_2018).map(([name, value]) => ({
      cosmology: { ...PLANCK_2018, [name]: value * 1.00001 },
    })),
  ];
  const keys = theories.map((changes) => responseKey({ ...DEFAULT_THEORY, ...changes }));
  expect(new Set(keys).size).toBe(theories.length);
  const cosmology = Object.fromEntries(Object.entries(PLANCK_2018).reverse());
  expect(responseKey({ ...DEFAULT_THEORY, cosmology })).toBe(keys[0]);
});

test('every choice of Planck data shares a response, and none falls short of its data', () => {
  expect([29, 1996, 2508, 2509, 6325, 6326].map(theoryLastEll)).toEqual([2508, 2508, 2508, 4100, 6325, 7000]);
});
