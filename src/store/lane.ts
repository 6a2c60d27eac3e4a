import {
  BUFFER_BYTES,
  type Buffers,
  MAX_SOURCES,
  MAX_SUCCESSORS,
  SOURCE_WORDS,
  type SuccessorShape,
} from "../promela/codegen/kernel.js";
import { copyWords } from "../promela/codegen/words.js";
import { type Exports, instantiate } from "../wasm/module.js";
import type { Expansion } from "./graph.js";
import { Inlet, type StoreSetup } from "./inlet.js";
import { Labels } from "./labels.js";
import { join, type PartsSetup, split } from "./parts.js";
import { Counter, ORIGIN_WORDS, Tally } from "./space.js";
import { PIECE, Scratch } from "./tables/batch-code.js";

/** Added to a `Chore` for the table of parts. */
export const FOR_PARTS = 2;

/** All that a lane needs to know, in a form that can be sent to a thread. */
export interface LaneSetup {
  readonly kernel: WebAssembly.Module;
  readonly buffers: Buffers;
  readonly shape: SuccessorShape;
  readonly cycles: boolean;
  readonly salt: number;
  readonly store: StoreSetup;
  /** If the records are compressed. */
  readonly parts?: PartsSetup;
}

type Sources = readonly [from: number, to: number];

/** One thread's way through a graph. Its kernel runs in a memory of its own, and batches are copied to and from the store. */
export class Lane {
  /** The last batch. */
  readonly expansion: Expansion & { count: number };
  /** The ranges of the states that it has added, as pairs, until they are taken. */
  readonly fresh: number[] = [];
  freshStates = 0;
  /** The kernel's memory. */
  readonly own: Int32Array;
  readonly records: Inlet;
  /** The words of a source: a state, and in a lossy store its parent. */
  readonly sourceWords: number;
  readonly maxSources: number;
  private readonly parts?: Inlet;
  private readonly kernel: Exports;
  private readonly piece: number;

  constructor(
    readonly setup: LaneSetup,
    readonly index: number,
    memory: WebAssembly.Memory,
    private readonly labels: Labels = new Labels(),
  ) {
    const { buffers, shape, cycles, store, parts } = setup;
    this.own = new Int32Array(memory.buffer);
    this.kernel = instantiate(setup.kernel, memory);
    this.records = new Inlet(store, index);
    this.parts = parts && new Inlet(parts.store, index);
    this.sourceWords = parts ? shape.stateWords : store.recordWords;
    this.piece = Math.min(PIECE, Math.floor((store.scratchWords - Scratch.successors) / shape.words));
    this.maxSources = Math.min(MAX_SOURCES, Math.ceil(SOURCE_WORDS / this.sourceWords));
    this.expansion = {
      count: 0,
      ends: new Int32Array(memory.buffer, buffers.ends, MAX_SOURCES),
      targets: new Int32Array(MAX_SUCCESSORS),
      labels: new Int32Array(shape.neglectedWords > 0 ? MAX_SUCCESSORS : 0),
      regions: new Uint8Array(cycles ? MAX_SUCCESSORS : 0),
      status: "complete",
    };
  }

  /** Of the last batch. */
  get successors(): number {
    const { count, ends } = this.expansion;
    return count === 0 ? 0 : ends[count - 1];
  }

  /** Makes `count` states from `first` on the sources from `position` on. */
  fetch(position: number, first: number, count: number): void {
    const { records, parts, sourceWords, setup } = this;
    const target = (setup.buffers.sources >> 2) + position * sourceWords;
    if (parts && setup.parts) join(parts, setup.parts, records.words, records.recordOf(first), count, this.own, target);
    else copyWords(records.words, records.recordOf(first), this.own, target, count * sourceWords);
  }

  /** Gives how many of the sources it expanded. None means that the first is a case for the stepper. */
  generate(count: number, firstNumber: number): number {
    const { shape, store } = this.setup;
    const pendingBytes = Math.min(BUFFER_BYTES, store.space.counters[Counter.forkLimit] * (4 * shape.words + 16));
    this.expansion.count = this.untilTrap(() => this.kernel.generate(count, firstNumber, 4 * this.sourceWords, pendingBytes));
    return this.expansion.count;
  }

