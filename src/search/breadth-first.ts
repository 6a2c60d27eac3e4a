// Breadth-first search, level by level, on any number of threads. The threads share the ranges of a level.
// Whatever needs the store to itself (the slow path, a new layout, more room) happens on the main thread between two jobs.
import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import { Region } from "../lts/next-state.js";
import { Blocked } from "./expander.js";
import type { Counterexample, Explorer } from "./explorer.js";
import type { StateGraph } from "./state-graph.js";
import type { Jobs } from "./threads/jobs.js";
import { Job, MAX_ITEMS, Report } from "./threads/work-queue.js";

/** Cycles are sought whenever the graph has grown by this factor, so all but the last search cost little. */
const CYCLE_SEARCHES = { first: 256, growth: 16 };
/** After a state that needed the slow path, jobs grow again by this factor each. */
const JOB_GROWTH = 8;
const MOST_LEVELS = 2 ** 20;
/** In a deep and narrow graph, yielding after every state would cost more than expanding it. */
const LEAST_YIELDED_STATES = 8;

/** Looks for a counterexample among the edges recorded so far. */
export type CycleSearch = (graph: StateGraph, jobs: Jobs) => Work<Counterexample | undefined>;

/** The start of the reason for a search that was bounded in depth. */
export const DEPTH_REASON = "stopped at depth";

export function depthReached(maxDepth: number): LimitReached {
  return new LimitReached(`${DEPTH_REASON} ${maxDepth}`);
}

export class BreadthFirst implements Explorer {
  depth = 0;
  readonly memoryBytes = 0;
  levels: readonly [number, number] = [0, 0];
  /** By depth, how many states lie no deeper. It is empty for a graph of very many levels. */
  readonly levelEnds: number[] = [];
  /** How many it had when the current level began. */
  levelStartTransitions = 0;
  /** Ranges of states, as pairs. The current level is taken from its end. */
  private readonly level: number[] = [];
  private readonly nextLevel: number[] = [];
  private nextLevelStates = 0;
  private waiting = 0;
  /** A job that stops early wastes time in proportion to its size. */
  private jobItems = MAX_ITEMS;
  /** What a job has expanded and found is only known at its end. */
  private frontierBeforeJob?: number;

  constructor(
    private readonly graph: StateGraph,
    private readonly jobs: Jobs,
    private readonly seekCycle?: CycleSearch,
    /** The last level to expand. If that leads to a new state, the search ends in a `LimitReached`. */
    private readonly maxDepth: number = Number.POSITIVE_INFINITY,
    /** Whether another search would take over its whole levels, if this limit stopped it now. */
    private readonly hasSequel?: (limit: LimitReached) => boolean,
  ) {}

  get frontier(): number {
    return this.frontierBeforeJob ?? (this.waiting + this.nextLevelStates) / Math.max(1, this.graph.stored);
  }

  *run(): Work<Counterexample | undefined> {
    const { graph, level, jobs, seekCycle } = this;
    graph.onDiscovery = (from, to) => this.queue(from, to);
    this.queue(0, graph.initialStates);
    this.depth = -1;
    let nextCycleSearch = CYCLE_SEARCHES.first;
    let unreported = 0;
    try {
      while (level.length > 0 || this.startLevel()) {
        if (graph.isBehind) yield* graph.catchUp();
        const items = Math.min(this.jobItems, level.length / 2);
        const done = jobs.shares(items) ? yield* this.expandTogether(items) : this.expandAlone();
        if (done > 0) {
          unreported += done;
          if (unreported >= LEAST_YIELDED_STATES) {
            yield unreported;
            unreported = 0;
          }
        } else if (done === Blocked.full) yield* this.makeRoom();
        else {
          const found = yield* this.resolveNext();
          if (found) return found;
        }
        if (seekCycle && graph.stored >= nextCycleSearch) {
          nextCycleSearch = CYCLE_SEARCHES.growth * graph.stored;
          const found = yield* seekCycle(graph, jobs);
          if (found) return found;
        }
      }
      const found = seekCycle && (yield* seekCycle(graph, jobs));
      if (!found && this.nextLevel.length > 0) throw depthReached(this.maxDepth);
      return found;
    } finally {
      graph.onDiscovery = undefined;
      jobs.halt();
    }
  }

