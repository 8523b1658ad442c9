<script setup lang="ts">
import { init, use, type ECharts } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';
import { computed, onBeforeUnmount, onMounted, ref, shallowRef, useTemplateRef, watch } from 'vue';
import type { Frame } from '../../src-main/presentation/chart-marks.ts';
import { chartOption, frameOf, type ChartLayout } from '../../src-main/presentation/chart.ts';
import type { Figure } from '../../src-main/presentation/view.ts';
import { withMinus } from '../format.ts';
import { useAppearance } from '../stores/appearance.ts';
import { drawSoon } from './draw-queue.ts';
import type { Zoom } from './zoom.ts';

use([CanvasRenderer]);

/** A drag shorter than this, along an axis, leaves that axis as it is. */
const SHORTEST_DRAG = 12;

const { figure, highlight, outer } = defineProps<{
  figure: Figure;
  highlight?: string;
  outer?: ChartLayout['outer'];
}>();
const emit = defineEmits<{ zoom: [Zoom | undefined] }>();
const appearance = useAppearance();
const host = useTemplateRef('host');
const frame = shallowRef<Frame>();
const [pointer, dragStart] = [ref<[number, number]>(), ref<[number, number]>()];

let chart: ECharts | undefined;
let [visible, outdated] = [false, true];

function draw(): void {
  if (!host.value || !visible || !outdated) return;
  outdated = false;
  const size = { width: host.value.clientWidth, height: host.value.clientHeight };
  chart ??= init(host.value, null, size);
  if (chart.getWidth() !== size.width || chart.getHeight() !== size.height) {
    chart.clear();
    chart.resize(size);
  }
  const layout = { ...size, highlight, outer };
  frame.value = frameOf(figure, layout);
  chart.setOption(chartOption(figure, appearance.theme, layout, frame.value), { notMerge: true });
}

function redraw(): void {
  outdated = true;
  if (visible) drawSoon(draw);
}

watch([() => figure, () => highlight, () => appearance.theme], redraw);
const observers = [
  new ResizeObserver(redraw),
  new IntersectionObserver((entries) => {
    visible = entries[entries.length - 1].isIntersecting;
    drawSoon(draw);
  }),
];
onMounted(() => observers.forEach((observer) => host.value && observer.observe(host.value)));
onBeforeUnmount(() => {
  observers.forEach((observer) => observer.disconnect());
  chart?.dispose();
});

function valuesAt([across, down]: [number, number], { left, top, width, height, x, y }: Frame): number[] {
  return [
    x.valueAt(x.low + ((x.high - x.low) * (across - left)) / width),
    y.valueAt(y.high - ((y.high - y.low) * (down - top)) / height),
  ];
}

function track({ clientX, clientY }: PointerEvent): void {
  if (!host.value || !frame.value) return;
  const [box, { left, top, width, height }] = [host.value.getBoundingClientRect(), frame.value];
  const [across, down] = [clientX - box.left, clientY - box.top];
  const inside: [number, number] = [
    Math.max(left, Math.min(left + width, across)),
    Math.max(top, Math.min(top + height, down)),
  ];
  pointer.value = dragStart.value || (inside[0] === across && inside[1] === down) ? inside : undefined;
}

function beginDrag(event: PointerEvent): void {
  if (event.button !== 0 || !pointer.value) return;
  dragStart.value = pointer.value;
  (event.currentTarget as Element).setPointerCapture(event.pointerId);
}

function endDrag(): void {
  const [from, to, area] = [dragStart.value, pointer.value, frame.value];
  dragStart.value = undefined;
  if (!from || !to || !area) return;
  const zoom: Zoom = {};
  (['x', 'y'] as const).forEach((direction, i) => {
    const [min, max] = [valuesAt(from, area)[i], valuesAt(to, area)[i]].sort((a, b) => a - b);
    const resolved = max - min > 1e-9 * Math.abs(max);
    if (resolved && Math.abs(to[i] - from[i]) >= SHORTEST_DRAG) zoom[direction] = { min, max };
  });
  if (zoom.x || zoom.y) emit('zoom', zoom);
}

const selection = computed(() => {
  const [from, to, area] = [dragStart.value, pointer.value, frame.value];
  if (!from || !to || !area) return undefined;
  const spans = [
    [area.left, area.width],
    [area.top, area.height],
  ].map((whole, i) =>
    Math.abs(to[i] - from[i]) < SHORTEST_DRAG ? whole : [Math.min(from[i], to[i]), Math.abs(to[i] - from[i])],
  );
  const [left, width, top, height] = spans.flat().map((pixels) => `${pixels}px`);
  return spans[0][1] === area.width && spans[1][1] === area.height ? undefined : { left, top, width, height };
});

const reading = computed(() => {
  if (!pointer.value || !frame.value) return undefined;
  const text = valuesAt(pointer.value, frame.value).map((value) => withMinus(value.toPrecision(4)));
  return text.join(', ');
});
</script>

<template>
  <div
    class="chart"
    role="img"
    :aria-label="`${figure.title}: ${figure.y.label} against ${figure.x.label}`"
    @pointermove="track"
    @pointerleave="pointer = undefined"
    @pointerdown="beginDrag"
    @pointerup="endDrag"
    @dblclick="emit('zoom', undefined)"
  >
    <div ref="host" class="host" :class="{ aiming: pointer }" />
    <div v-if="selection" class="selection" :style="selection" />
    <span v-if="reading" class="reading muted">{{ reading }}</span>
  </div>
</template>

<style scoped>
.chart {
  position: relative;
  user-select: none;
}
.host {
  position: absolute;
  inset: 0;
  overflow: hidden;
}
.aiming :deep(*) {
  cursor: crosshair !important;
}
.selection {
  position: absolute;
  border: 1px solid var(--accent);
  background: var(--tint);
  pointer-events: none;
}
.reading {
  position: absolute;
  right: 15px;
  bottom: 0;
  font-size: 11px;
  background: var(--card);
  pointer-events: none;
}
</style>
