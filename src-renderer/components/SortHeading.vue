<script setup lang="ts" generic="Column">
import type { Sorting } from '../composables/sorting.ts';

defineProps<{ sorting: Sorting<Column>; column: Column }>();
</script>

<template>
  <th :aria-sort="sorting.column !== column ? undefined : sorting.descending ? 'descending' : 'ascending'">
    <button @click="sorting.cycle(column)"><slot /></button>
  </th>
</template>

<style scoped>
button {
  display: inline;
  min-height: 0;
  padding: 0;
  border: none;
  background: none;
  color: inherit;
  text-align: inherit;
  white-space: normal;
}
[aria-sort] {
  color: var(--ink);
}
[aria-sort='ascending'] button::after {
  content: '\a0↑';
}
[aria-sort='descending'] button::after {
  content: '\a0↓';
}
</style>
