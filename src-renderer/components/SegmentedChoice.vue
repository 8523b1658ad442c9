<script setup lang="ts" generic="Value">
import { useId } from 'vue';

defineProps<{ label: string; options: [title: string, value: Value][] }>();
const chosen = defineModel<Value>({ required: true });
const name = useId();
</script>

<template>
  <div class="segments" role="radiogroup" :aria-label="label">
    <label v-for="[title, value] in options" :key="title">
      <input v-model="chosen" type="radio" :name :value />{{ title }}
    </label>
  </div>
</template>

<style scoped>
.segments {
  display: inline-flex;
  flex: none;
  align-self: center;
  padding: 2px;
  border-radius: 7px;
  background: var(--hover);
}
label {
  position: relative;
  padding: 2px 10px;
  border-radius: 5px;
  color: var(--muted);
  white-space: nowrap;
}
input {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  opacity: 0;
  cursor: pointer;
}
label:has(:checked) {
  background: var(--card);
  color: var(--ink);
  box-shadow: 0 0 0 1px var(--line);
}
label:has(:focus-visible) {
  outline: 2px solid var(--accent);
}
</style>
