// The edges among the states that can lie on a cycle.
import type { Budget } from "../budget/budget.js";
import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import { Region } from "../lts/next-state.js";
import { type Arena, SharedArray } from "../store/arena.js";
import { MAX_STATES } from "../store/state-table.js";

const CHUNK_WORDS = 2 ** 13;
/** The pool grows by this share of its size. */
const GROWTH = 1 / 4;
/** The first words of the pool are the entry of a state that has none: no edges, not accepting. */
export const ENTRY_HEADER = 2;

/** The successors of some states. It is only valid until the next expansion. */
export interface Expansion {
  /** How many states were expanded. */
  readonly count: number;
  /** For each of them, where its successors end in `targets`. */
  readonly ends: Int32Array;
  readonly targets: Int32Array;
  /** With fairness, the label of each edge. */
  readonly labels: Int32Array;
  /** If cycles count, the `Region` of each target. */
  readonly regions: Uint8Array;
}

/** Joins the pieces of one state's expansion. */
export class EdgeList implements Expansion {
  readonly count = 1;
  readonly ends = new Int32Array(1);
  targets: Int32Array = new Int32Array(0);
  labels: Int32Array = new Int32Array(0);
  regions: Uint8Array = new Uint8Array(0);
  /** How many edges the pieces had, whether they were appended or not. */
  total = 0;

  constructor(private readonly budget: Budget) {}

  append(piece: Expansion, count: number): void {
    const [before] = this.ends;
    const extended = <Values extends Int32Array | Uint8Array>(values: Values, more: Values): Values => {
      const longer = this.budget.withRoom(values, before + count);
      longer.set(more.subarray(0, count), before);
      return longer;
    };
    this.targets = extended(this.targets, piece.targets);
    this.labels = extended(this.labels, piece.labels);
    this.regions = extended(this.regions, piece.regions);
    this.ends[0] += count;
  }

  /** Gives its memory back to the budget, as its user soon drops it. */
  close(): void {
    for (const values of [this.targets, this.labels, this.regions]) this.budget.releaseArray(values);
  }
}

/** Plain data that threads share. */
export interface Edges {
  /** For each state, where its entry starts in `pool`, or 0. */
  readonly starts: Int32Array;
  /** An entry is the index of its end, whether the state accepts, then its targets, each followed by a label if there are any. */
  readonly pool: Int32Array;
  /** For each state, a bit for each fairness counter with which it is known to lead to no accepting cycle. */
  readonly safe: Uint8Array;
  /** How much of the pool has been handed out, and then how much a thread has last asked for in vain. */
  readonly top: Int32Array;
  /** The words that each edge takes. */
  readonly stride: number;
}

/** Only the main thread has one. It changes nothing while other threads work. */
export class EdgeTable implements Edges {
  readonly top = new Int32Array(new SharedArrayBuffer(8)).fill(ENTRY_HEADER);
  readonly stride: number;
  private readonly arrays: { starts: SharedArray<Int32Array>; pool: SharedArray<Int32Array>; safe: SharedArray<Uint8Array> };

  constructor(hasLabels: boolean, arena: (name: string) => Arena) {
    this.stride = hasLabels ? 2 : 1;
    this.arrays = {
      starts: new SharedArray(new Int32Array(0), () => arena("starts")),
      pool: new SharedArray(Int32Array.of(ENTRY_HEADER, 0), () => arena("pool")),
      safe: new SharedArray(new Uint8Array(0), () => arena("safe")),
    };
  }

  get starts(): Int32Array {
    return this.arrays.starts.values;
  }

  get pool(): Int32Array {
    return this.arrays.pool.values;
  }

  get safe(): Uint8Array {
    return this.arrays.safe.values;
  }

  /** On average, among this many. The pool's first chunk would weigh too much among fewer than it has words. */
  bytesPerState(states: number): number {
    return this.starts.BYTES_PER_ELEMENT + this.safe.BYTES_PER_ELEMENT + (4 * this.top[0]) / Math.max(states, CHUNK_WORDS);
  }

  /** Makes room for entries of the states below this number, and for the entry that did not fit. */
  *grow(states: number, spareBytes: number): Work {
    const { starts, pool, safe } = this.arrays;
    yield* starts.grow(states);
    yield* safe.grow(states);
    const needed = this.top[0] + Math.max(CHUNK_WORDS, this.top[1]);
    if (needed <= this.pool.length) return;
    if (needed > MAX_STATES) throw new LimitReached(LIMITS.memory);
    // Growing interrupts the threads, so a small pool grows fast.
    const more = Math.min(spareBytes / 16, Math.max(GROWTH * needed, Math.min(3 * needed, 2 ** 24)));
    yield* pool.grow(Math.min(MAX_STATES, needed + Math.floor(more)));
  }
}

/** Writes entries for one thread. */
export class EdgeWriter {
  private next = 0;
  private limit = 0;

  /** `leave` hears of each edge to a state that lies on no cycle. */
  constructor(
    readonly edges: Edges,
    private readonly leave?: (state: number) => void,
  ) {}

  private takeChunk(words: number): boolean {
    const { top, pool } = this.edges;
    for (;;) {
      const start = Atomics.load(top, 0);
      const end = start + Math.max(words, CHUNK_WORDS);
      if (end > pool.length) {
        top[1] = words;
        return false;
      }
      if (Atomics.compareExchange(top, 0, start, end) !== start) continue;
      [this.next, this.limit] = [start, end];
      return true;
    }
  }

  /** Records the edges of the expansion's source with this index. Returns false if the pool must grow first. */
  record(state: number, region: number, { ends, targets, labels, regions }: Expansion, source: number): boolean {
    const { pool, starts, stride } = this.edges;
    const from = source === 0 ? 0 : ends[source - 1];
    const to = ends[source];
    const words = ENTRY_HEADER + stride * (to - from);
    if (this.next + words > this.limit && !this.takeChunk(words)) return false;
    const start = this.next;
    let top = start + ENTRY_HEADER;
    for (let index = from; index < to; index++) {
      if (regions[index] === Region.outside) {
        this.leave?.(targets[index]);
        continue;
      }
      pool[top] = targets[index];
      if (stride === 2) pool[top + 1] = labels[index];
      top += stride;
    }
    pool[start] = top;
    pool[start + 1] = Number(region === Region.accepting);
    starts[state] = start;
    this.next = top;
    return true;
  }
}
