// A transition system together with a store: a graph that is explored on demand, and whose states have numbers.
import type { Budget } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import {
  type NextState,
  Region,
  type SlowPath,
  successorWordsOf,
  type TransitionSystem,
  type VectorLayout,
} from "../lts/next-state.js";
import { SharedArray } from "../store/arena.js";
import { StateStore, type StoreOptions } from "../store/state-store.js";
import type { Resize } from "../store/state-table.js";
import { Tally } from "../store/table-handle.js";
import { EdgeLabels } from "./edge-labels.js";
import { EdgeList, EdgeTable, EdgeWriter, type Expansion } from "./edge-table.js";
import { type Discovery, Expander } from "./expander.js";
import { Origins } from "./origins.js";

/** A piece of a large step counts as this many states' worth of work. */
const PIECE_WORK = 256;
/** How many pieces without a successor an explorer waits for, if it only wants some successors. */
const EMPTY_PIECES = 4;

/** A lossy table cannot follow its states into a new layout, nor a page into a far wider one. The search must start again. */
export class LayoutChanged extends Error {}

export interface GraphOptions extends StoreOptions {
  readonly budget: Budget;
  /** Whether it keeps the edges among the states that can lie on a cycle. */
  readonly recordsEdges?: boolean;
  /** Whether every successor gets a new number, so that the explorer must ask the table itself. */
  readonly appends?: boolean;
}

/** Which edges the caller of `resolve` wants. With `some` it may not get all of them, nor are the other successors stored. */
export type Wanted = "none" | "some" | "all";

export class StateGraph<Violation = unknown> {
  readonly labels = new EdgeLabels();
  /** By the state that each starts from. */
  readonly violations = new Map<number, Violation>();
  /** Decides whether the search goes on past a violation. */
  tolerates?(state: number, violation: Violation): boolean;
  /** From an explorer that keeps the path to the state that it is expanding. */
  currentStem?: () => number[];
  /** Hears of each range of new states. */
  onDiscovery?: (from: number, to: number) => void;
  /** The initial states have the numbers below this. */
  initialStates = 0;
  readonly budget: Budget;
  readonly store: StateStore;
  readonly edges?: EdgeTable;
  readonly writer?: EdgeWriter;
  nextState: NextState & SlowPath<Violation>;
  expander: Expander;
  /** Counts the changes that threads must be told of. */
  version = 0;
  private readonly regionArray: SharedArray<Uint8Array>;
  private readonly origins: Origins;
  private onPiece?: (successors: number) => void;

  /** It is empty until `start` has run. */
  constructor(
    readonly system: TransitionSystem<Violation>,
    private readonly options: GraphOptions,
  ) {
    this.budget = options.budget;
    this.nextState = system.open();
    this.store = new StateStore(options, shapeOf(this.layout), () => this.sideBytes);
    this.origins = new Origins(this.budget);
    this.regionArray = new SharedArray(new Uint8Array(0), () => options.arena("regions"));
    this.edges = options.recordsEdges ? new EdgeTable(this.hasLabels, options.arena) : undefined;
    this.writer = this.edges && new EdgeWriter(this.edges);
    this.expander = this.newExpander();
  }

  get layout(): VectorLayout {
    return this.nextState.layout;
  }

  get threads(): number {
    return this.options.threads;
  }

  /** Whether its expansions and recorded edges have labels. */
  get hasLabels(): boolean {
    return this.system.fairness !== undefined && !this.layout.permutedProcesses;
  }

  /** Above the number of every state. Only a graph on one thread numbers its states without gaps. */
  get size(): number {
    return this.options.threads === 1 ? this.expander.set.records.next : this.store.records.top;
  }

  /** The states that it has told from all others. In a lossy store that is more than it holds. */
  get stored(): number {
    return this.store.records.stored;
  }

  /** The edges found so far, counted again for a state that is expanded again. */
  get transitions(): number {
    return this.store.records.total(Tally.transitions);
  }

  /** What a state's region and edges take, on average. */
  private get sideBytes(): number {
    return Number(this.layout.hasRegions) + (this.edges?.bytesPerState(this.size) ?? 0);
  }

  get memoryBytes(): number {
    return this.store.memoryBytes + this.origins.memoryBytes + Math.round(this.sideBytes * this.size);
  }

  /** The `Region` of each state, if cycles count. */
  get regions(): Uint8Array {
    return this.regionArray.values;
  }

  regionOf(state: number): number {
    return this.layout.hasRegions ? this.regionArray.values[state] : Region.outside;
  }

