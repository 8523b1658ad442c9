<script setup lang="ts">
import katex from 'katex';
import 'katex/dist/katex.min.css';
import { useTemplateRef, watchPostEffect } from 'vue';

const { latex } = defineProps<{ latex: string }>();
const element = useTemplateRef('element');
// KaTeX builds elements, not markup, and by default trusts no command that could link or style.
watchPostEffect(
  () => element.value && katex.render(latex, element.value, { throwOnError: false, strict: false }),
);
</script>

<template>
  <span ref="element" class="formula" />
</template>

<style scoped>
.formula {
  line-height: 1.9;
}
.formula :deep(.katex) {
  font-size: 1.12em;
  line-height: inherit;
}
</style>
