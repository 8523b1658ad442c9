<script setup lang="ts">
import { computed } from 'vue';
import { ICON, iconOf, legendOf } from '../../src-main/presentation/chart-legend.ts';
import { colourOf } from '../../src-main/presentation/chart-theme.ts';
import type { Series } from '../../src-main/presentation/view.ts';
import { useAppearance } from '../stores/appearance.ts';

const { series } = defineProps<{ series: Series[] }>();
defineEmits<{ point: [key: string | undefined] }>();
/** The names that are switched off. */
const hidden = defineModel<string[]>('hidden', { required: true });
const appearance = useAppearance();
const entries = computed(() => legendOf(series).map((entry) => ({ ...entry, icon: iconOf(entry.series) })));

function toggle(name: string): void {
  hidden.value = hidden.value.includes(name)
    ? hidden.value.filter((other) => other !== name)
    : [...hidden.value, name];
}
</script>

<template>
  <div class="legend" role="group" aria-label="Series shown" @mouseleave="$emit('point', undefined)">
    <button
      v-for="{ name, text, icon, series: { colour, key } } in entries"
      :key="name"
      class="quiet"
      :title="`Show or hide ${name}`"
      :aria-pressed="!hidden.includes(name)"
      @click="toggle(name)"
      @mouseenter="$emit('point', key)"
    >
      <svg v-bind="ICON" aria-hidden="true">
        <path :d="icon.path" :opacity="icon.opacity" :fill="colourOf(colour, appearance.theme)" />
      </svg>
      {{ text }}
    </button>
  </div>
</template>

<style scoped>
.legend {
  display: flex;
  flex-wrap: wrap;
}
.legend button {
  min-height: 18px;
  gap: 4px;
  padding: 0 5px;
  color: var(--ink);
  font-size: 11.5px;
}
[aria-pressed='false'] {
  opacity: 0.4;
  text-decoration: line-through;
}
</style>
