<script setup lang="ts">
import { computed } from 'vue';
import { useWorkspace } from '../stores/workspace.ts';

/** Shows the stage of the workbench's `task`, or `text` until that reports one. */
const { task = '', text = 'Working' } = defineProps<{ task?: string; text?: string }>();
const workspace = useWorkspace();
const progress = computed(() => workspace.tasks.get(task));
</script>

<template>
  <p class="muted" role="status">
    <span class="spinner" />
    {{ progress?.stage ?? text }}…
    <template v-if="progress?.fraction !== undefined">{{ Math.floor(100 * progress.fraction) }}%</template>
  </p>
</template>

<style scoped>
.spinner {
  display: inline-block;
  width: 11px;
  height: 11px;
  margin-right: 3px;
  vertical-align: -1px;
  border: 2px solid var(--line);
  border-top-color: var(--accent);
  border-radius: 50%;
  /* In steps, so that waiting takes little from the search on a machine with no graphics card. */
  animation: turn 1s steps(8) infinite;
}
@keyframes turn {
  to {
    rotate: 1turn;
  }
}
</style>
