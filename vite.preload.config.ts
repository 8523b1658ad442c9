import { defineConfig } from 'vite';

/** A sandboxed window can load only one CommonJS file. */
export default defineConfig({
  root: import.meta.dirname,
  build: {
    lib: { entry: 'src-main/desktop/preload.ts', formats: ['cjs'], fileName: () => 'preload.cjs' },
    rolldownOptions: { external: ['electron'] },
  },
});
