import { ensureNative } from '../native/setup.ts';
import { messageOf } from '../src-main/foundation/errors.ts';

await ensureNative().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exit(1);
});
