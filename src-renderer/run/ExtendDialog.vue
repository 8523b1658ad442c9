<script setup lang="ts">
import { ref } from 'vue';
import type { RunSummary } from '../../src-main/workbench/api.ts';
import FormDialog from '../components/FormDialog.vue';
import FieldGrid from '../forms/FieldGrid.vue';
import { useWorkspace } from '../stores/workspace.ts';

const { run } = defineProps<{ run: RunSummary }>();
defineEmits<{ close: [] }>();
const workspace = useWorkspace();

const fields = workspace.extensibleFieldsOf(run);
const present = run.options ?? run.settings;
/** Twice as much of the first is offered. */
const extend = ref<Record<string, unknown>>(
  Object.fromEntries(
    fields.map(({ key, max = Infinity }, i) => [
      key,
      Math.min(max, Number(present[key]) * (i === 0 ? 2 : 1)),
    ]),
  ),
);
</script>

<template>
  <FormDialog
    :title="`Extend run ${run.run}`"
    verb="Extend"
    :submit="() => workspace.changeRuns('resumeRun', { run: run.run, extend })"
    @close="$emit('close')"
  >
    <p class="muted">Give the new total. All that has been done is kept.</p>
    <FieldGrid v-model="extend" :fields />
  </FormDialog>
</template>
