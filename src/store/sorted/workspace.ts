// One thread's means to sort states into runs and to read runs. It serves one gathering or merge, and one read, at a time.
import type { Work } from "../../budget/work.js";
import { INT_MAX } from "../../wasm/code.js";
import { growTo, instantiate, newMemory } from "../../wasm/module.js";
import type { PageStorage, Run, Sizes } from "./page.js";
import { MOST_INPUTS, type Regions, regionsOf } from "./regions.js";
import { type RunExports, runModule } from "./run-code.js";
import { RunCursor } from "./run-cursor.js";
import { RunWriter } from "./run-writer.js";

const MOST_CURSORS = 2 * MOST_INPUTS;
const REMEMBERED_BATCHES = 8;

/** The states of some runs that no `excluded` one has, from one state on and below another. */
export interface Selection {
  readonly words: number;
  readonly inputs: readonly Run[];
  readonly excluded?: readonly Run[];
  readonly from?: readonly number[];
  readonly to?: readonly number[];
}

/** Turns states in any order into runs. A state may be in several of them. */
export interface Gatherer {
  /** The states lie `stride` words apart. Without a `depth`, each is followed by its own. */
  add(states: Int32Array, count: number, stride: number, depth?: number): void;
  finish(): Run[];
}

/** Makes a run of states that come one by one, in rising order. */
export interface Appender {
  add(state: Int32Array): void;
  finish(): Run;
}

export class Workspace {
  private readonly regions: Regions;
  private readonly memory: WebAssembly.Memory;
  /** All but the cursors. */
  private readonly ints: Int32Array;
  private readonly writers: readonly RunWriter[];
  private readonly cursors: RunCursor[] = [];
  private readonly codes = new Map<number, RunExports>();
  private filteredWords = 0;
  private mark = 0;

  constructor(
    sizes: Sizes,
    private readonly storage: PageStorage,
  ) {
    const regions = regionsOf(sizes);
    this.regions = regions;
    this.memory = newMemory(regions.cursors, regions.cursors + MOST_CURSORS * regions.cursor.bytes);
    this.ints = new Int32Array(this.memory.buffer);
    this.writers = regions.writers.map((address) => new RunWriter(address, this.memory.buffer, regions.writer, storage));
  }

  private codeFor(words: number): RunExports {
    const { regions, cursors, ints } = this;
    const cursorAt = (address: number): RunCursor => cursors[(address - regions.cursors) / regions.cursor.bytes];
    const code =
      this.codes.get(words) ??
      instantiate(runModule(regions, words), this.memory, {
        endPage: (writer: number) => this.writers[regions.writers.indexOf(writer)].endPage(),
        turnPage: (cursor: number) => Number(cursorAt(cursor).turnPage()),
        seekPage: (cursor: number, state: number) => cursorAt(cursor).seekPage(ints.subarray(state / 4, state / 4 + words)),
      });
    this.codes.set(words, code);
    return code;
  }

  /** Gives the addresses of cursors on those of the runs that have a state from `from` on. It leaves the first `taken` alone. */
  private open(code: RunExports, runs: readonly Run[], from: ArrayLike<number>, taken: number): number[] {
    const { regions, cursors, memory } = this;
    const opened: number[] = [];
    this.ints.set(from, regions.bound / 4);
    for (const run of runs.filter(({ length }) => length > 0)) {
      const index = taken + opened.length;
      const address = regions.cursors + index * regions.cursor.bytes;
      if (index === cursors.length) {
        growTo(memory, address + regions.cursor.bytes);
        cursors.push(new RunCursor(address, memory.buffer, regions.cursor, this.storage));
      }
      cursors[index].start(run, from);
      if (code.open(address)) opened.push(address);
    }
    return opened;
  }

  /** In rising order, as batches of records, which may be empty. Each lasts until the next, and has at most `most`. */
  *read({ words, inputs, excluded = [], from, to }: Selection, most: number = Number.POSITIVE_INFINITY): Generator<Int32Array> {
    if (inputs.length > MOST_INPUTS) throw new Error("too many runs to unite");
    const { regions, ints } = this;
    const code = this.codeFor(words);
    const start = from ?? new Int32Array(words);
    const united = this.open(code, inputs, start, 0);
    if (united.length === 0) return;
    const known = this.open(code, excluded, start, united.length).map((cursor) => ({ cursor, hits: 0 }));
    ints.set(united, regions.tournament / 4 + united.length);
    ints.set(to ?? [], regions.bound / 4);
    code.startUnion(united.length);
    const recordBytes = 4 * (words + 1);
    const room = Math.min(most, Math.floor(regions.batchBytes / recordBytes));
    for (;;) {
      let end = code.unite(regions.batch + recordBytes * room, Number(to !== undefined));
      if (end === regions.batch) return;
      for (const run of known) {
        const before = end;
        end = code.removeKnown(run.cursor, end);
        run.hits += (before - end) / (before - regions.batch + 1) - run.hits / REMEMBERED_BATCHES;
      }
      // The runs that have had most of the states go first, and spare the others.
      known.sort((first, second) => second.hits - first.hits);
      yield ints.subarray(regions.batch / 4, end / 4);
    }
  }

  *merge(selection: Selection): Work<Run> {
    const [writer] = this.writers;
    const code = this.codeFor(selection.words);
    writer.start(selection.words);
    for (const { byteOffset, byteLength } of this.read(selection))
      yield void code.write(writer.address, byteOffset, byteOffset + byteLength);
    return writer.finish(code);
  }

  /** One that nothing in the filter has. States of another width could look like any. */
  private newMark(words: number): number {
    const { filter, filterBytes } = this.regions;
    if (this.mark > 0 && (words !== this.filteredWords || this.mark === INT_MAX)) {
      this.ints.fill(0, filter / 4, (filter + filterBytes) / 4);
      this.mark = 0;
    }
    this.filteredWords = words;
    return ++this.mark;
  }

  gather(words: number): Gatherer {
    const { incoming, batchBytes } = this.regions;
    const mark = this.newMark(words);
    const [writer] = this.writers;
    const code = this.codeFor(words);
    const runs: Run[] = [];
    const endRun = (): void => {
      code.flush(0);
      const run = writer.finish(code);
      if (run.length > 0) runs.push(run);
    };
    code.flush(1);
    writer.start(words);
    return {
      add: (states, count, stride, depth = -1) => {
        const room = Math.floor(batchBytes / 4 / stride);
        for (let first = 0; first < count; first += room) {
          const part = states.subarray(first * stride, Math.min(count, first + room) * stride);
          const end = incoming + part.byteLength;
          this.ints.set(part, incoming / 4);
          for (
            let at = code.gather(incoming, end, 4 * stride, depth, mark);
            at < end;
            at = code.gather(at, end, 4 * stride, depth, mark)
          )
            endRun();
        }
      },
      finish() {
        endRun();
        return runs;
      },
    };
  }

  /** It may be used beside a gathering. */
  append(words: number): Appender {
    const { incoming } = this.regions;
    const [, writer] = this.writers;
    const code = this.codeFor(words);
    writer.start(words);
    return {
      add: (state) => {
        this.ints.set(state, incoming / 4);
        this.ints[incoming / 4 + words] = 0;
        code.write(writer.address, incoming, incoming + 4 * (words + 1));
      },
      finish: () => writer.finish(code),
    };
  }
}
