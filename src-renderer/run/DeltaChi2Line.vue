<script setup lang="ts">
import { computed } from 'vue';
import type { DeltaChi2 } from '../../src-main/workbench/api.ts';
import { chi2Text } from '../format.ts';

const { deltaChi2 } = defineProps<{ deltaChi2: DeltaChi2; headings: Record<string, string> }>();
const parts = computed(() => Object.entries(deltaChi2).filter(([id]) => id !== 'total'));
</script>

<template>
  <div class="row wrap line">
    <span class="total"
      >Δχ² = <b data-total>{{ chi2Text(deltaChi2.total) }}</b></span
    >
    <span v-for="[id, value] in parts" :key="id" class="small"
      ><span class="muted">{{ headings[id] ?? id }}</span> {{ chi2Text(value) }}</span
    >
  </div>
</template>

<style scoped>
.line {
  align-items: baseline;
  gap: 0 14px;
}
.total {
  font-size: 17px;
}
</style>
