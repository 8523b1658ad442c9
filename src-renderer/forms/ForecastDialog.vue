<script setup lang="ts">
import { ref } from 'vue';
import type { Field } from '../../src-main/presentation/field.ts';
import FormDialog from '../components/FormDialog.vue';
import { useWorkspace } from '../stores/workspace.ts';
import { defaultsOf } from './field-text.ts';
import FieldGrid from './FieldGrid.vue';

defineEmits<{ close: [] }>();
const workspace = useWorkspace();
const fields: Field[] = [
  { key: 'id', label: 'Name', kind: 'text', group: 'Experiment', default: 'forecast', help: '' },
  ...(workspace.description?.forecastFields ?? []),
];
const values = ref(defaultsOf(fields));

function create(): Promise<unknown> {
  const { id = 'forecast', ...options } = values.value;
  return workspace.changeData('createForecast', { id: String(id), options });
}
</script>

<template>
  <FormDialog
    title="Forecast a future experiment"
    verb="Make"
    task="data"
    :submit="create"
    @close="$emit('close')"
  >
    <FieldGrid v-model="values" :fields />
  </FormDialog>
</template>
