// Breadth-first search, level by level, on any number of threads. Lanes share the ranges of a level. Whatever needs the
// store to itself (the stepper, a new layout, more room) happens on the main thread between two jobs.
import type { CompiledGraph } from "../store/compiled-graph.js";
import { type Expansion, Region } from "../store/graph.js";
import { Job, MAX_ITEMS, Report } from "./board.js";
import type { Crew } from "./crew.js";
import { type EdgeTable, edgeBytes, emptied, joined } from "./edge-table.js";
import type { Counterexample, MainExplorer } from "./explorer.js";
import { Hand, ITEM_STATES, ROOTS_PER_ITEM } from "./hand.js";

/** With fewer items, waking the workers takes longer than the job. */
const SHARED_ITEMS = 3;
const FIRST_CYCLE_SEARCH = 4096;
/** Cycles are sought whenever the graph has grown this many times, so all but the last search cost little. */
const CYCLE_SEARCH_GROWTH = 16;

/** Takes the place of the nested search. */
export type CycleSeeker = (edges: EdgeTable) => Generator<void, Counterexample | undefined>;

export class Sweep implements MainExplorer {
  found?: Counterexample;
  finished = false;
  depth = 0;
  /** Ranges of states, as pairs. The current level is taken from its end. */
  private level: number[] = [];
  private nextLevel: number[] = [];
  private nextLevelStates = 0;
  private levelStates = 0;
  private widening = false;
  private waiting = 0;
  private budget = 0;
  private currentHand?: Hand;
  private readonly steps: Generator<void> = this.run();

  /** With `edges` it seeks cycles. Each worker is started after another `statesPerWorker` states. */
  constructor(
    private readonly graph: CompiledGraph,
    private readonly crew: Crew,
    private readonly statesPerWorker: number,
    private readonly edges?: EdgeTable,
    private readonly seeker?: CycleSeeker,
  ) {
    if (edges) emptied(edges);
  }

  get memoryBytes(): number {
    return this.edges ? edgeBytes(this.edges) : 0;
  }

  get frontier(): number {
    return (this.waiting + this.nextLevelStates) / this.graph.stored;
  }

  advance(states: number): void {
    this.budget = states;
    this.finished = this.steps.next().done === true;
  }

  stop(): void {
    this.crew.halt();
  }

  private get hand(): Hand {
    const { graph } = this;
    if (this.currentHand?.lane !== graph.lane) {
      this.currentHand = new Hand(this.crew.board, graph.lane, this.edges, (label, pid) => graph.firstNeglected(label, pid));
    }
    return this.currentHand;
  }

  private *run(): Generator<void> {
    const { graph } = this;
    let nextCycleSearch = FIRST_CYCLE_SEARCH;
    this.queueOwnFresh();
    for (this.depth = -1; this.nextLevel.length > 0; ) {
      this.startLevel();
      while (this.level.length > 0) {
        yield* this.expandSome();
        if (this.found) return;
        if (graph.stored >= nextCycleSearch) {
          nextCycleSearch = CYCLE_SEARCH_GROWTH * graph.stored;
          yield* this.seekCycles();
          if (this.found) return;
        }
        if (this.budget <= 0) yield;
      }
    }
    yield* this.seekCycles();
  }

  private startLevel(): void {
    const { nextLevel, level } = this;
    for (let pair = nextLevel.length - 2; pair >= 0; pair -= 2) {
      const from = nextLevel[pair];
      for (let to = nextLevel[pair + 1]; to > from; to -= ITEM_STATES) level.push(Math.max(from, to - ITEM_STATES), to);
    }
    this.nextLevel = [];
    this.widening = this.nextLevelStates > this.levelStates;
    this.levelStates = this.waiting = this.nextLevelStates;
    this.nextLevelStates = 0;
    this.depth++;
  }

  private queue(from: number, to: number): void {
    const { nextLevel } = this;
    if (nextLevel[nextLevel.length - 1] === from) nextLevel[nextLevel.length - 1] = to;
    else nextLevel.push(from, to);
    this.nextLevelStates += to - from;
  }

