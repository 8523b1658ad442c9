import { defineStore } from 'pinia';
import { computed, ref, watchEffect } from 'vue';
import type { Theme } from '../../src-main/presentation/chart-theme.ts';

export const useAppearance = defineStore('appearance', () => {
  const darkSystem = matchMedia('(prefers-color-scheme: dark)');
  const systemIsDark = ref(darkSystem.matches);
  darkSystem.onchange = ({ matches }) => (systemIsDark.value = matches);

  const choice = ref((localStorage.getItem('theme') ?? 'system') as Theme | 'system');
  const theme = computed<Theme>(() =>
    choice.value === 'system' ? (systemIsDark.value ? 'dark' : 'light') : choice.value,
  );
  watchEffect(() => {
    localStorage.setItem('theme', choice.value);
    document.documentElement.dataset.theme = theme.value;
  });
  return { choice, theme };
});
