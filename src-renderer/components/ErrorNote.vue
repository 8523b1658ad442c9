<script setup lang="ts">
defineProps<{ message?: string; retry?: () => unknown }>();
</script>

<template>
  <div v-if="message" class="error-note row" role="alert">
    <span class="grow">{{ message }}</span>
    <button v-if="retry" type="button" @click="retry()">Try again</button>
  </div>
</template>

<style scoped>
.error-note {
  padding: 7px 10px;
  border-left: 3px solid var(--warm);
  border-radius: 4px;
  background: color-mix(in srgb, var(--warm) 10%, transparent);
  white-space: pre-line;
  overflow-wrap: anywhere;
}
</style>
