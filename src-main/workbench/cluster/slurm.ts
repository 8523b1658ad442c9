// The batch script, and the two Slurm commands that we call.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { UserError } from '../../foundation/errors.ts';
import { type Manifest, PARTS } from './bundle.ts';
import type { ClusterOptions } from './options.ts';

/** A controller that is down makes its clients retry for long. */
const PATIENCE_MILLISECONDS = 120_000;

/** As one word of a shell command, whatever it holds. */
export const shellWord = (text: string): string =>
  /^[\w./,=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** 0-3,7 */
export const rangesOf = (sorted: number[]): string =>
  sorted
    .map((task, i) =>
      sorted[i - 1] !== task - 1 ? `,${task}` : sorted[i + 1] !== task + 1 ? `-${task}` : '',
    )
    .join('')
    .slice(1);

export interface JobScript extends ClusterOptions {
  manifest: Manifest;
  folder: string;
  cores: number;
  /** Lines of shell that run before the task. */
  checks: string[];
  /** The words that start Primordia, from within the bundle. */
  command: string[];
}

export function jobScript(job: JobScript): string {
  const { manifest, folder, cores, checks, command, account, partition, time, memory, sbatch = [] } = job;
  const array = rangesOf([...manifest.shares.keys()]);
  const named = {
    'job-name': manifest.name,
    array,
    'cpus-per-task': cores,
    account,
    partition,
    time,
    mem: memory,
  };
  const directives = [
    ...Object.entries(named).flatMap(([option, value]) =>
      value === undefined ? [] : `--${option}=${value}`,
    ),
    ...sbatch.map((option) => option.replace(/=(.*)/su, '="$1"')),
  ];
  return [
    '#!/bin/sh',
    ...directives.map((directive) => `#SBATCH ${directive}`),
    '',
    '# Slurm runs a copy of this script. A bundle that has been moved must be submitted from its own folder.',
    `grep -qs ${manifest.name} ${PARTS.manifest} || cd ${shellWord(folder)} || exit 1`,
    ...checks,
    `exec ${command.map(shellWord).join(' ')} task . "$SLURM_ARRAY_TASK_ID" --workers ${cores}`,
    '',
  ].join('\n');
}

/** What to type where Slurm is, in the bundle's folder. */
export const submission = (tasks: number[]): string[] => [`--array=${rangesOf(tasks)}`, PARTS.script];

async function ask(command: string, options: string[], folder: string, cure: string): Promise<string> {
  try {
    return (await promisify(execFile)(command, options, { cwd: folder, timeout: PATIENCE_MILLISECONDS }))
      .stdout;
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    const cause =
      code === 'ENOENT'
        ? 'is not installed here'
        : `failed (${stderr?.trim().replace(/\s*\n/g, '; ') || 'no answer'})`;
    throw new UserError(`${command} ${cause}. ${cure}`);
  }
}

const byHand = (folder: string, tasks: number[]): string =>
  `The bundle is ready: on the cluster, run "sbatch ${submission(tasks).join(' ')}" in ${folder}, with any options that it lacks.`;

/** Returns the job's number. */
export async function submit(folder: string, tasks: number[]): Promise<string> {
  const reply = await ask('sbatch', ['--parsable', ...submission(tasks)], folder, byHand(folder, tasks));
  return reply.trim().split(';')[0];
}

/** Those of the tasks that are neither waiting nor running. */
export async function idleAmong(tasks: number[], folder: string, name: string): Promise<number[]> {
  const options = [
    '--noheader',
    '--array',
    '--states=PENDING,CONFIGURING,RUNNING,SUSPENDED',
    `--name=${name}`,
    '--format=%K',
  ];
  const busy = new Set(
    (await ask('squeue', options, folder, byHand(folder, tasks))).match(/\d+/g)?.map(Number),
  );
  return tasks.filter((task) => !busy.has(task));
}