  readonly discover: Discovery = (from, to, firstSource, endSource) => {
    if (!this.store.records.lossy) this.origins.add(from, to, firstSource, endSource);
    this.onDiscovery?.(from, to);
  };

  private newExpander(): Expander {
    return new Expander(this.nextState, this.store.set, this.regions, this.labels, this.discover, this.options.appends);
  }

  *start(): Work {
    yield* this.makeRoom();
    yield* this.storeAll(this.nextState.initial(), 0);
    this.initialStates = this.expander.set.records.next;
  }

  /** For when a thread has run out of room. No other thread may be at work, unless `resize` sets it to. */
  *makeRoom(widening = false, resize: (tasks: readonly Resize[]) => Work = (tasks) => this.store.resize(tasks)): Work {
    this.origins.growAhead();
    const tasks = yield* this.store.makeRoom(widening);
    yield* this.followStore();
    yield* resize(tasks);
  }

  private *followStore(): Work {
    const { capacity } = this.store.records;
    this.expander.set = this.store.set;
    if (this.layout.hasRegions) yield* this.regionArray.grow(capacity);
    if (this.edges) yield* this.edges.grow(capacity, this.budget.availableBytes);
    this.expander.stateRegions = this.regions;
    this.version++;
  }

  /** Whether the system has a newer layout, or the records are due to be compressed. */
  get isBehind(): boolean {
    return this.system.layout !== this.nextState.layout || this.store.mayCompress;
  }

  /** A graph follows a layout that another graph has called for, since it will meet the same values and converting only gets dearer. */
  *catchUp(): Work {
    while (this.isBehind) {
      const from = this.layout;
      if (this.system.layout === from) yield* this.store.compress();
      else if (this.store.records.lossy) throw new LayoutChanged();
      else {
        const next = this.system.open();
        const convert = (states: Int32Array, count: number, stride: number): Int32Array => {
          next.convert(from, states, count, stride);
          return next.successors;
        };
        yield* this.store.migrate({ ...shapeOf(next.layout), batch: next.maxSources, convert });
        this.nextState = next;
        this.expander = this.newExpander();
      }
      yield* this.followStore();
    }
  }

  private *storeAll(count: number, source: number, wantsTargets = true): Work {
    for (let done = 0; ; yield* this.makeRoom()) {
      done = this.expander.store(done, count, source, source + 1, wantsTargets);
      if (done === count) return;
    }
  }

  /** Expands some of these states, from the first on. If it returns nothing, the first must go to `resolve`. */
  expand(states: Int32Array, count: number): Expansion | undefined {
    if (this.isBehind) return undefined;
    const { expander } = this;
    const offered = Math.min(count, this.nextState.maxSources);
    for (let index = 0; index < offered; index++) expander.read(index, states[index], 1);
    const total = expander.generate(offered);
    let [lowest, highest] = [states[0], states[0]];
    for (let index = 1; index < expander.count; index++) {
      lowest = Math.min(lowest, states[index]);
      highest = Math.max(highest, states[index]);
    }
    if (expander.count === 0 || expander.store(0, total, lowest, highest + 1, true) < total) return undefined;
    expander.set.countTransitions(total);
    return expander;
  }

  /** Expands any one state. It returns nothing if the state has a violation that is not tolerated. */
  *resolve(state: number, wanted: Wanted): Work<Expansion | undefined> {
    for (;;) {
      yield* this.catchUp();
      this.expander.read(0, state, 1);
      const total = this.expander.generate(1);
      const edges = new EdgeList(this.budget);
      const ending = this.expander.count === 1 ? total : yield* this.takePieces(state, wanted, edges);
      if (typeof ending === "number") yield* this.takePiece(ending, state, wanted, edges);
      edges.close();
      if (ending !== "relayout") return ending === "violation" ? undefined : edges;
      this.forget(edges);
    }
  }

  /** Returns why it stopped, or how many successors still wait to be stored. */
  private *takePieces(state: number, wanted: Wanted, edges: EdgeList): Work<"violation" | "relayout" | number> {
    let empty = 0;
    for (const piece of this.nextState.resolve(this.vectorOf(state))) {
      if (piece.kind === "relayout") return "relayout";
      if (piece.kind === "restart") {
        this.forget(edges);
        continue;
      }
      if (piece.kind === "violation") {
        if (this.tolerates?.(state, piece.violation)) continue;
        this.violations.set(state, piece.violation);
        return "violation";
      }
      // It leaves the loop before it yields, so that only one graph ever has a step under way.
      if (wanted === "some" && (piece.count > 0 || ++empty === EMPTY_PIECES)) return piece.count;
      if (wanted === "some") continue;
      yield* this.takePiece(piece.count, state, wanted, edges);
      yield PIECE_WORK;
    }
    return 0;
  }

