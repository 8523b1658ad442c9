import { join } from 'node:path';
import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'vite';

export default defineConfig({
  root: join(import.meta.dirname, 'src-renderer'),
  base: './',
  plugins: [vue({ features: { optionsAPI: false } })],
  // The content policy allows no fonts in data: addresses.
  build: { assetsInlineLimit: 0, license: { fileName: 'licences.md' } },
});
