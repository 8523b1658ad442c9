// A lock on an empty SQLite file. It holds between threads and between processes, and the system frees it if its holder dies.
import { existsSync, mkdirSync, statSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';

export interface Lock {
  release(): void;
}

function attempt(path: string, statement: string, timeout: number): Lock | undefined {
  // Nothing is ever stored in it, so any content is damage, which SQLite would refuse.
  if (statSync(path, { throwIfNoEntry: false })?.size) truncateSync(path);
  const file = new Database(path, { timeout });
  try {
    file.exec(statement);
    return { release: () => file.close() };
  } catch (error) {
    file.close();
    if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

/** Undefined if it is still taken after `patience` ms. */
export function tryToLock(path: string, patience: number): Lock | undefined {
  mkdirSync(dirname(path), { recursive: true });
  return attempt(path, 'BEGIN EXCLUSIVE', patience);
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const look = attempt(path, 'PRAGMA schema_version', 0);
  look?.release();
  return !look;
}
