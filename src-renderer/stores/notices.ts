import { defineStore } from 'pinia';
import { ref } from 'vue';

const SHOWN_MS = 2500;

export const useNotices = defineStore('notices', () => {
  const notices = ref(new Map<string, 'warning' | 'done'>());

  /** A warning stays until it is dismissed. */
  function show(text: string, kind: 'warning' | 'done' = 'done'): void {
    notices.value.set(text, kind);
    if (kind === 'done') setTimeout(() => notices.value.delete(text), SHOWN_MS);
  }

  async function copy(text: string): Promise<void> {
    await navigator.clipboard.writeText(text);
    show('Copied');
  }

  return { notices, show, copy };
});
