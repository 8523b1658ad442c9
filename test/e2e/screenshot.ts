// PRIMORDIA_HOME=WORKSPACE node test/e2e/screenshot.ts RUN retakes docs/images/run.png. Needs a large display.
import { join } from 'node:path';
import { ensureBuilt } from '../../scripts/ensure-built.js';
import { launch, root } from './driver.ts';

await ensureBuilt(['node', 'preload', 'renderer']);
const { app, page } = await launch(process.env.PRIMORDIA_HOME);
await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1680, 1040));
await page.getByLabel('Theme').selectOption('light');
await page.evaluate((run) => (location.hash = `/runs/${run}`), process.argv[2]);
await page.locator('figure canvas').nth(5).waitFor();
await page.screenshot({ path: join(root, 'docs/images/run.png') });
await app.close();