  /** Returns whether there is another. */
  private startLevel(): boolean {
    const { nextLevel, level, levelEnds } = this;
    if (nextLevel.length === 0 || this.depth >= this.maxDepth) return false;
    const itemStates = this.jobs.itemStatesFor(this.nextLevelStates);
    while (nextLevel.length > 0) {
      const end = nextLevel.pop() ?? 0;
      const from = nextLevel.pop() ?? 0;
      for (let to = end; to > from; to -= itemStates) level.push(Math.max(from, to - itemStates), to);
    }
    this.levels = [this.levels[1], this.nextLevelStates];
    this.waiting = this.nextLevelStates;
    if (this.depth + 1 < MOST_LEVELS) {
      levelEnds.push((levelEnds.at(-1) ?? 0) + this.nextLevelStates);
      this.levelStartTransitions = this.graph.transitions;
    } else if (levelEnds.length > 0) levelEnds.length = 0;
    this.nextLevelStates = 0;
    if (++this.depth === this.maxDepth) this.graph.reachBound();
    this.stopBeforeOverflow();
    return true;
  }

  /** A sequel drops a level that is found in part. So a widening search does not begin one that will hardly fit. */
  private stopBeforeOverflow(): void {
    const [former, states] = this.levels;
    if (!this.hasSequel || states <= former || this.graph.store.records.mayTake(states)) return;
    const limit = new LimitReached(LIMITS.memory);
    if (this.hasSequel(limit)) throw limit;
  }

  private queue(from: number, to: number): void {
    const { nextLevel } = this;
    if (nextLevel.length > 0 && nextLevel[nextLevel.length - 1] === from) nextLevel[nextLevel.length - 1] = to;
    else nextLevel.push(from, to);
    this.nextLevelStates += to - from;
  }

  private putBack(from: number, to: number): void {
    if (from < to) this.level.push(from, to);
    this.waiting += to - from;
  }

  /** Takes so many states off the front of the level. */
  private take(count: number): void {
    const { level } = this;
    level[level.length - 2] += count;
    if (level[level.length - 2] === level[level.length - 1]) level.length -= 2;
    this.waiting -= count;
  }

  /** Returns how many states it expanded, or one of `Blocked`. */
  private expandAlone(): number {
    const { level, graph } = this;
    const done = graph.expander.expandRange(level[level.length - 2], level[level.length - 1], graph.writer);
    if (done <= 0) return done;
    this.take(done);
    this.jobItems = Math.min(MAX_ITEMS, this.jobItems + 1);
    return done;
  }

  /** Returns one of `Blocked`, or else a positive number. A state that needs the slow path is then at the front of the level. */
  private *expandTogether(items: number): Work<number> {
    const { level, jobs } = this;
    const { ranges } = jobs.queue;
    this.frontierBeforeJob = this.frontier;
    for (let item = 0; item < items; item++) {
      ranges[2 * item + 1] = level.pop() ?? 0;
      ranges[2 * item] = level.pop() ?? 0;
      this.waiting -= ranges[2 * item + 1] - ranges[2 * item];
    }
    yield* jobs.run(Job.expand, items);
    this.frontierBeforeJob = undefined;
    jobs.forEachItemLeft((item) => this.putBack(ranges[2 * item], ranges[2 * item + 1]));
    const slow: [number, number][] = [];
    let isFull = false;
    jobs.forEachReport((kind, from, to) => {
      if (kind === Report.slow) slow.push([from, to]);
      else this.putBack(from, to);
      isFull ||= kind === Report.full;
    });
    for (const [from, to] of slow.sort((first, second) => second[0] - first[0])) this.putBack(from, to);
    this.jobItems = Math.min(MAX_ITEMS, JOB_GROWTH * this.jobItems);
    return slow.length > 0 ? Blocked.slow : isFull ? Blocked.full : 1;
  }

  private *makeRoom(): Work {
    const { graph, jobs } = this;
    yield* graph.store.collectIfDue([[0, graph.initialStates], this.level, this.nextLevel]);
    yield* graph.makeRoom(this.levels[1] > this.levels[0], (tasks) => jobs.resize(tasks));
  }

  private *resolveNext(): Work<Counterexample | undefined> {
    const { graph, level } = this;
    const state = level[level.length - 2];
    const writer = graph.regionOf(state) === Region.outside ? undefined : graph.writer;
    this.jobItems = 0;
    const expansion = yield* graph.resolve(state, writer ? "all" : "none");
    this.take(1);
    if (!expansion) return { stem: yield* graph.stemOf(state) };
    if (writer) yield* graph.record(state, expansion, 0, writer);
    yield 1;
    return undefined;
  }
}
