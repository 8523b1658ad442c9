// Opens the window from a checkout, or serves it to a browser where no window can open.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ensureBuilt, root } from './ensure-built.js';
import './setup.ts';

/** A failure after this long is not a failure to open. */
const OPENING_MS = 5000;

/** Returns when the window has closed, or with the reason that it could not open. */
async function runElectron(): Promise<string | undefined> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    return 'There is no display';
  }
  try {
    // Under Node, the package gives the path of its runtime, which it downloads on first use.
    const runtime = (await import('electron')).default as unknown as string;
    // Chromium's sandbox refuses to run as root.
    const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    const began = performance.now();
    const electron = spawn(runtime, [root, ...flags, ...process.argv.slice(2)], { stdio: 'inherit' });
    const stop = (): boolean => electron.kill();
    process.on('SIGINT', stop).on('SIGTERM', stop);
    const [code] = await once(electron, 'exit').finally(() =>
      process.off('SIGINT', stop).off('SIGTERM', stop),
    );
    if (code !== 0 && !electron.killed && performance.now() - began < OPENING_MS) {
      return 'Electron could not open a window (see docs/install.md)';
    }
    process.exitCode = code ?? 1;
  } catch {
    return 'There is no Electron runtime';
  }
}

await ensureBuilt(['node', 'preload', 'renderer']);
const obstacle = await runElectron();
if (obstacle) {
  console.error(`${obstacle}, so Primordia will run in your browser instead.`);
  process.argv.splice(2, 0, 'serve');
  await import('./cli.js');
}
