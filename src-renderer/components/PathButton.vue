<script setup lang="ts">
import { ref } from 'vue';
import type { Pick } from '../../src-main/server/bridge.ts';
import { bridge } from '../api.ts';
import PathInput from '../forms/PathInput.vue';
import FormDialog from './FormDialog.vue';

/** Gets a path for `use`: from the system's picker, or in a browser by asking for it to be typed. */
const { what, use } = defineProps<{
  what: Pick;
  title: string;
  verb: string;
  use: (path: string) => Promise<unknown>;
  task?: string;
}>();
defineOptions({ inheritAttrs: false });
const [typing, busy, typed] = [ref(false), ref(false), ref('')];

async function choose(): Promise<void> {
  if (!bridge.pick) return void (typing.value = true);
  const path = await bridge.pick(what);
  if (!path) return;
  busy.value = true;
  await use(path).finally(() => (busy.value = false));
}
</script>

<template>
  <button v-bind="$attrs" :disabled="busy" @click="choose"><slot /></button>
  <FormDialog
    v-if="typing"
    :title
    :verb
    :task
    :submit="() => use(typed)"
    :disabled="!typed.trim()"
    @close="typing = false"
  >
    <PathInput v-model="typed" :what :label="what === 'file' ? 'File' : 'Folder'" />
  </FormDialog>
</template>
