<script setup lang="ts" generic="Value">
import BusyNote from '../components/BusyNote.vue';
import ErrorNote from '../components/ErrorNote.vue';
import type { Reply } from '../composables/reply.ts';

defineProps<{ reply: Reply<Value>; waiting: string }>();
</script>

<template>
  <div class="stack">
    <ErrorNote :message="reply.error" :retry="reply.refresh" />
    <div
      v-if="reply.value"
      class="stack"
      :class="{ outdated: reply.stale || reply.error }"
      :aria-busy="reply.stale"
    >
      <slot :value="reply.value" />
    </div>
    <BusyNote v-else-if="!reply.error" class="empty" :text="waiting" />
  </div>
</template>

<style scoped>
/* Only a slow answer shows that it is awaited. */
.outdated {
  opacity: 0.45;
  transition: opacity 0s 0.6s;
}
</style>
