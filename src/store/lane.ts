import { BUFFER_BYTES, type Buffers, MAX_SOURCES, MAX_SUCCESSORS, SOURCE_WORDS, type SuccessorShape } from "../engine/kernel.js";
import { type Exports, instantiate } from "../engine/wasm/module.js";
import type { Expansion } from "./graph.js";
import { Labels } from "./labels.js";
import { Counter, filledRanges, type Space, Tally } from "./space.js";
import { PIECE, Scratch } from "./tables/batch-code.js";
import type { StoreKind } from "./tables/table.js";

/** The work that a table needs when it grows comes in items, so that threads can share it. */
export const Chore = { clear: 0, rebuild: 1 } as const;
export const CLEARED_WORDS = 2 ** 19;
export const REBUILT_STATES = 2 ** 14;
const REBUILD_BATCH = 512;
export const ORIGIN_WORDS = 4;
/** Below this, a loop is quicker than making a view to copy from. */
const SHORT_COPY_WORDS = 48;

/** All that a lane needs to know, in a form that can be sent to a thread. */
export interface LaneSetup {
  readonly space: Space;
  readonly kind: StoreKind;
  readonly kernel: WebAssembly.Module;
  readonly table: WebAssembly.Module;
  readonly buffers: Buffers;
  readonly shape: SuccessorShape;
  readonly cycles: boolean;
  /** In words, like the next two. */
  readonly arena: number;
  readonly recordWords: number;
  readonly scratchWords: number;
  /** How many numbers a lane takes at a time. */
  readonly chunk: number;
  readonly salt: number;
}

export function copyWords(from: Int32Array, source: number, to: Int32Array, target: number, count: number): void {
  if (count >= SHORT_COPY_WORDS) to.set(from.subarray(source, source + count), target);
  else for (let word = 0; word < count; word++) to[target + word] = from[source + word];
}

/** One thread's way into a store. Its kernel runs in a memory of its own, and batches are copied between the two. */
export class Lane {
  /** The last batch. */
  readonly expansion: Expansion & { count: number };
  /** The ranges of the states that it has added, as pairs, until they are taken. */
  readonly fresh: number[] = [];
  freshStates = 0;
  /** The kernel's memory. */
  readonly own: Int32Array;
  /** The store's memory. */
  readonly words: Int32Array;
  private readonly kernel: Exports;
  private readonly table: Exports;
  private readonly scratch: number;
  private readonly tally: Float64Array;
  private readonly counters: Uint32Array;
  private readonly piece: number;
  readonly maxSources: number;

  constructor(
    readonly setup: LaneSetup,
    private readonly index: number,
    memory: WebAssembly.Memory,
    private readonly labels: Labels = new Labels(),
  ) {
    const { space, buffers, shape, scratchWords, recordWords, cycles } = setup;
    this.own = new Int32Array(memory.buffer);
    this.words = new Int32Array(space.memory.buffer);
    this.kernel = instantiate(setup.kernel, memory);
    this.table = instantiate(setup.table, space.memory);
    this.scratch = index * scratchWords;
    this.tally = space.tallies.subarray(index * Tally.size);
    this.counters = space.counters;
    this.piece = Math.min(PIECE, Math.floor((scratchWords - Scratch.successors) / shape.words));
    this.maxSources = Math.min(MAX_SOURCES, Math.ceil(SOURCE_WORDS / recordWords));
    this.expansion = {
      count: 0,
      ends: new Int32Array(memory.buffer, buffers.ends, MAX_SOURCES),
      targets: new Int32Array(MAX_SUCCESSORS),
      labels: new Int32Array(shape.neglectedWords > 0 ? MAX_SUCCESSORS : 0),
      regions: new Uint8Array(cycles ? MAX_SUCCESSORS : 0),
      status: "complete",
    };
  }

  /** The number that its next new state will get, if it has any left. */
  get next(): number {
    return this.tally[Tally.next];
  }

  /** Of the last batch. */
  get successors(): number {
    const { count, ends } = this.expansion;
    return count === 0 ? 0 : ends[count - 1];
  }

  recordOf(state: number): number {
    return this.setup.arena + state * this.setup.recordWords;
  }

  /** Makes `count` states from `first` on the sources from `position` on. */
  fetch(position: number, first: number, count: number): void {
    const { buffers, recordWords } = this.setup;
    copyWords(this.words, this.recordOf(first), this.own, (buffers.sources >> 2) + position * recordWords, count * recordWords);
  }

  /** Gives how many of the sources it expanded. None means that the first is a case for the stepper. */
  generate(count: number, firstNumber: number): number {
    const { buffers, shape, recordWords } = this.setup;
    const pendingBytes = Math.min(BUFFER_BYTES, this.counters[Counter.forkLimit] * (4 * shape.words + 16));
    try {
      this.kernel.generate(count, firstNumber, 4 * recordWords, pendingBytes);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    }
    this.expansion.count = this.own[buffers.done >> 2];
    return this.expansion.count;
  }

