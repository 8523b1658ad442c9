import type { Command } from 'commander';
import { openWorkbench } from '../workbench/workbench.ts';
import { addFlags, type Flags, wholeNumber, WORKERS, workersIn } from './flags.ts';
import { interruption } from './session.ts';

export function addServeCommand(program: Command): void {
  addFlags(program.command('serve'), [WORKERS])
    .description('offer the app to a browser on this machine, or through an SSH tunnel')
    .option('--port <n>', 'a free one if left out', wholeNumber, 0)
    .action(async (flags: Flags & { port: number }, command: Command) => {
      const { serve } = await import('../server/serve.ts');
      const workbench = openWorkbench({ workers: workersIn(flags) });
      try {
        const { url, close } = await serve(workbench, { port: flags.port });
        console.error(
          'Open this address in a browser, and keep it to yourself: it holds the key. Ctrl-C stops.',
        );
        console.log(command.optsWithGlobals().json ? JSON.stringify({ url }) : url);
        await interruption();
        await close();
      } finally {
        await workbench.close();
      }
    });
}
