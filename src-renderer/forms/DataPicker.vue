<script setup lang="ts">
import { computed } from 'vue';
import { useWorkspace } from '../stores/workspace.ts';
import { isSearchable, usableData } from './usable-data.ts';

const chosen = defineModel<string[]>({ required: true });
const workspace = useWorkspace();
/** Names stay on offer once they have been asked for, so that unticking one can be undone. */
const asked = new Set(['simulated', ...(usableData(workspace.datasets) ?? [])]);

/** The sets that can be used, and any others that a preset has asked for. */
const options = computed(() => {
  for (const id of chosen.value) asked.add(id);
  const known = workspace.datasets.filter((set) => isSearchable(set) || asked.has(set.id));
  const groups = [...asked].filter((id) => !known.some((set) => set.id === id));
  return [
    ...groups.map((id) => ({ id, title: id, note: undefined })),
    ...known.map(({ id, title, state, caveat }) => ({
      id,
      title,
      note: state === 'installed' || id === 'simulated' ? caveat : state,
    })),
  ];
});
</script>

<template>
  <div class="row wrap">
    <label
      v-for="{ id, title, note } in options"
      :key="id"
      class="option"
      :class="{ chosen: chosen.includes(id) }"
      :title
    >
      <input v-model="chosen" type="checkbox" :value="id" />{{ id }}
      <span v-if="note && note !== id" class="tag warm">{{ note }}</span>
    </label>
    <RouterLink v-if="$route.path !== '/data'" to="/data">Add data…</RouterLink>
  </div>
</template>

<style scoped>
.option {
  border: 1px solid var(--line);
}
</style>