  private queueOwnFresh(): void {
    const fresh = this.graph.lane.takeFresh();
    for (let pair = 0; pair < fresh.length; pair += 2) this.queue(fresh[pair], fresh[pair + 1]);
  }

  private putBack(from: number, to: number): void {
    if (from < to) this.level.push(from, to);
    this.waiting += to - from;
  }

  /** The workers carry on while this yields. */
  private *share(job: number, items: number): Generator<void> {
    const { crew, graph, hand } = this;
    const workers =
      graph.suitsThreads && items >= SHARED_ITEMS
        ? Math.min(crew.threads - 1, Math.floor(graph.stored / this.statesPerWorker))
        : 0;
    if (workers > 0) crew.muster(workers, graph, this.edges);
    crew.open(job, items, workers);
    while (hand.work(Math.max(1, this.budget))) yield;
    while (!crew.settle()) yield;
  }

  private *expandSome(): Generator<void> {
    const { crew, graph, level } = this;
    const { ranges } = crew.board;
    if (graph.isBehind) yield* graph.catchUp();
    const items = Math.min(MAX_ITEMS, level.length / 2);
    let states = 0;
    for (let item = 0; item < items; item++) {
      ranges[2 * item + 1] = level.pop() ?? 0;
      ranges[2 * item] = level.pop() ?? 0;
      states += ranges[2 * item + 1] - ranges[2 * item];
    }
    yield* this.share(Job.expand, items);
    this.budget -= states;
    this.waiting -= states;

    crew.forEachItemLeft((item) => this.putBack(ranges[2 * item], ranges[2 * item + 1]));
    const trapped: number[] = [];
    let full = false;
    crew.forEachReport((kind, from, to) => {
      if (kind === Report.fresh) this.queue(from, to);
      else this.putBack(kind === Report.trapped ? from + 1 : from, to);
      if (kind === Report.trapped) trapped.push(from);
      full ||= kind === Report.full;
    });
    for (const state of trapped.sort((a, b) => a - b)) if (!this.found) yield* this.expandByStepper(state);
    if (!full || this.found) return;
    graph.collectIfDue([level, this.nextLevel]);
    for (const { chore, items: count } of graph.storage.makeRoom(this.widening)) yield* this.share(chore, count);
  }

  private *expandByStepper(state: number): Generator<void> {
    const { graph } = this;
    const region = this.edges ? graph.regionOf(state) : Region.outside;
    let whole: Expansion | undefined;
    for (;;) {
      const part = graph.expandByStepper(state);
      whole = region === Region.outside ? part : joined(whole, part);
      this.queueOwnFresh();
      this.budget -= ITEM_STATES;
      if (part.status !== "partial") break;
      yield;
    }
    if (whole.status === "violation") this.found = { stem: graph.stemOf(state) };
    else if (region !== Region.outside) this.hand.writer?.record(state, region, whole, 0);
  }

  /** States that are not expanded yet count as having no edges, so what one search proves safe does not carry over. */
  private *seekCycles(): Generator<void> {
    const { edges, graph, crew } = this;
    if (!edges) return;
    if (this.seeker) {
      this.found = yield* this.seeker(edges);
      return;
    }
    edges.safe.fill(0, 0, graph.store.top);
    yield* this.share(Job.cycles, Math.ceil(graph.store.top / ROOTS_PER_ITEM));
    let { nested } = this.hand;
    this.hand.leaveJob();
    let root = -1;
    crew.forEachReport((_, from) => {
      root = from;
    });
    if (root < 0) return;
    if (!nested?.cycle) {
      // A worker has only said where to look.
      nested = this.hand.newNestedSearch();
      for (nested?.start(root); nested?.busy; nested.advance(this.budget)) yield;
    }
    const cycle = nested?.cycle;
    if (!cycle) throw new Error("the cycle that a worker found is not there");
    this.found = { stem: graph.stemOf(cycle[cycle.length - 1].target), cycle };
  }
}
