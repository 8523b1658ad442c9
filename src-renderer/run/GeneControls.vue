<script setup lang="ts">
import type { Locus } from '../../src-main/numerics/problem.ts';
import ValueBox from '../forms/ValueBox.vue';

const SLIDER_STEPS = 1000;

const { loci } = defineProps<{ position: number; loci: Locus[] }>();
const on = defineModel<boolean>('on', { required: true });
const values = defineModel<number[]>({ required: true });

function set(index: number, value: unknown): void {
  if (typeof value !== 'number') return;
  const { kind, low, high } = loci[index];
  const bounded = Math.min(high, Math.max(low, value));
  values.value = values.value.with(index, kind === 'real' ? bounded : Math.round(bounded));
}

const numberOf = ({ target }: Event): number => Number((target as HTMLInputElement).value);
</script>

<template>
  <section class="card gene" :data-gene="position">
    <label class="row"
      ><input v-model="on" type="checkbox" /><b>Gene {{ position }}</b></label
    >
    <fieldset :disabled="!on">
      <template v-for="({ name, label, kind, low, high, options }, i) in loci" :key="name">
        <template v-if="high > low">
          <span class="muted small clip" :title="label">{{ label }}</span>
          <select v-if="options" :value="values[i]" :aria-label="label" @change="set(i, numberOf($event))">
            <option v-for="(option, offset) in options" :key="offset" :value="low + offset">
              {{ option }}
            </option>
          </select>
          <template v-else>
            <input
              type="range"
              :min="low"
              :max="high"
              :step="kind === 'real' ? (high - low) / SLIDER_STEPS : 1"
              :value="values[i]"
              :aria-label="label"
              @input="set(i, numberOf($event))"
            />
            <ValueBox
              kind="number"
              :model-value="Number(values[i].toPrecision(4))"
              :aria-label="`${label}, typed`"
              @update:model-value="set(i, $event)"
            />
          </template>
        </template>
      </template>
    </fieldset>
  </section>
</template>

<style scoped>
.gene {
  padding: 6px 10px 8px;
}
fieldset {
  display: grid;
  grid-template-columns: minmax(0, max-content) minmax(80px, 1fr) 64px;
  gap: 2px 8px;
  align-items: center;
  min-width: 0;
  margin: 4px 0 0;
  padding: 0;
  border: none;
}
fieldset:disabled {
  opacity: 0.45;
}
fieldset select {
  grid-column: span 2;
}
.gene fieldset > :is(select, input:not([type='range'])) {
  min-height: 21px;
  padding: 0 4px;
  font-size: 12px;
}
</style>
