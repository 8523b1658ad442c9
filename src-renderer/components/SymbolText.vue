<script setup lang="ts">
import { subscriptParts } from '../../src-main/presentation/chart-text.ts';

defineProps<{ text: string }>();
</script>

<template>
  <template v-for="(part, i) in subscriptParts(text)" :key="i">
    <sub v-if="i % 2">{{ part }}</sub>
    <template v-else>{{ part }}</template>
  </template>
</template>

<style scoped>
sub {
  line-height: 0;
}
</style>
