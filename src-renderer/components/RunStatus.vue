<script setup lang="ts">
import type { RunSummary } from '../../src-main/workbench/api.ts';

defineProps<{ run: RunSummary }>();
</script>

<template>
  <span
    class="tag status"
    :class="[run.status, { warm: run.status === 'failed', good: run.status === 'finished' }]"
    :title="run.error"
  >
    {{ run.status }}
    <template v-if="run.status === 'running' || run.status === 'paused'"
      >{{ Math.floor(100 * run.progress) }}%</template
    >
  </span>
</template>

<style scoped>
.status {
  flex: none;
  white-space: nowrap;
}
.running {
  color: var(--accent);
}
</style>
