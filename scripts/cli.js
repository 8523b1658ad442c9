// The command line in a checkout: brings the bundle up to date, then becomes the installed command.
import { ensureBuilt } from './ensure-built.js';

await ensureBuilt(process.argv.includes('serve') ? ['node', 'renderer'] : ['node']);
// npm runs a script in the package's folder, but paths on the command line are the caller's.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../bin/primordia.js');
