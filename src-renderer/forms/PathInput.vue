<script setup lang="ts">
import type { Pick } from '../../src-main/server/bridge.ts';
import { bridge } from '../api.ts';

const { what } = defineProps<{ what: Pick; label: string }>();
const path = defineModel<string>({ required: true });

async function browse(): Promise<void> {
  path.value = (await bridge.pick?.(what)) ?? path.value;
}
</script>

<template>
  <div class="stack tight">
    <div class="row">
      <label class="row grow">{{ label }}<input v-model="path" class="grow mono" spellcheck="false" /></label>
      <button v-if="bridge.pick" type="button" @click="browse">Browse…</button>
    </div>
    <p v-if="!bridge.pick" class="muted small">A path on the machine where Primordia is running.</p>
  </div>
</template>
