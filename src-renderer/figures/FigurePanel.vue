<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue';
import type { Figure } from '../../src-main/presentation/view.ts';
import PopMenu from '../components/PopMenu.vue';
import FigureChart from './FigureChart.vue';
import { waysToSaveFigures } from './save.ts';
import { zoomed, type Zoom } from './zoom.ts';

const { figure } = defineProps<{ figure: Figure; labels: string[]; highlight?: string }>();
const zoom = shallowRef<Zoom>();
const enlarged = ref(false);
const shown = computed(() => zoomed(figure, zoom.value));
</script>

<template>
  <figure class="card" :class="{ enlarged }" :data-figure="figure.id">
    <div class="row heading">
      <h3 class="grow clip" :title="figure.title">{{ figure.title }}</h3>
      <button v-if="zoom" class="link small" @click="zoom = undefined">Reset zoom</button>
      <button class="quiet" title="Drag across the figure to zoom in" @click="enlarged = !enlarged">
        {{ enlarged ? 'Shrink' : 'Enlarge' }}
      </button>
      <PopMenu :label="`Save ${figure.title}`" :items="waysToSaveFigures([shown], labels)">Save</PopMenu>
    </div>
    <FigureChart :figure="shown" :highlight @zoom="zoom = $event && { ...zoom, ...$event }" />
    <figcaption v-if="figure.caption" class="muted small">{{ figure.caption }}</figcaption>
  </figure>
</template>

<style scoped>
figure {
  padding: 8px 6px;
}
.heading,
figcaption {
  gap: 2px;
  padding: 0 8px;
}
.chart {
  height: clamp(240px, 31vh, 360px);
}
.enlarged {
  grid-column: 1 / -1;
}
.enlarged .chart {
  height: 68vh;
}
</style>
