import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Rolldown } from 'vite';
import { writeWhole } from '../src-main/foundation/whole-file.ts';

/** A search that is still running may yet import a chunk of the build that it began with. */
const KEEP_OLD_CHUNKS_MS = 24 * 60 * 60 * 1000;

const isEntry = (file: Rolldown.OutputChunk | Rolldown.OutputAsset): boolean =>
  file.type === 'chunk' ? file.isEntry : file.fileName.endsWith('.html');

/**
 * Other processes may be running the bundle, or building it too, so no lock is taken. Chunks are named by their
 * content, each file appears whole, and the entries appear after all that they import.
 */
export async function writeBundle(
  configFile: string,
  folder: string,
  stamp: { path: string; content: string },
): Promise<void> {
  const built = await build({
    configFile,
    configLoader: 'native',
    logLevel: 'error',
    build: { write: false },
  });
  const files = ([built].flat() as Rolldown.RolldownOutput[]).flatMap(({ output }) => output);
  for (const file of files.toSorted((a, b) => Number(isEntry(a)) - Number(isEntry(b)))) {
    writeWhole(join(folder, file.fileName), Buffer.from(file.type === 'chunk' ? file.code : file.source));
  }
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const file = statSync(join(folder, name), { throwIfNoEntry: false });
    if (file?.isFile() && Date.now() - file.mtimeMs > KEEP_OLD_CHUNKS_MS) {
      rmSync(join(folder, name), { force: true });
    }
  }
  writeWhole(stamp.path, Buffer.from(stamp.content));
}
