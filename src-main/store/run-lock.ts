// The process that works on a run holds an exclusive lock on an empty SQLite file. The system frees it if the process dies.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';

/** Long enough to outlast another process's look at the lock, in ms. */
const PATIENCE = 200;

export interface RunLock {
  release(): void;
}

export class RunLocks {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Undefined if the run is taken, by this process or another. */
  acquire(run: number): RunLock | undefined {
    mkdirSync(this.#folder, { recursive: true });
    return this.#attempt(run, 'BEGIN EXCLUSIVE', PATIENCE);
  }

  isHeld(run: number): boolean {
    if (!existsSync(this.#pathOf(run))) return false;
    const look = this.#attempt(run, 'PRAGMA schema_version', 0);
    look?.release();
    return !look;
  }

  /** For a deleted run, whose number is never used again. */
  forget(run: number): void {
    rmSync(this.#pathOf(run), { force: true });
  }

  #pathOf(run: number): string {
    return join(this.#folder, `${run}.lock`);
  }

  #attempt(run: number, statement: string, timeout: number): RunLock | undefined {
    const file = new Database(this.#pathOf(run), { timeout });
    try {
      file.exec(statement);
      return { release: () => file.close() };
    } catch (error) {
      file.close();
      if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return undefined;
      throw error;
    }
  }
}
