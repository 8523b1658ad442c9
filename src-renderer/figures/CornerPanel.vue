<script setup lang="ts">
import { computed, onBeforeUnmount, onMounted, ref, useTemplateRef } from 'vue';
import { cornerSheetOf } from '../../src-main/presentation/chart-corner.ts';
import type { Figure } from '../../src-main/presentation/view.ts';
import PopMenu from '../components/PopMenu.vue';
import FigureChart from './FigureChart.vue';
import { waysToSaveFigures } from './save.ts';

const { figures } = defineProps<{ figures: Figure[]; labels: string[] }>();
const host = useTemplateRef('host');
const width = ref(0);
const sheet = computed(() => (width.value ? cornerSheetOf(figures, width.value) : undefined));
const observer = new ResizeObserver(([{ contentRect }]) => (width.value = contentRect.width));
onMounted(() => host.value && observer.observe(host.value));
onBeforeUnmount(() => observer.disconnect());
</script>

<template>
  <figure class="card stack tight" data-figure="corner">
    <div class="row">
      <h3 class="grow">Posterior</h3>
      <PopMenu label="Save the corner plot" :items="waysToSaveFigures(figures, labels)">Save</PopMenu>
    </div>
    <div
      ref="host"
      class="sheet"
      :style="{
        height: `${sheet?.height ?? 0}px`,
        maxWidth: `${Math.max(620, 150 * Math.sqrt(2 * figures.length))}px`,
      }"
    >
      <FigureChart
        v-for="{ figure, left, top, layout } in sheet?.panels"
        :key="figure.id"
        :figure
        :outer="layout.outer"
        :style="{
          position: 'absolute',
          left: `${left}px`,
          top: `${top}px`,
          width: `${layout.width}px`,
          height: `${layout.height}px`,
        }"
      />
    </div>
    <figcaption v-if="figures[0].caption" class="muted small">{{ figures[0].caption }}</figcaption>
  </figure>
</template>

<style scoped>
.sheet {
  position: relative;
}
.sheet :deep(.reading) {
  display: none;
}
</style>
