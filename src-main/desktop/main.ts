import { resolve } from 'node:path';
import { app, BrowserWindow, dialog, protocol } from 'electron';
import { messageOf } from '../foundation/errors.ts';
import type { Workbench } from '../workbench/api.ts';
import { openWorkbench } from '../workbench/workbench.ts';
import { openWindow, SCHEME } from './window.ts';

/** Quitting waits until the runs are paused and stored. */
function closeBeforeQuitting(workbench: Workbench): void {
  app.once('will-quit', (event) => {
    event.preventDefault();
    void workbench.close().finally(() => app.exit());
  });
}

async function start(): Promise<void> {
  const workbench = openWorkbench({ yielding: true });
  closeBeforeQuitting(workbench);
  await app.whenReady();
  await openWindow(workbench);
}

// One window for each workspace: Electron's lock lives in this folder.
if (process.env.PRIMORDIA_HOME) app.setPath('userData', resolve(process.env.PRIMORDIA_HOME, 'window'));
protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
app.on('second-instance', () => BrowserWindow.getAllWindows()[0]?.show());
app.on('window-all-closed', () => app.quit());

if (app.requestSingleInstanceLock()) {
  start().catch(async (error: unknown) => {
    console.error(messageOf(error));
    await app.whenReady();
    dialog.showErrorBox('Primordia cannot start', messageOf(error));
    app.quit();
  });
} else {
  console.error('Primordia is already open on this workspace.');
  app.quit();
}
