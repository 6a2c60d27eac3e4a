import { choicesOf } from "../interpreter/interpreter.js";

/** A longer trail could not be read back in ordinary memory, and an endless run must not grow for ever. */
export const MAX_TRAIL_STEPS = 5_000_000;

/** Up to this many steps, a loop copies faster than `set` with a new view. */
const FEW = 16;

/** The moves of a run, two words each. Past `MAX_TRAIL_STEPS` it only counts them. */
export class StepLog {
  length = 0;
  private words = new Int32Array(1024);

  /** `moves` has the mover and the partner of each step. */
  addAll(moves: Int32Array, count: number): void {
    const at = 2 * this.length;
    this.length += count;
    if (this.length > MAX_TRAIL_STEPS) return;
    if (2 * this.length > this.words.length) {
      const longer = new Int32Array(Math.min(16 * this.length, 2 * MAX_TRAIL_STEPS));
      longer.set(this.words.subarray(0, at));
      this.words = longer;
    }
    if (count > FEW) this.words.set(moves.subarray(0, 2 * count), at);
    else for (let word = 0; word < 2 * count; word++) this.words[at + word] = moves[word];
  }

  /** The steps as a trail names them, or nothing past `MAX_TRAIL_STEPS`. */
  steps(): number[][] | undefined {
    if (this.length > MAX_TRAIL_STEPS) return undefined;
    return Array.from({ length: this.length }, (_, index) => choicesOf(this.words[2 * index], this.words[2 * index + 1]));
  }
}
