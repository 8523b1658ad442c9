import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { copyWork } from '../../src-main/store/copy.ts';
import { RunLocks } from '../../src-main/store/run-lock.ts';
import { Store } from '../../src-main/store/store.ts';
import { scratchFolder } from '../support/workspace.ts';

/** JSON has no -0. */
const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
const text = fc.string({ unit: 'grapheme' });

const generation = fc.record(
  {
    genomes: fc.float32Array(),
    scores: fc.float32Array({ minLength: 1, noNaN: true }),
    random: fc.int32Array({ minLength: 4, maxLength: 4 }),
    state: json.map((value) => value ?? undefined),
    converged: fc.boolean(),
    evaluations: fc.maxSafeNat(),
    invalid: fc.nat(),
    deltaChi2: fc.record({ total: fc.integer() }, { noNullPrototype: true }),
  },
  { noNullPrototype: true },
);
const chain = fc
  .array(generation, { minLength: 1, maxLength: 6 })
  .map((all) => all.map((one, index) => ({ ...one, index })));

const newSearch = (store) => store.createRun({ kind: 'search', parent: null, name: '', plan: {} });

function holding(generations) {
  const store = new Store(':memory:');
  const run = newSearch(store);
  store.addGenerations(run, 0, generations);
  if (generations.length > 0) store.saveChain(run, 0, { chain: 0, length: generations.length });
  return { store, run };
}
const generationsIn = ({ store, run }) => [...store.generationsFrom(run, 0, 0)];

test('generations come back as they were stored', () => {
  fc.assert(
    fc.property(chain, fc.nat(10), (generations, index) => {
      const { store, run } = holding(generations);
      expect(generationsIn({ store, run })).toEqual(generations);
      expect(store.generation(run, 0, index)).toEqual(generations[index] ?? generations.at(-1));
      expect(store.history(run, 0)).toEqual(generations.map(({ scores }) => scores[0] + 0));
    }),
  );
});

test("users' text and plans come back as they were stored", () => {
  const store = new Store(':memory:');
  fc.assert(
    fc.property(text, text, json, (name, notes, settings) => {
      const run = store.createRun({ kind: 'search', parent: null, name, plan: { settings } });
      store.updateRun(run, { notes });
      expect(store.run(run)).toMatchObject({ name, notes, plan: { settings } });
    }),
  );
});

test('a batch that repeats a stored generation stores nothing', () => {
  fc.assert(
    fc.property(chain, (generations) => {
      const held = holding(generations.slice(0, 1));
      expect(() => held.store.addGenerations(held.run, 0, generations.toReversed())).toThrow(/UNIQUE/);
      expect(generationsIn(held)).toEqual(generations.slice(0, 1));
    }),
  );
});

test('copies of a chain, merged in any order and any number of times, give the longest', () => {
  fc.assert(
    fc.property(chain, fc.array(fc.nat(6), { minLength: 1, maxLength: 4 }), (generations, lengths) => {
      const target = holding([]);
      const added = lengths.map((length) => copyWork(holding(generations.slice(0, length)), target));
      const longest = holding(generations.slice(0, Math.max(...lengths)));
      expect(generationsIn(target)).toEqual(generationsIn(longest));
      expect(target.store.chains(target.run)).toEqual(longest.store.chains(longest.run));
      expect(added.reduce((total, count) => total + count)).toBe(generationsIn(longest).length);
    }),
  );
});

test('a chain that took another course is not spliced in', () => {
  fc.assert(
    fc.property(chain, (generations) => {
      const ours = [{ ...generations[0], random: generations[0].random.map((word) => ~word) }];
      const target = holding(ours);
      expect(copyWork(holding(generations), target)).toBe(0);
      expect(generationsIn(target)).toEqual(ours);
    }),
  );
});

test('a copy takes only the trials that are asked for, and replaces none', () => {
  const numbers = fc.uniqueArray(fc.nat(8));
  fc.assert(
    fc.property(numbers, numbers, numbers, (ours, theirs, asked) => {
      const [target, source] = [holding([]), holding([])];
      for (const trial of ours) target.store.addTrial(target.run, trial, 'ours');
      for (const trial of theirs) source.store.addTrial(source.run, trial, 'theirs');
      copyWork(source, target, { pieces: new Set(asked) });
      const taken = theirs.filter((trial) => asked.includes(trial)).map((trial) => [trial, 'theirs']);
      expect(target.store.trials(target.run)).toEqual(
        new Map([...taken, ...ours.map((trial) => [trial, 'ours'])]),
      );
    }),
  );
});

test('a deleted search takes its studies and gives back its space, but not its number', () => {
  const store = new Store(join(scratchFolder(), 'workspace.sqlite'));
  const empty = store.bytes;
  const run = newSearch(store);
  const study = store.createRun({ kind: 'significance', parent: run, name: '', plan: {} });
  store.addTrial(study, 0, 'x'.repeat(1e6));
  store.deleteRun(run);
  expect([store.runs(), store.trialCount(study), store.bytes]).toEqual([[], 0, empty]);
  expect(newSearch(store)).toBe(study + 1);
  store.close();
});

test('a run has one holder at a time', () => {
  const locks = new RunLocks(scratchFolder());
  const lock = locks.acquire(1);
  expect([locks.isHeld(1), locks.isHeld(2), locks.acquire(1)]).toEqual([true, false, undefined]);
  lock.release();
  expect(locks.isHeld(1)).toBe(false);
});