  countTransitions(count: number): void {
    this.tally[Tally.transitions] += count;
  }

  /** How many numbers it has left, after taking a chunk if need be. None means that the store must make room. */
  private room(): number {
    const { tally, counters } = this;
    while (tally[Tally.next] === tally[Tally.limit]) {
      const top = Atomics.load(counters, Counter.top);
      const limit = Math.min(top + this.setup.chunk, counters[Counter.capacity]);
      if (limit <= top) return 0;
      if (Atomics.compareExchange(counters, Counter.top, top, limit) !== top) continue;
      tally[Tally.next] = top;
      tally[Tally.limit] = limit;
    }
    return tally[Tally.limit] - tally[Tally.next];
  }

  private lookUp(count: number, salt: number): number {
    const { counters, next } = this;
    const end = this.table.insert(this.scratch, counters[Counter.tableStart], counters[Counter.tableSize], count, salt, next);
    this.tally[Tally.inserted] += end - next;
    return end;
  }

  /**
   * Stores the successors from `from` up to `to`, whose sources lie in a range. Gives how far it got before it ran out of room.
   * Unless it `filters`, it appends them all and leaves the table alone.
   */
  insert(from: number, to: number, sources: readonly [from: number, to: number], wantsTargets: boolean, filters = true): number {
    const { buffers, shape, salt, cycles, recordWords } = this.setup;
    const { own, words, expansion } = this;
    let done = from;
    while (done < to) {
      const count = Math.min(to - done, this.piece, this.room());
      if (count === 0) break;
      const { next } = this;
      const source = (buffers.successors >> 2) + done * shape.words;
      let end = next + count;
      if (filters) {
        copyWords(own, source, words, this.scratch + Scratch.successors, count * shape.words);
        end = this.lookUp(count, salt);
        if (wantsTargets) copyWords(words, this.scratch + Scratch.results, expansion.targets, done, count);
      } else {
        for (let index = 0; index < count; index++) {
          copyWords(own, source + index * shape.words, words, this.recordOf(next + index), recordWords);
          expansion.targets[done + index] = next + index;
        }
      }
      this.tally[Tally.next] = end;
      if (cycles) this.readTrailers(done, count, next, end);
      if (end > next && filters) this.noteFresh(next, end, sources);
      done += count;
    }
    return done;
  }

  private readTrailers(first: number, count: number, firstNew: number, endNew: number): void {
    const { buffers, shape, space } = this.setup;
    const { own } = this;
    const { targets, labels, regions } = this.expansion;
    for (
      let index = first, at = (buffers.successors >> 2) + first * shape.words;
      index < first + count;
      index++, at += shape.words
    ) {
      const target = targets[index];
      regions[index] = own[at + shape.regionWord];
      if (target >= firstNew && target < endNew) space.regions[target] = regions[index];
      if (shape.neglectedWords > 0) labels[index] = this.labels.of(own, at + shape.neglectedWord, shape.neglectedWords);
    }
  }

  private noteFresh(from: number, to: number, sources: readonly [number, number]): void {
    const { fresh, counters } = this;
    if (fresh.length > 0 && fresh[fresh.length - 1] === from) fresh[fresh.length - 1] = to;
    else fresh.push(from, to);
    this.freshStates += to - from;
    if (this.setup.kind !== "exact") return;
    const { origins } = this.setup.space;
    const at = ORIGIN_WORDS * Atomics.add(counters, Counter.origins, 1);
    origins[at] = from;
    origins[at + 1] = to;
    origins[at + 2] = sources[0];
    origins[at + 3] = sources[1];
  }

  takeFresh(): number[] {
    this.freshStates = 0;
    return this.fresh.splice(0);
  }

  /** Enters a state that is only in the arena into a lossy table. Gives whether it was new, or nothing without room. */
  visit(state: number, salt: number): boolean | undefined {
    if (this.room() === 0) return undefined;
    copyWords(this.words, this.recordOf(state), this.words, this.scratch + Scratch.successors, this.setup.recordWords);
    return this.lookUp(1, salt) > this.next;
  }

  doChore(chore: number, item: number): void {
    const { counters, table } = this;
    const { space, kind } = this.setup;
    const [start, size] = [counters[Counter.tableStart], counters[Counter.tableSize]];
    if (chore === Chore.clear) {
      const first = start + item * CLEARED_WORDS;
      table.clear(first, Math.min(CLEARED_WORDS, this.words.length - first));
    } else if (kind === "compact") table.rebuild(this.index, start, size, item, counters[Counter.oldTableSize]);
    else {
      const end = Math.min(counters[Counter.top], (item + 1) * REBUILT_STATES);
      for (const [from, to] of filledRanges(space, item * REBUILT_STATES, end)) {
        for (let first = from; first < to; first += REBUILD_BATCH)
          table.rebuild(this.scratch, start, size, first, Math.min(REBUILD_BATCH, to - first));
      }
    }
  }
}
