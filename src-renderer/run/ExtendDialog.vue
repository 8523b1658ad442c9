<script setup lang="ts">
import { ref } from 'vue';
import type { RunSummary } from '../../src-main/workbench/api.ts';
import FormDialog from '../components/FormDialog.vue';
import FieldGrid from '../forms/FieldGrid.vue';
import { useWorkspace } from '../stores/workspace.ts';
import { EXTENSIBLE } from './extensible.ts';

const { run } = defineProps<{ run: RunSummary }>();
defineEmits<{ close: [] }>();
const workspace = useWorkspace();

const keys = EXTENSIBLE[run.kind] ?? [];
const owner = workspace.description?.studies.find(({ kind }) => kind === run.kind) ?? workspace.description;
const fields = keys.flatMap((key) => owner?.fields.find((field) => field.key === key) ?? []);
const present = run.options ?? run.settings;
const extend = ref<Record<string, unknown>>(
  Object.fromEntries(keys.map((key, i) => [key, Number(present[key]) * (i === 0 ? 2 : 1)])),
);
</script>

<template>
  <FormDialog
    :title="`Extend run ${run.run}`"
    verb="Extend"
    :submit="() => workspace.changeRuns('resumeRun', { run: run.run, extend })"
    @close="$emit('close')"
  >
    <p class="muted">
      It has {{ keys.map((key) => `${present[key]} ${key}`).join(' and ') }}, which are kept. Give the new
      total.
    </p>
    <FieldGrid v-model="extend" :fields />
  </FormDialog>
</template>
