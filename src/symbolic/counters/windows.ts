// The values of one level that the rules cover. A window doubles when a value lies just outside it, and a value far from all gets its own.
import { MAX_COUNT } from "../../lts/counters.js";

/** A window grows across a gap of so many strides, however small it is. */
const NEAR = 256;

type Window = readonly [low: number, high: number];

/** Every value, and so each end of a window, lies a multiple of `stride` from the initial one. */
export class Windows {
  /** In rising order. No two touch. */
  all: readonly Window[];
  private readonly least: number;
  private readonly greatest: number;

  constructor(
    initial: number,
    readonly stride: number,
  ) {
    this.least = initial % stride;
    this.greatest = MAX_COUNT - ((MAX_COUNT - initial) % stride);
    // Most counters that have more than one value have two.
    this.all = [initial >= stride ? [initial - stride, initial] : [initial, Math.min(this.greatest, initial + stride)]];
  }

  /** The index of the first window that does not end below the value. */
  private indexOf(value: number): number {
    const { all } = this;
    let from = 0;
    for (let to = all.length; from < to; ) {
      const middle = (from + to) >> 1;
      if (all[middle][1] < value) from = middle + 1;
      else to = middle;
    }
    return from;
  }

  /** Whether it covers every value from the first to the last. */
  covers(first: number, last: number): boolean {
    const index = this.indexOf(last);
    return index < this.all.length && this.all[index][0] <= first;
  }

  /** Returns whether the value was not yet covered. */
  add(value: number): boolean {
    if (this.covers(value, value)) return false;
    const { all, stride } = this;
    const index = this.indexOf(value);
    const [below, above] = [all[index - 1], all[index]];
    const reach = ([low, high]: Window): number => Math.max(high - low, NEAR * stride);
    let [low, high] = [value, value];
    if (below && value - below[1] <= reach(below))
      [low, high] = [below[0], Math.max(value, Math.min(this.greatest, 2 * below[1] - below[0]))];
    else if (above && above[0] - value <= reach(above))
      [low, high] = [Math.min(value, Math.max(this.least, 2 * above[0] - above[1])), above[1]];
    const [from, after] = [this.indexOf(low - stride), all.findIndex(([own]) => own > high + stride)];
    const to = after < 0 ? all.length : after;
    this.all = all.toSpliced(
      from,
      to - from,
      from < to ? [Math.min(low, all[from][0]), Math.max(high, all[to - 1][1])] : [low, high],
    );
    return true;
  }

  /** Covers the values within so many strides of one of them. */
  addAround(value: number, strides: number): void {
    this.add(Math.min(this.greatest, value + strides * this.stride));
    this.add(Math.max(this.least, value - strides * this.stride));
  }
}
