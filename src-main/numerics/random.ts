import { createHash } from 'node:crypto';

const STATE_WORDS = 4;
const rotateLeft = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

/** xoshiro128** (Blackman & Vigna, arXiv:1805.01407). Its whole state is four words, so a stream can be stored. */
export class Random {
  readonly #state: Int32Array;

  constructor(state: Int32Array) {
    this.#state = state.slice();
  }

  /** The stream that the labels name, such as a seed and a chain's number. Different labels give unrelated streams. */
  static stream(...labels: (number | string)[]): Random {
    const hash = createHash('sha256').update(JSON.stringify(labels)).digest();
    return new Random(Int32Array.from({ length: STATE_WORDS }, (_, word) => hash.readInt32LE(4 * word)));
  }

  get state(): Int32Array {
    return this.#state.slice();
  }

  /** Between 0 and 1, and never either. */
  uniform(): number {
    const state = this.#state;
    const word = Math.imul(rotateLeft(Math.imul(state[1], 5), 7), 9);
    const shifted = state[1] << 9;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotateLeft(state[3], 11);
    return ((word >>> 0) + 0.5) / 2 ** 32;
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.uniform();
  }

  /** A whole number from 0 to count - 1. */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  /** Standard normal, by Box and Muller. The second value is dropped, or it would be part of the state. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** In place, by Fisher and Yates. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }
}
