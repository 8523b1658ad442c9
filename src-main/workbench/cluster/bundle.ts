// A bundle is a folder with all that a job array needs. It can be moved, and each task writes only its own file in it.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { messageOf, UserError } from '../../foundation/errors.ts';
import { RUN_FILE_EXTENSION } from '../../store/run-file.ts';

const MANIFEST = z.object({
  /** Names the job in Slurm's queue. */
  name: z.string().regex(/^[\w-]+$/),
  version: z.string(),
  /** Of the run. */
  uuid: z.string(),
  /** Spent on the run before. */
  seconds: z.number(),
  /** The chains or trials of each task. */
  shares: z.array(z.array(z.int().nonnegative())),
});
export type Manifest = z.infer<typeof MANIFEST>;

/** Its data and cache lie where a workspace's do. */
export const PARTS = {
  manifest: 'bundle.json',
  script: 'job.sh',
  run: `start${RUN_FILE_EXTENSION}`,
  program: 'program',
  results: 'results',
};

export const resultPathOf = (folder: string, task: number): string =>
  join(folder, PARTS.results, `task-${task}.result`);

export function manifestIn(folder: string): Manifest {
  try {
    return MANIFEST.parse(JSON.parse(readFileSync(join(folder, PARTS.manifest), 'utf8')));
  } catch (error) {
    const reason = error instanceof z.ZodError ? `its ${PARTS.manifest} is damaged` : messageOf(error);
    throw new UserError(`${folder} is not a bundle (${reason}). Give the folder that --slurm wrote.`);
  }
}

export function requireVacant(folder: string): void {
  let isVacant: boolean;
  try {
    isVacant = !statSync(folder, { throwIfNoEntry: false }) || readdirSync(folder).length === 0;
  } catch {
    isVacant = false;
  }
  if (!isVacant) throw new UserError(`${folder} is in use. Give --slurm a new or empty folder.`);
}
