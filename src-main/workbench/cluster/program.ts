// A copy of this installation that runs on a node with nothing installed.
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { nativeFolder, programFolder } from '../../foundation/installation.ts';
import { PARTS } from './bundle.ts';
import type { JobScript } from './slurm.ts';

const NODE_CHECK = `node -e 'process.exit(Number(parseInt(process.versions.node) < 22))' ||
  { echo 'Primordia needs Node 22 or later here. Load it before sbatch, or in this script.' >&2; exit 1; }`;

/** Follows links. Unlike `cpSync`, it can read from the desktop app's archive. */
export function copyTree(source: string, target: string): void {
  if (statSync(source).isDirectory()) {
    for (const name of readdirSync(source)) copyTree(join(source, name), join(target, name));
    return;
  }
  mkdirSync(dirname(target), { recursive: true });
  copyFileSync(source, target, constants.COPYFILE_FICLONE);
}

/** With the optional packages that hold their addons for this processor. */
function copyPackages(names: string[], user: string, target: string): void {
  const { resolve } = createRequire(join(user, 'package.json'));
  for (const name of names) {
    const folder = resolve
      .paths(name)
      ?.map((modules) => join(modules, name))
      .find(existsSync);
    if (!folder) continue;
    copyTree(folder, join(target, name));
    const { optionalDependencies = {} } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    copyPackages(Object.keys(optionalDependencies), folder, target);
  }
}

export function copyProgram(bundle: string): Pick<JobScript, 'checks' | 'command'> {
  const target = join(bundle, PARTS.program);
  copyTree(programFolder, join(target, 'dist', 'node'));
  writeFileSync(join(target, 'package.json'), '{ "type": "module" }\n');
  copyPackages(Object.keys(manifest.dependencies), programFolder, join(target, 'node_modules'));
  for (const part of ['class', 'openblas'])
    copyTree(join(nativeFolder, part), join(target, 'native', 'build', part));
  const entry = `${PARTS.program}/dist/node/cli.js`;
  // Electron loads a desktop's libraries even when it runs as Node, and a cluster's nodes have none.
  if (process.versions.electron) return { checks: [NODE_CHECK], command: ['node', entry] };
  copyTree(process.execPath, join(target, 'node'));
  return { checks: [], command: [`${PARTS.program}/node`, entry] };
}