  /** Gives how many sources the kernel got through. */
  private untilTrap(call: () => unknown): number {
    try {
      call();
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    }
    return this.own[this.setup.buffers.done >> 2];
  }

  /** The values of a condition in some of the states from `first` on. They last until the kernel runs again. */
  observe(id: number, first: number, count: number): Uint8Array {
    const offered = Math.min(count, this.maxSources);
    this.fetch(0, first, offered);
    const done = this.untilTrap(() => this.kernel.observe(id, offered, 4 * this.sourceWords));
    return new Uint8Array(this.own.buffer, this.setup.buffers.successors, done);
  }

  countTransitions(count: number): void {
    this.records.tally[Tally.transitions] += count;
  }

  /** The most successors that `pack` takes. */
  get maxPacked(): number {
    return this.piece;
  }

  /** Writes the records of some successors at a word of the store, `stride` apart unless they are compressed. Gives whether there was room. */
  pack(first: number, count: number, target: number, stride: number): boolean {
    const { own, records, parts, setup } = this;
    const { words } = setup.shape;
    const source = (setup.buffers.successors >> 2) + first * words;
    if (parts && setup.parts) {
      copyWords(own, source, parts.words, parts.successors, count * words);
      return split(parts, setup.parts, count, words, records.words, target);
    }
    if (stride === words) copyWords(own, source, records.words, target, count * words);
    else
      for (let index = 0; index < count; index++)
        copyWords(own, source + index * words, records.words, target + index * stride, stride);
    return true;
  }

  /**
   * Stores the successors from `from` up to `to`, whose sources lie in a range. Gives how far it got before it ran out of room.
   * Unless it `filters`, it appends them all and leaves the table alone.
   */
  insert(from: number, to: number, sources: Sources, wantsTargets: boolean, filters = true): number {
    const { shape, salt, cycles, store } = this.setup;
    const { records, expansion } = this;
    let done = from;
    while (done < to) {
      const count = Math.min(to - done, this.piece, records.room());
      if (count === 0) break;
      const { next } = records;
      if (filters) {
        if (!this.pack(done, count, records.successors, shape.words)) break;
        records.next = records.lookUp(count, 0, salt);
        if (wantsTargets) copyWords(records.words, records.results, expansion.targets, done, count);
        if (records.next > next) this.noteFresh(next, records.next, sources);
      } else {
        this.pack(done, count, records.recordOf(next), store.recordWords);
        for (let index = 0; index < count; index++) expansion.targets[done + index] = next + index;
        records.next = next + count;
      }
      if (cycles) this.readTrailers(done, count, next, records.next);
      done += count;
    }
    return done;
  }

  private readTrailers(first: number, count: number, firstNew: number, endNew: number): void {
    const { buffers, shape, store } = this.setup;
    const { own } = this;
    const { targets, labels, regions } = this.expansion;
    for (
      let index = first, at = (buffers.successors >> 2) + first * shape.words;
      index < first + count;
      index++, at += shape.words
    ) {
      const target = targets[index];
      regions[index] = own[at + shape.regionWord];
      if (target >= firstNew && target < endNew) store.space.regions[target] = regions[index];
      if (shape.neglectedWords > 0) labels[index] = this.labels.of(own, at + shape.neglectedWord, shape.neglectedWords);
    }
  }

  private noteFresh(from: number, to: number, sources: Sources): void {
    const { fresh } = this;
    const { kind, space } = this.setup.store;
    if (fresh.length > 0 && fresh[fresh.length - 1] === from) fresh[fresh.length - 1] = to;
    else fresh.push(from, to);
    this.freshStates += to - from;
    if (kind !== "exact") return;
    const { origins, counters } = space;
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

  /** Enters a state that is only among the records into a lossy table. Gives whether it was new, or nothing without room. */
  visit(state: number, salt: number): boolean | undefined {
    const { records } = this;
    if (records.room() === 0) return undefined;
    copyWords(records.words, records.recordOf(state), records.words, records.successors, this.sourceWords);
    return records.lookUp(1, 0, salt) > records.next;
  }

  doChore(chore: number, item: number): void {
    if (chore < FOR_PARTS) this.records.doChore(chore, item);
    else this.parts?.doChore(chore - FOR_PARTS, item);
  }
}
