// A run file is a gzipped workspace that holds one search, so it shares the workspace's format and its migrations.
import { createReadStream, createWriteStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, createGzip } from 'node:zlib';
import { join } from 'node:path';
import { withScratch } from '../datasets/scratch.ts';
import { messageOf, UserError } from '../foundation/errors.ts';
import { APPLICATION_ID, flawIn } from './database.ts';
import { Store } from './store.ts';

export const RUN_FILE_EXTENSION = '.primordia';

/** Unpacked. About 200 searches of the papers' size. */
const MOST_BYTES = 8e9;
/** Positions in SQLite's header: sqlite.org/fileformat.html, section 1.3. */
const HEADER = { pageSize: 16, pageCount: 28, applicationId: 68, length: 100 };
const CHUNK_BYTES = 2 ** 20;

const tooLarge = (what: string): UserError =>
  new UserError(
    `${what} holds over ${MOST_BYTES / 1e9} GB, the limit of a run file. Copy the whole workspace instead.`,
  );

export class DamagedRunFile extends UserError {
  constructor(path: string, reason: string) {
    super(`${path} is not a run file, or is damaged (${reason}). Export it again with --format run.`);
  }
}

/** The bytes of a file with all that `fill` stores. It is put together in a scratch folder under `workFolder`. */
export function packRunFile<Plan, Outcome, Summary>(
  workFolder: string,
  fill: (file: Store<Plan, Outcome, Summary>) => void,
): Promise<Buffer> {
  return withScratch(workFolder, (folder) => {
    const path = join(folder, 'run.sqlite');
    const file = new Store<Plan, Outcome, Summary>(path);
    try {
      file.atomically(() => fill(file));
      if (file.bytes > MOST_BYTES) throw tooLarge('The run');
    } finally {
      file.close();
    }
    const chunks = createReadStream(path, { highWaterMark: CHUNK_BYTES });
    return pipeline(chunks, createGzip({ level: constants.Z_BEST_SPEED }), buffer);
  });
}

/** Lets through a database of ours, and no more of it than its header declares. */
async function* vetted(chunks: AsyncIterable<Buffer>, path: string): AsyncGenerator<Buffer> {
  let left: number | undefined;
  for await (const chunk of chunks) {
    if (left === undefined) {
      if (chunk.length < HEADER.length || chunk.readUInt32BE(HEADER.applicationId) !== APPLICATION_ID)
        throw new DamagedRunFile(path, 'it holds something else');
      left = chunk.readUInt16BE(HEADER.pageSize) * chunk.readUInt32BE(HEADER.pageCount);
      if (left > MOST_BYTES) throw tooLarge(path);
    }
    if ((left -= chunk.length) < 0) throw new DamagedRunFile(path, 'it is longer than it says');
    yield chunk;
  }
  if (left !== 0) throw new DamagedRunFile(path, 'it is cut short');
}

async function unpack(path: string, copy: string): Promise<void> {
  try {
    await pipeline(
      createReadStream(path),
      createGunzip({ chunkSize: CHUNK_BYTES }),
      (chunks: AsyncIterable<Buffer>) => vetted(chunks, path),
      createWriteStream(copy),
    );
  } catch (error) {
    const { code = '', syscall } = error as NodeJS.ErrnoException;
    if (error instanceof UserError || syscall === 'write') throw error;
    if (code.startsWith('Z_')) throw new DamagedRunFile(path, messageOf(error));
    throw new UserError(`Cannot read ${path} (${messageOf(error)}). Give a ${RUN_FILE_EXTENSION} file.`);
  }
}

/** Gives `use` a scratch copy of the file, which is untrusted: its tables are ours, but their rows may hold anything. */
export function withRunFile<Plan, Outcome, Summary, Result>(
  path: string,
  workFolder: string,
  use: (file: Store<Plan, Outcome, Summary>) => Result | Promise<Result>,
): Promise<Result> {
  return withScratch(workFolder, async (folder) => {
    const copy = join(folder, 'run.sqlite');
    await unpack(path, copy);
    const flaw = flawIn(copy, path);
    if (flaw) throw new DamagedRunFile(path, flaw);
    const file = new Store<Plan, Outcome, Summary>(copy);
    try {
      return await use(file);
    } finally {
      file.close();
    }
  });
}
