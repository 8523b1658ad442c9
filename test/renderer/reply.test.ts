import { expect, test, vi } from 'vitest';
import { effectScope, ref } from 'vue';
import { useReply } from '../../src-renderer/composables/reply.ts';

const asked = vi.hoisted(() => []);
vi.mock('../../src-renderer/api.ts', () => ({
  ask: (_, request) => new Promise((resolve, reject) => asked.push({ request, resolve, reject })),
}));
const settle = () => new Promise((resolve) => setTimeout(resolve));

test('a dragged slider sends one request at a time, ends on its last value, and survives a failure', async () => {
  const run = ref(1);
  const reply = effectScope().run(() => useReply('getRun', () => ({ run: run.value })));
  for (run.value = 1; run.value < 9; run.value++) await settle();
  asked[0].resolve('first');
  await settle();
  expect(asked.map(({ request }) => request.run)).toEqual([1, 9]);
  expect(reply).toMatchObject({ value: 'first', stale: true });

  asked[1].reject(new Error('There is no run 9.'));
  await settle();
  expect(reply).toMatchObject({ value: 'first', error: 'There is no run 9.', stale: false });
});
