<script setup lang="ts">
import { useId, useTemplateRef } from 'vue';

defineProps<{ label: string; items: Record<string, () => unknown> }>();
const id = useId();
const [button, menu] = [useTemplateRef('button'), useTemplateRef('menu')];

function place(): void {
  if (!button.value || !menu.value) return;
  const { top, right, bottom } = button.value.getBoundingClientRect();
  const [above, below] =
    top > innerHeight / 2 ? ['auto', `${innerHeight - top + 2}px`] : [`${bottom + 2}px`, 'auto'];
  menu.value.style.inset = `${above} ${innerWidth - right}px ${below} auto`;
}
</script>

<template>
  <span class="row">
    <button ref="button" class="quiet" :popovertarget="id" :aria-label="label" :title="label">
      <slot>•••</slot>
    </button>
    <div :id ref="menu" popover class="card" @beforetoggle="place" @click="menu?.hidePopover()">
      <button v-for="(act, name) in items" :key="name" @click="act()">{{ name }}</button>
    </div>
  </span>
</template>

<style scoped>
[popover] {
  margin: 0;
  padding: 4px;
  min-width: 140px;
  color: inherit;
  box-shadow: var(--shadow);
}
[popover] button {
  display: flex;
  width: 100%;
  justify-content: start;
  border: none;
}
</style>
