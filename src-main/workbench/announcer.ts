import type { WorkbenchEvent } from './api.ts';

const QUIET_MILLISECONDS = 250;

/** Passes events on, folding each burst of changes to the runs into one. */
export class Announcer {
  readonly #listeners = new Set<(event: WorkbenchEvent) => void>();
  #timer?: NodeJS.Timeout;

  subscribe(listener: (event: WorkbenchEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  announce(event: WorkbenchEvent): void {
    const tell = (): void => this.#listeners.forEach((listener) => listener(event));
    if (event.type !== 'runs') return tell();
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      tell();
    }, QUIET_MILLISECONDS);
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#listeners.clear();
  }
}
