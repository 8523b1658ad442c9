<script setup lang="ts">
import { ref } from 'vue';
import type { RunSummary } from '../../src-main/workbench/api.ts';
import SegmentedChoice from '../components/SegmentedChoice.vue';
import { useReply } from '../composables/reply.ts';
import ReplyFrame from '../figures/ReplyFrame.vue';
import ViewPanels from '../figures/ViewPanels.vue';

const { run } = defineProps<{ run: RunSummary }>();
const template = ref<'log' | 'linear'>('log');
const scan = useReply('scan', () => ({ run: run.run, template: template.value }));
</script>

<template>
  <div class="row">
    <SegmentedChoice
      v-model="template"
      label="Template"
      :options="[
        ['Oscillating in ln k', 'log'],
        ['Oscillating in k', 'linear'],
      ]"
    />
    <p class="muted">One sinusoid at a time on this run's data, as a baseline for the search.</p>
  </div>
  <ReplyFrame v-slot="{ value }" :reply="scan" waiting="Scanning the frequencies">
    <ViewPanels :view="value" :shown-labels="run.caveats" />
  </ReplyFrame>
</template>
