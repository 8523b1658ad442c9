import { shallowReactive } from 'vue';
import type { Cell } from '../../src-main/presentation/view.ts';

/** Longer tables are shown a part at a time. */
export const PAGE_OF_ROWS = 50;

export interface Sorting<Column> {
  column?: Column;
  descending: boolean;
  /** Rising, then falling, then as given. */
  cycle(column: Column): void;
  sorted<Row>(rows: Row[], cellOf: (row: Row, column: Column) => Cell): Row[];
}

const ALPHABET = new Intl.Collator(undefined, { numeric: true });

export function useSorting<Column>(): Sorting<Column> {
  const sorting: Sorting<Column> = shallowReactive({
    descending: false,
    cycle(column) {
      const again = sorting.column === column;
      sorting.column = again && sorting.descending ? undefined : column;
      sorting.descending = again && !sorting.descending;
    },
    sorted(rows, cellOf) {
      const { column, descending } = sorting;
      if (column === undefined) return rows;
      return rows.toSorted((first, second) => {
        const [a, b] = [cellOf(first, column), cellOf(second, column)];
        if (a === null || b === null) return Number(a === null) - Number(b === null);
        const order =
          typeof a === 'number' && typeof b === 'number' ? a - b : ALPHABET.compare(`${a}`, `${b}`);
        return descending ? -order : order;
      });
    },
  });
  return sorting;
}
