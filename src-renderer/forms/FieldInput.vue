<script setup lang="ts">
import { computed, useId } from 'vue';
import type { Field } from '../../src-main/presentation/field.ts';
import { textOf } from './field-text.ts';
import ValueBox from './ValueBox.vue';

const { field } = defineProps<{ field: Field; problem?: string }>();
const value = defineModel<unknown>();
const id = useId();
const list = computed({
  get: () => (Array.isArray(value.value) ? value.value : []),
  set: (items) => (value.value = items.length || field.default ? items : undefined),
});

function setEnd(end: number, number: unknown): void {
  const range = [list.value[0], list.value[1]].with(end, number);
  value.value = range.every((limit) => limit === undefined) ? undefined : range;
}
</script>

<template>
  <div
    class="field"
    :class="{
      wide:
        $slots.default ||
        field.kind === 'texts' ||
        (field.kind === 'choices' && Number(field.options?.length) > 4),
    }"
    :data-field="field.key"
  >
    <label :id="`${id}-label`" :for="id">{{ field.label }}</label>
    <div v-if="$slots.default" role="group" :aria-labelledby="`${id}-label`"><slot /></div>
    <div
      v-else-if="field.kind === 'choices'"
      class="row wrap choices"
      role="group"
      :aria-labelledby="`${id}-label`"
    >
      <label v-for="option in field.options" :key="option" class="row">
        <input v-model="list" type="checkbox" :value="option" />{{ option }}
      </label>
    </div>
    <div v-else-if="field.kind === 'switch'" class="row choices">
      <input :id v-model="value" type="checkbox" />
    </div>
    <select v-else-if="field.kind === 'choice'" :id v-model="value" :aria-invalid="Boolean(problem)">
      <option v-if="field.default === undefined" :value="undefined">–</option>
      <option v-for="option in field.options" :key="option">{{ option }}</option>
    </select>
    <div v-else-if="field.kind === 'range'" class="row">
      <template v-for="(end, index) in ['from', 'to']" :key="end">
        <span v-if="index" class="muted">to</span>
        <ValueBox
          kind="number"
          class="grow"
          :model-value="list[index]"
          :aria-label="`${field.label}, ${end}`"
          :aria-invalid="Boolean(problem)"
          @update:model-value="setEnd(index, $event)"
        />
      </template>
    </div>
    <template v-else>
      <ValueBox
        :id
        v-model="value"
        :kind="field.kind"
        :list="field.options && `${id}-options`"
        :placeholder="textOf(field.default) || (field.kind === 'constants' ? 'name = value, …' : '')"
        :aria-invalid="Boolean(problem)"
      />
      <datalist v-if="field.options" :id="`${id}-options`">
        <option v-for="option in field.options" :key="option" :value="option" />
      </datalist>
    </template>
    <p v-if="problem" class="problem small" role="alert">{{ problem }}</p>
    <p v-else-if="!$slots.default" class="muted small">{{ field.help }}</p>
  </div>
</template>

<style scoped>
.field {
  display: grid;
  grid-template-columns: 124px 220px minmax(0, 1fr);
  gap: 2px 14px;
  align-items: start;
}
.field > label {
  padding-top: 5px;
}
.field > p {
  align-self: center;
  line-height: 1.3;
}
.wide > :not(label) {
  grid-column: 2 / -1;
}
.choices {
  min-height: 28px;
  gap: 2px 14px;
}
.choices label {
  gap: 5px;
}
.problem {
  color: var(--warm);
  overflow-wrap: anywhere;
}
@container (width < 620px) {
  .field {
    grid-template-columns: 124px minmax(0, 1fr);
  }
  .field > p {
    grid-column: 2;
  }
}
</style>
