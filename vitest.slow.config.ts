import { defineConfig } from 'vitest/config';
import quick from './vitest.config.ts';

export default defineConfig({
  test: {
    ...quick.test,
    include: ['test/slow/**/*.slow.ts'],
    testTimeout: 1_800_000,
    fileParallelism: false,
  },
});
