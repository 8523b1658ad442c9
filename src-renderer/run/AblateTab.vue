<script setup lang="ts">
import type { ChainSummary, RunSummary } from '../../src-main/workbench/api.ts';
import { useReply } from '../composables/reply.ts';
import ReplyFrame from '../figures/ReplyFrame.vue';
import ViewPanels from '../figures/ViewPanels.vue';
import { headlineLabels } from './labels.ts';

const { run, winner } = defineProps<{ run: RunSummary; winner: ChainSummary }>();
const ablation = useReply(
  'ablate',
  () => ({ run: run.run, chain: winner.chain }),
  () => winner.formula,
);
</script>

<template>
  <ReplyFrame v-slot="{ value }" :reply="ablation" waiting="Scoring the subsets of the genes">
    <ViewPanels :view="value" :leading-tables="1" :shown-labels="headlineLabels(run)" />
  </ReplyFrame>
</template>
