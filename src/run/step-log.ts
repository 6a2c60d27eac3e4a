import { choicesOf } from "./interpreter.js";

/** A longer trail could not be read back in ordinary memory, and an endless run must not grow for ever. */
export const MAX_TRAIL_STEPS = 5_000_000;

/** The moves of a run, two words each. Past `MAX_TRAIL_STEPS` it only counts them. */
export class StepLog {
  length = 0;
  private words = new Int32Array(1024);

  add(mover: number, partner: number): void {
    const at = 2 * this.length++;
    if (at >= 2 * MAX_TRAIL_STEPS) return;
    if (at === this.words.length) {
      const longer = new Int32Array(Math.min(8 * at, 2 * MAX_TRAIL_STEPS));
      longer.set(this.words);
      this.words = longer;
    }
    this.words[at] = mover;
    this.words[at + 1] = partner;
  }

  /** As a trail names them, unless they are too many. */
  steps(): number[][] | undefined {
    if (this.length > MAX_TRAIL_STEPS) return undefined;
    return Array.from({ length: this.length }, (_, index) => choicesOf(this.words[2 * index], this.words[2 * index + 1]));
  }
}
