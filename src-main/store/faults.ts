// What to tell the user when the workspace's database or files fail.
import { dirname } from 'node:path';
import { UserError } from '../foundation/errors.ts';

/** By the codes of SQLite, and of the system. `file` is the one that failed, if that is known. */
const CURES: [code: RegExp, explain: (database: string, file?: string) => string][] = [
  [
    /^(SQLITE_(FULL|IOERR_(WRITE|SHMSIZE))|ENOSPC|EDQUOT|EFBIG)/,
    (database) =>
      `The disk that holds ${dirname(database)} is full. Free some space; nothing stored is lost.`,
  ],
  [
    /^(SQLITE_(READONLY|CANTOPEN|PERM)|EACCES|EROFS|EPERM|ENOTDIR|EISDIR|EEXIST)/,
    (database, file = dirname(database)) =>
      `Cannot use ${file}. Make the workspace and all in it writable, or set PRIMORDIA_HOME to a folder that is.`,
  ],
  [
    /^SQLITE_(CORRUPT|NOTADB)/,
    (database) =>
      `${database} is damaged, and was left as it is. Restore it from a backup, or move it aside to start afresh.`,
  ],
  [/^SQLITE_(BUSY|LOCKED)/, (database) => `Another program is holding ${database}. Close it, and try again.`],
  [
    /^(SQLITE_(IOERR|PROTOCOL)|EIO$)/,
    (database) =>
      `The disk that holds ${dirname(database)} failed. Check it, or set PRIMORDIA_HOME to a folder on a local disk.`,
  ],
];

/** Turns a failure of the workspace whose database this is into one that says what to do. Any other passes through. */
export function explainedStoreError(error: unknown, database: string): unknown {
  const { code = '', path } = error as NodeJS.ErrnoException;
  const cure = CURES.find(([pattern]) => pattern.test(code));
  return cure ? new UserError(cure[1](database, path), { cause: error }) : error;
}
