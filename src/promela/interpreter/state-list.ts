import type { Budget } from "../../budget/budget.js";
import { copyWords } from "../../lts/vectors.js";
import type { State } from "./stepper.js";

const CHUNK_WORDS = 2 ** 16;

export interface Sequence<Item> {
  readonly length: number;
  at(index: number): Item;
}

/** The items from `from` up to `to`, without a copy. */
export function partOf<Item>(sequence: Sequence<Item>, from: number, to: number = sequence.length): Sequence<Item> {
  return { length: to - from, at: (index) => sequence.at(from + index) };
}

/** The states of a run, which may have millions. An array object for each would take more memory than its words. */
export class StateList implements Sequence<State> {
  private readonly chunks: Int32Array[] = [];
  /** Where each state's length is, with its words after it: the chunk's number times `CHUNK_WORDS`, plus an offset. */
  private readonly places: number[] = [];
  private used = CHUNK_WORDS;

  constructor(private readonly budget: Budget) {}

  get length(): number {
    return this.places.length;
  }

  push(state: State): void {
    const words = 1 + state.length;
    if (this.used + words > CHUNK_WORDS) {
      this.chunks.push(this.budget.allocate(0, () => new Int32Array(Math.max(CHUNK_WORDS, words))));
      this.used = 0;
    }
    const last = this.chunks.length - 1;
    this.chunks[last][this.used] = state.length;
    copyWords(state, 0, this.chunks[last], this.used + 1, state.length);
    this.places.push(last * CHUNK_WORDS + this.used);
    this.used += words;
  }

  at(index: number): State {
    const chunk = this.chunks[Math.floor(this.places[index] / CHUNK_WORDS)];
    const offset = this.places[index] % CHUNK_WORDS;
    return chunk.subarray(offset + 1, offset + 1 + chunk[offset]);
  }
}
