import { extname, join } from 'node:path';
import { Piscina } from 'piscina';
import { messageOf, UserError } from '../foundation/errors.ts';
import type { Progress } from '../foundation/progress.ts';
import type { TaskInput, TaskMessage, TaskName, TaskOutput, TaskReply } from './worker.ts';

/** A flag that a worker can see in the middle of a computation. */
export class StopFlag {
  readonly cell = new Int32Array(new SharedArrayBuffer(4));

  get raised(): boolean {
    return Atomics.load(this.cell, 0) === 1;
  }

  raise(): void {
    Atomics.store(this.cell, 0, 1);
  }
}

export interface TaskControls {
  stop?: StopFlag;
  onProgress?: (progress: Progress) => void;
}

export interface PoolOptions {
  /** Above 1, a thread that waits for CLASS or a download answers other requests meanwhile. */
  concurrentTasksPerWorker?: number;
  /** How far the threads' priority is lowered. */
  niceIncrement?: number;
}

/** Beside this file, as source or as a bundle. */
const WORKER_PATH = join(import.meta.dirname, `worker${extname(import.meta.filename)}`);

/** Threads that start when first needed, and keep what they have loaded. */
export class Pool {
  readonly size: number;
  readonly #home: string;
  readonly #options: PoolOptions;
  readonly #watchers = new Map<number, TaskControls>();
  readonly #pending = new Set<Promise<unknown>>();
  #threads?: Piscina<TaskMessage, TaskReply>;
  #lastTask = 0;
  #closed = false;

  constructor(home: string, size: number, options: PoolOptions = {}) {
    this.#home = home;
    this.size = size;
    this.#options = options;
  }

  async run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    { stop = new StopFlag(), onProgress }: TaskControls = {},
  ): Promise<TaskOutput<Name>> {
    this.#requireOpen();
    const task = ++this.#lastTask;
    this.#watchers.set(task, { stop, onProgress });
    const threads = this.#started();
    const pending = threads.run({ task, name, input, home: this.#home, stop: stop.cell });
    this.#pending.add(pending);
    const reply = await pending
      .catch((cause: unknown) => {
        this.#abandon(threads);
        throw new UserError(`A worker crashed (${messageOf(cause)}). If memory ran out, use fewer workers.`, {
          cause,
        });
      })
      .finally(() => {
        this.#watchers.delete(task);
        this.#pending.delete(pending);
      });
    // The caller must not go on to use a store that is closing.
    this.#requireOpen();
    if ('output' in reply) return reply.output as TaskOutput<Name>;
    throw reply.curable ? new UserError(reply.error.message) : reply.error;
  }

  /** Asks every task to stop, so that none leaves a CLASS process or half a download behind. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const { stop } of this.#watchers.values()) stop?.raise();
    await Promise.allSettled(this.#pending);
    await this.#threads?.destroy();
  }

  /** Piscina does not replace a dead thread for the tasks in its queue, which would wait for ever. This fails them. */
  #abandon(threads: Piscina<TaskMessage, TaskReply>): void {
    if (threads !== this.#threads) return;
    this.#threads = undefined;
    // Afterwards, so that the crash is the first failure to be reported.
    setImmediate(() => void threads.destroy());
  }

  #requireOpen(): void {
    if (this.#closed) throw new UserError('Stopped.');
  }

  #started(): Piscina<TaskMessage, TaskReply> {
    if (this.#threads) return this.#threads;
    // OpenBLAS reads this as it loads, and only the main thread can set it. The pool is the parallelism.
    process.env.OPENBLAS_NUM_THREADS = '1';
    this.#threads = new Piscina({
      filename: WORKER_PATH,
      minThreads: 0,
      maxThreads: this.size,
      ...this.#options,
      idleTimeout: Infinity,
      atomics: 'disabled',
    });
    this.#threads.on('message', ({ task, progress }: { task: number; progress: Progress }) =>
      this.#watchers.get(task)?.onProgress?.(progress),
    );
    // A thread that dies while idle harms no task, and is replaced.
    this.#threads.on('error', () => undefined);
    return this.#threads;
  }
}
