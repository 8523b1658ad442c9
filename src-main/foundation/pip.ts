import { execFile } from 'node:child_process';
import { mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, UserError } from './errors.ts';

export interface PinnedPackage {
  name: string;
  version: string;
  /** The SHA-256 of every file that is acceptable: one for each platform. */
  sha256: string[];
  form: 'wheel' | 'source';
}

/** Fetches one file of a Python package into a new folder under `scratch`. Going through pip honours mirrors. */
export async function fetchPythonPackage(
  pin: PinnedPackage,
  scratch: string,
  signal?: AbortSignal,
): Promise<string> {
  const folder = await mkdtemp(join(scratch, `${pin.name}-`));
  const [requirements, destination] = [join(folder, 'requirements.txt'), join(folder, 'download')];
  const hashes = pin.sha256.map((hash) => `--hash=sha256:${hash}`).join(' ');
  await writeFile(requirements, `${pin.name}==${pin.version} ${hashes}\n`);
  const form = pin.form === 'wheel' ? '--only-binary' : '--no-binary';
  const download = [
    'download',
    '--quiet',
    '--no-deps',
    form,
    pin.name,
    '-r',
    requirements,
    '--dest',
    destination,
  ];
  try {
    await promisify(execFile)('python3', ['-m', 'pip', ...download], { signal });
  } catch (error) {
    signal?.throwIfAborted();
    const lastLine = messageOf(error).trim().split('\n').at(-1);
    throw new UserError(
      `pip could not fetch ${pin.name} ${pin.version} (${lastLine}). ` +
        'Check that "python3 -m pip" works, and that it can reach your package index.',
    );
  }
  return join(destination, (await readdir(destination))[0]);
}
