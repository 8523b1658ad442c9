// Everything that runs under Node or in Electron's main process, as one flat folder of chunks.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { defineConfig, type Plugin } from 'vite';
import manifest from './package.json' with { type: 'json' };

const ENTRIES = {
  setup: 'native/setup.ts',
  cli: 'src-main/cli/main.ts',
  worker: 'src-main/workbench/worker.ts',
  desktop: 'src-main/desktop/main.ts',
};

/** Copies each file that the source finds by `import.meta.resolve('package/file')` into the bundle. */
const packageFiles: Plugin = {
  name: 'package-files',
  transform: {
    filter: { id: /src-main/, code: 'import.meta.resolve(' },
    handler(code) {
      return code.replace(/(?<=import\.meta\.resolve\(\s*["'])[^."'][^"']*/g, (specifier) => {
        const fileName = basename(specifier);
        const source = readFileSync(createRequire(import.meta.url).resolve(specifier));
        this.emitFile({ type: 'asset', fileName, source });
        return `./${fileName}`;
      });
    },
  },
};

export default defineConfig({
  root: import.meta.dirname,
  plugins: [packageFiles],
  ssr: { noExternal: true, external: [...Object.keys(manifest.dependencies), 'electron'] },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    license: { fileName: 'licences.md' },
    target: 'node22',
    rolldownOptions: {
      input: Object.fromEntries(
        Object.entries(ENTRIES).filter(([, path]) => existsSync(join(import.meta.dirname, path))),
      ),
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
