import { type Expansion, LimitReached, Region } from "../store/graph.js";
import { asMuchAs, MAX_STATES } from "../store/space.js";

const CHUNK_WORDS = 2 ** 14;
const TOP = 0;
/** The states that have an entry are below this. */
const HIGHEST = 16;
/** The first words of the pool are the entry of a state that has none: no edges, not accepting. */
export const ENTRY_HEADER = 2;

/** The edges among the states that can lie on a cycle. Threads share it, and it is address space until it is touched. */
export interface EdgeTable {
  /** For each state, where its entry starts in `pool`, or 0. */
  readonly starts: Int32Array;
  /** An entry is the index of its end, whether the state accepts, then its targets, each followed by a label if there are any. */
  readonly pool: Int32Array;
  /** For each state, a bit for each fairness counter with which it is known to lead to no accepting cycle. */
  readonly safe: Uint8Array;
  readonly counters: Int32Array;
}

export function newEdgeTable(memoryBytes: number): EdgeTable {
  return asMuchAs(memoryBytes, (bytes) => {
    const words = Math.min(MAX_STATES, Math.floor(bytes / 4));
    const states = Math.min(MAX_STATES, Math.floor(bytes / 8));
    return {
      starts: new Int32Array(new SharedArrayBuffer(4 * states)),
      pool: new Int32Array(new SharedArrayBuffer(4 * words)),
      safe: new Uint8Array(new SharedArrayBuffer(states)),
      counters: new Int32Array(new SharedArrayBuffer(128)),
    };
  });
}

export function emptied(table: EdgeTable): EdgeTable {
  table.starts.fill(0, 0, table.counters[HIGHEST]);
  table.pool[0] = ENTRY_HEADER;
  table.counters[TOP] = ENTRY_HEADER;
  table.counters[HIGHEST] = 0;
  return table;
}

export function edgeBytes({ counters }: EdgeTable): number {
  return 4 * (counters[TOP] + counters[HIGHEST]);
}

/** Joins the parts of one state's expansion, copying them as they come. */
export function joined(first: Expansion | undefined, next: Expansion): Expansion {
  const count = next.ends[0];
  const before = first?.ends[0] ?? 0;
  const join = <T extends Int32Array | Uint8Array>(whole: T, start: T | undefined, part: T): T => {
    whole.set(start ?? []);
    whole.set(part.subarray(0, count), before);
    return whole;
  };
  return {
    ...next,
    ends: Int32Array.of(before + count),
    targets: join(new Int32Array(before + count), first?.targets, next.targets),
    labels: join(new Int32Array(before + count), first?.labels, next.labels),
    regions: join(new Uint8Array(before + count), first?.regions, next.regions),
  };
}

/** One thread's pen. */
export class EdgeWriter {
  /** The words that each edge takes. */
  readonly stride: number;
  private next = 0;
  private limit = 0;
  private highest = 0;

  /** `leave` hears of each edge to a state that lies on no cycle. */
  constructor(
    readonly table: EdgeTable,
    fair: boolean,
    private readonly leave?: (state: number) => void,
  ) {
    this.stride = fair ? 2 : 1;
  }

  private reserve(state: number, words: number): void {
    const { counters, pool, starts } = this.table;
    if (state >= this.highest) {
      if (state >= starts.length) throw new LimitReached("out of memory");
      this.highest = Math.min(starts.length, state + CHUNK_WORDS);
      for (let seen = 0; seen < this.highest; ) {
        const found = Atomics.compareExchange(counters, HIGHEST, seen, this.highest);
        seen = found === seen ? this.highest : found;
      }
    }
    if (this.next + words <= this.limit) return;
    const taken = Math.max(words, CHUNK_WORDS);
    this.next = Atomics.add(counters, TOP, taken);
    this.limit = this.next + taken;
    if (this.next < 0 || this.limit > pool.length) throw new LimitReached("out of memory");
  }

  /** Records the edges of the expansion's source with this index. */
  record(state: number, region: number, { ends, targets, labels, regions }: Expansion, source: number): void {
    const { stride } = this;
    const { pool, starts } = this.table;
    const from = source === 0 ? 0 : ends[source - 1];
    const to = ends[source];
    if (state >= this.highest || this.next + ENTRY_HEADER + stride * (to - from) > this.limit)
      this.reserve(state, ENTRY_HEADER + stride * (to - from));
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
  }
}
