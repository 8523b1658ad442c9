<script setup lang="ts">
import { ref, watch } from 'vue';
import type { Field } from '../../src-main/presentation/field.ts';
import { textOf, valueIn } from './field-text.ts';

const { kind } = defineProps<{ kind: Field['kind'] }>();
const value = defineModel<unknown>();
const text = ref(textOf(value.value));
const typing = ref(false);

// What is being typed is left alone: "1e-" and "0.0" are on their way to being numbers.
watch([value, typing], () => typing.value || (text.value = textOf(value.value)));
</script>

<template>
  <input
    v-model="text"
    spellcheck="false"
    autocomplete="off"
    @input="value = valueIn(text, kind)"
    @focus="typing = true"
    @blur="typing = false"
  />
</template>
