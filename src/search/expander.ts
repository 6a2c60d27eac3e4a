// One thread's part of a graph: it reads states from the store, has the model expand them, and stores the successors.
import { labelWordsOf, MAX_SUCCESSORS, type NextState, Region } from "../lts/next-state.js";
import { copyWords } from "../lts/vectors.js";
import type { StateSet } from "../store/state-set.js";
import type { EdgeLabels } from "./edge-labels.js";
import type { EdgeWriter, Expansion } from "./edge-table.js";

/** What `expandRange` returns if the first state needs the slow path, or if memory must grow. */
export const Blocked = { slow: 0, full: -1 } as const;

const FIRST_BATCH = 64;

/** Hears of a range of new states, and of a range that holds their sources. */
export type Discovery = (from: number, to: number, firstSource: number, endSource: number) => void;

export class Expander implements Expansion {
  /** How many sources the last batch had. */
  count = 0;
  readonly ends: Int32Array;
  targets = new Int32Array(0);
  labels = new Int32Array(0);
  regions = new Uint8Array(0);
  /** Follows what the model takes at once, since reading more sources is wasted. */
  private batchSize = FIRST_BATCH;
  private readonly labelWords: number;

  constructor(
    readonly nextState: NextState,
    public set: StateSet,
    /** By state, if cycles count. */
    public stateRegions: Uint8Array,
    readonly edgeLabels: EdgeLabels,
    private readonly discover: Discovery,
    private readonly appends = false,
  ) {
    this.ends = nextState.ends;
    this.labelWords = nextState.layout.permutedProcesses ? 0 : labelWordsOf(nextState.layout);
  }

  /** Makes `count` states from `first` on the sources from `position` on. */
  read(position: number, first: number, count: number): void {
    this.set.read(first, count, this.nextState.sources, position * this.set.readWords);
  }

  /** Has the model expand some of the sources, and returns how many successors they have. */
  generate(offered: number): number {
    this.count = this.nextState.expand(offered, this.set.readWords);
    return this.count === 0 ? 0 : this.ends[this.count - 1];
  }

  /**
   * Stores the first `total` successors, whose sources lie in a range. Returns how far it got from `from` before it ran out of room.
   * A lossy store takes the sources to be consecutive.
   */
  store(from: number, total: number, firstSource: number, endSource: number, asksForTargets: boolean): number {
    const { set, nextState } = this;
    const { records } = set;
    const { hasRegions } = nextState.layout;
    const wantsTargets = asksForTargets || hasRegions;
    if (wantsTargets && total > this.targets.length) {
      const length = Math.min(2 * total, MAX_SUCCESSORS);
      [this.targets, this.labels, this.regions] = [new Int32Array(length), new Int32Array(length), new Uint8Array(length)];
    }
    let done = from;
    while (done < total) {
      const count = Math.min(total - done, set.piece, records.room());
      const { next } = records;
      if (count === 0) break;
      if (set.lossy) this.noteParents(done, count, firstSource, endSource);
      if (
        !(this.appends
          ? set.append(nextState.successors, done, count)
          : set.insert(nextState.successors, done, count, wantsTargets))
      )
        break;
      if (records.next > next && !this.appends) this.discover(next, records.next, firstSource, endSource);
      if (wantsTargets) copyWords(records.words, records.results, this.targets, done, count);
      if (hasRegions) this.readTrailers(done, count, next, records.next);
      done += count;
    }
    return done;
  }

  private noteParents(first: number, count: number, firstSource: number, endSource: number): void {
    const { words, parents } = this.set.records;
    if (endSource - firstSource <= 1) {
      words.fill(firstSource, parents, parents + count);
      return;
    }
    for (let index = 0, source = 0; index < count; index++) {
      while (this.ends[source] <= first + index) source++;
      words[parents + index] = firstSource + source;
    }
  }

  private readTrailers(first: number, count: number, firstNew: number, endNew: number): void {
    const { targets, labels, regions, labelWords, stateRegions } = this;
    const { successors } = this.nextState;
    const { stateWords, successorWords } = this.set.shared;
    for (let index = first, at = first * successorWords + stateWords; index < first + count; index++, at += successorWords) {
      const target = targets[index];
      regions[index] = successors[at];
      if (target >= firstNew && target < endNew) stateRegions[target] = successors[at];
      if (labelWords > 0) labels[index] = this.edgeLabels.of(successors, at + 1, labelWords);
    }
  }

  /** Expands some states from the start of a range, and records their edges. Returns how many, or one of `Blocked`. */
  expandRange(from: number, to: number, writer?: EdgeWriter): number {
    const offered = Math.min(to - from, this.batchSize, this.nextState.maxSources);
    this.read(0, from, offered);
    const total = this.generate(offered);
    const { count, stateRegions } = this;
    if (count === 0) return Blocked.slow;
    // A batch that does not fit is done again later, and what it did store is found then.
    if (this.store(0, total, from, from + count, writer !== undefined) < total) return Blocked.full;
    for (let index = 0; writer && index < count; index++) {
      const region = stateRegions[from + index];
      if (region !== Region.outside && !writer.record(from + index, region, this, index)) return Blocked.full;
    }
    this.set.countTransitions(total);
    this.batchSize = count < offered ? count : Math.max(this.batchSize, offered + 8);
    return count;
  }
}
