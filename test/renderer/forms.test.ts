import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useSorting } from '../../src-renderer/composables/sorting.ts';
import { textOf, valueIn } from '../../src-renderer/forms/field-text.ts';

test('a typed number is read, and anything else is left for the workbench to judge', () => {
  const typed = [' −1.5e-3 ', '1,5', '1e', ''].map((text) => valueIn(text, 'number'));
  expect(typed).toEqual([-0.0015, '1,5', '1e', undefined]);
});

test('a list splits at commas, but not inside a formula', () => {
  expect(valueIn('pow(u, 2), sin(u);', 'texts')).toEqual(['pow(u, 2)', 'sin(u)']);
});

test('constants read back as they are shown', () => {
  const value = fc.integer({ min: -99_999, max: 99_999 }).map((whole) => whole / 1000);
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom('m', 'V0', 'phiCMB'), value, { minKeys: 1 }), (constants) => {
      expect(valueIn(textOf(constants), 'constants')).toEqual({ ...constants });
    }),
  );
});

test('a column sorts up, then down, then not at all, with blanks last', () => {
  const sorting = useSorting();
  const orders = [1, 2, 3].map(() => {
    sorting.cycle(0);
    return sorting.sorted([-2, null, -10, 3], (cell) => cell);
  });
  expect(orders).toEqual([
    [-10, -2, 3, null],
    [3, -2, -10, null],
    [-2, null, -10, 3],
  ]);
});
