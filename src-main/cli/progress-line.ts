import { SingleBar } from 'cli-progress';
import type { Progress } from '../foundation/progress.ts';
import { printable } from './text.ts';

const BAR = {
  stream: process.stderr,
  format: '{bar} {percentage}%  {stage}',
  barsize: 24,
  barCompleteChar: '█',
  barIncompleteChar: '░',
  clearOnComplete: true,
  linewrap: true,
};

/** A bar on a terminal. In a log, one line for each stage. */
export class ProgressLine {
  readonly #bar = new SingleBar(BAR);
  #stage?: string;

  /** With nothing, it clears the bar. */
  show(progress?: Progress): void {
    if (!progress) return this.#bar.stop();
    const stage = printable(progress.stage);
    if (!process.stderr.isTTY && stage !== this.#stage) console.error(`${stage}...`);
    this.#stage = stage;
    if (!this.#bar.isActive) this.#bar.start(1, 0, { stage });
    this.#bar.update(progress.fraction ?? 0, { stage });
  }

  note(message: string): void {
    this.show();
    console.error(message);
  }
}
