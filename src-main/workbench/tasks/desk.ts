// What a task has to hand in its thread.
import { digestOf } from '../../foundation/packed-file.ts';
import type { Supervision } from '../../foundation/progress.ts';

export interface Desk extends Supervision {
  /** The workspace's folder. */
  home: string;
  /** Throws if the task was asked to stop. A loop that never yields calls it, since the signal cannot fire there. */
  checkpoint(): void;
}

/** Keeps the last few costly things that a thread has made, by what they were made from. A failure is not kept. */
export function recentlyMade<Value>(
  capacity: number,
): (inputs: unknown, make: () => Promise<Value>) => Promise<Value> {
  const kept = new Map<string, Promise<Value>>();
  return (inputs, make) => {
    const key = digestOf(inputs);
    const value = kept.get(key) ?? make();
    kept.delete(key);
    kept.set(key, value);
    if (kept.size > capacity) kept.delete(kept.keys().next().value as string);
    value.catch(() => kept.delete(key));
    return value;
  };
}