  private forget(edges: EdgeList): void {
    this.expander.set.countTransitions(-edges.total);
    edges.total = edges.ends[0] = 0;
  }

  private *takePiece(count: number, state: number, wanted: Wanted, edges: EdgeList): Work {
    yield* this.storeAll(count, state, wanted !== "none");
    this.expander.set.countTransitions(count);
    edges.total += count;
    this.onPiece?.(count);
    if (wanted !== "none") edges.append(this.expander, count);
  }

  /**
   * Expands some of these states again, from the first on, and returns how many. `visit` gets the index of each edge's source,
   * its target, and where its label lies. It may hear of an edge twice.
   */
  *revisit(states: Int32Array, visit: (source: number, target: number, words: Int32Array, label: number) => void): Work<number> {
    const visitRange = (source: number, from: number, to: number): void => {
      const { stateWords, successorWords } = this.expander.set.shared;
      for (let index = from; index < to; index++)
        visit(source, this.expander.targets[index], this.nextState.successors, index * successorWords + stateWords + 1);
    };
    const { transitions } = this;
    const { count = 0, ends = [] } = this.expand(states, states.length) ?? {};
    for (let source = 0; source < count; source++) visitRange(source, source === 0 ? 0 : ends[source - 1], ends[source]);
    try {
      this.onPiece = (successors) => visitRange(0, 0, successors);
      if (count === 0) yield* this.resolve(states[0], "all");
    } finally {
      this.onPiece = undefined;
      this.expander.set.countTransitions(transitions - this.transitions);
    }
    return Math.max(1, count);
  }

  /** Records the edges of the source with this index in an expansion. */
  *record(state: number, expansion: Expansion, index: number, writer: EdgeWriter): Work {
    while (!writer.record(state, this.regionOf(state), expansion, index)) yield* this.followStore();
  }

  vectorOf(state: number): Int32Array {
    const { set } = this.expander;
    const vector = new Int32Array(set.readWords);
    set.read(state, 1, vector, 0);
    // A view would move a short array out of the heap, which costs far more than a copy.
    return vector.slice(0, set.shared.stateWords);
  }

  /** The value of a proposition in some of the `count` states from `first` on. It has none if the first one has no value. */
  evaluate(proposition: number, first: number, count: number): Uint8Array {
    const offered = Math.min(count, this.nextState.maxSources);
    this.expander.read(0, first, offered);
    return this.nextState.evaluate(proposition, offered, this.expander.set.readWords);
  }

  /** A path to the state from an initial one, by way of the states that each was first reached from. */
  stemOf(state: number): Work<number[]> {
    return this.origins.stemOf(state, this.initialStates, this.expander);
  }

  /** The states of an exact store that have a stem, nearest first. It leaves out those that were found after `reachBound`. */
  reached(): Iterable<readonly [from: number, to: number]> {
    return this.store.migrating || this.initialStates === 0 ? [] : this.origins.ranges();
  }

  /** For a search that is bounded in depth: any further state lies past the bound. */
  reachBound(): void {
    this.origins.closeRanges();
  }

  /** Stores the states of another graph of the same model, and returns their numbers here. They get no parents. */
  *import(other: Pick<StateGraph, "layout" | "vectorOf" | "regionOf">, states: readonly number[]): Work<number[]> {
    const numbers: number[] = [];
    yield* this.catchUp();
    for (const state of states) {
      this.nextState.convert(other.layout, other.vectorOf(state), 1, 0);
      if (this.layout.hasRegions) this.nextState.successors[this.layout.stateWords] = other.regionOf(state);
      yield* this.storeAll(1, 0);
      if (numbers.push(this.expander.targets[0]) % PIECE_WORK === 0) yield;
    }
    return numbers;
  }

  /** The same for states in any layout that the system has had, where cycles do not count. */
  importVectors(layout: VectorLayout, vectors: readonly (readonly number[])[]): Work<number[]> {
    const vectorOf = (index: number): Int32Array => Int32Array.from(vectors[index]);
    return this.import({ layout, vectorOf, regionOf: () => Region.outside }, [...vectors.keys()]);
  }
}

function shapeOf(layout: VectorLayout): { stateWords: number; successorWords: number } {
  return { stateWords: layout.stateWords, successorWords: successorWordsOf(layout) };
}
