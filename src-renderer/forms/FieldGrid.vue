<script setup lang="ts">
import type { Field } from '../../src-main/presentation/field.ts';
import type { SettingsCheck } from '../../src-main/workbench/api.ts';
import FieldInput from './FieldInput.vue';

/** A slot named for a field's key replaces its usual control. */
defineProps<{ fields: Field[]; problems?: SettingsCheck['problems'] }>();
const values = defineModel<Record<string, unknown>>({ required: true });
</script>

<template>
  <div class="fields">
    <FieldInput
      v-for="field in fields"
      :key="field.key"
      :field
      :model-value="values[field.key]"
      :problem="problems?.find(({ key }) => key === field.key)?.message"
      @update:model-value="values = { ...values, [field.key]: $event }"
    >
      <template v-if="$slots[field.key]" #default><slot :name="field.key" /></template>
    </FieldInput>
  </div>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 7px;
  container-type: inline-size;
}
</style>
