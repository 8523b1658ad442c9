// A build for release: nothing is left of earlier ones.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuilt, root } from './ensure-built.js';

rmSync(join(root, 'dist'), { recursive: true, force: true });
await ensureBuilt(['node', 'preload', 'renderer']);
