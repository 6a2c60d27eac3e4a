// Trace reconstruction. An exact store keeps no parents, only the range of sources behind each batch of new states.
// A parent is found by expanding those again.
import type { Budget } from "../budget/budget.js";
import { LongList } from "../budget/long-list.js";
import type { Work } from "../budget/work.js";
import { sameWords } from "../lts/vectors.js";
import type { Expander } from "./expander.js";

const ORIGIN_WORDS = 4;
const SLICE = 2 ** 16;
/** Room is only taken ahead of need while that costs at most this share of what is left. */
const AHEAD_SHARE = 1 / 32;

function parentAmong(expander: Expander, state: number, from: number, to: number): number {
  const { set, nextState } = expander;
  const { stateWords, successorWords } = set.shared;
  const child = new Int32Array(set.readWords);
  set.read(state, 1, child, 0);
  for (let first = from; first < to; ) {
    const offered = Math.min(nextState.maxSources, to - first);
    expander.read(0, first, offered);
    expander.generate(offered);
    for (let source = 0, successor = 0; source < expander.count; source++) {
      for (; successor < expander.ends[source]; successor++)
        if (sameWords(nextState.successors, successor * successorWords, child, 0, stateWords)) return first + source;
    }
    // What the slow path has expanded has a range to itself, so such a source is not the one.
    first += Math.max(1, expander.count);
  }
  throw new Error("a stored state has no parent");
}

export class Origins {
  /** For each batch, the range of its new states and the range of its sources. A parent's batch comes before its child's. */
  private batches = new Int32Array(64);
  private length = 0;
  private closedAt?: number;

  constructor(private readonly budget: Budget) {}

  get memoryBytes(): number {
    return 4 * this.length;
  }

  add(from: number, to: number, firstSource: number, endSource: number): void {
    if (this.length === this.batches.length) this.batches = this.budget.withRoom(this.batches, this.length + ORIGIN_WORDS);
    const { batches } = this;
    batches[this.length++] = from;
    batches[this.length++] = to;
    batches[this.length++] = firstSource;
    batches[this.length++] = endSource;
  }

  /** Takes room for as many batches again. Call it before a table grows, which may take all memory that is left. */
  growAhead(): void {
    const { budget, batches, length } = this;
    if (2 * length > batches.length && 2 * batches.byteLength < AHEAD_SHARE * budget.availableBytes)
      this.batches = budget.withRoom(batches, 2 * length);
  }

  /** Makes `ranges` leave out the states that are added from now on. */
  closeRanges(): void {
    this.closedAt = this.length;
  }

  /** The states in the order in which they were found. */
  *ranges(): Generator<readonly [from: number, to: number]> {
    let [from, to] = [0, 0];
    for (let at = 0; at < (this.closedAt ?? this.length); at += ORIGIN_WORDS) {
      if (this.batches[at] !== to) {
        yield [from, to];
        from = this.batches[at];
      }
      to = this.batches[at + 1];
    }
    yield [from, to];
  }

  *stemOf(last: number, initialStates: number, expander: Expander): Work<number[]> {
    const { batches } = this;
    const stem = new LongList<number>(this.budget);
    stem.push(last);
    let at = this.length;
    for (let state = last; state >= initialStates; stem.push(state)) {
      if (stem.length % SLICE === 0) yield;
      if (expander.set.lossy) {
        state = expander.set.parentOf(state);
        continue;
      }
      do at -= ORIGIN_WORDS;
      while (state < batches[at] || state >= batches[at + 1]);
      const [from, to] = [batches[at + 2], batches[at + 3]];
      state = to - from === 1 ? from : parentAmong(expander, state, from, to);
      if (to - from > 1) yield;
    }
    return stem.toArray().reverse();
  }
}
