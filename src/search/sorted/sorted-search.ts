// Breadth-first search with delayed duplicate detection (Stern and Dill 1998; Korf 2004), on sorted and compressed runs.
// The successors of a level are gathered as candidates. One merge then drops those that are known, and leaves the next level.
// Every step leaves the `Standing` whole, so the search can stop after any, and go on in another process.
import { type Budget, LimitReached } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import {
  type NextState,
  type SlowPath,
  successorWordsOf,
  type TransitionSystem,
  type VectorLayout,
} from "../../lts/next-state.js";
import { leastPageBytes, type Run, statesIn } from "../../store/sorted/page.js";
import { PagePool } from "../../store/sorted/page-pool.js";
import type { Counterexample, Explorer } from "../explorer.js";
import type { Host } from "../host.js";
import type { Totals } from "../search.js";
import { LayoutChanged, type StateGraph } from "../state-graph.js";
import { Checkpoints } from "./checkpoints.js";
import { convertPages } from "./conversion.js";
import type { SearchFolder } from "./folder.js";
import { type Handover, takeOver } from "./handover.js";
import { pagesIn } from "./items.js";
import { crowdsMemory, mergeRuns, takeCompaction, takeSurplus } from "./merging.js";
import { newTracing, PathFinder } from "./path.js";
import { sampleOf, seekWitnesses } from "./sample.js";
import { sizesFor, workspaceBytes } from "./sizes.js";
import { resolveAll } from "./slow-states.js";
import { nextPages } from "./splitting.js";
import { addLevel, type Destination, type Merging, newStanding, pagesOf, type Standing, type Tracing } from "./standing.js";
import { Steps } from "./steps.js";
import { ThreadQueue } from "./thread-queue.js";

const CONVERTED_PAGES = 256;

export interface SortedOptions<Violation> {
  readonly budget: Budget;
  readonly host: Host;
  readonly threads: number;
  /** Makes the graph that gets a counterexample's states, or else a sample. It also says which violations are tolerated. */
  readonly newGraph: () => StateGraph<Violation>;
  /** The sample has a state in which each of these is true, if any has. */
  readonly propositions: readonly number[];
  readonly folder?: SearchFolder;
  readonly handover?: Handover;
}

export class SortedSearch<Violation> implements Explorer {
  readonly graph: StateGraph<Violation>;
  /** Those that a checkpoint had. */
  readonly resumed: Totals;
  private readonly standing: Standing;
  private readonly steps: Steps;
  private readonly checkpoints?: Checkpoints;
  private nextState: NextState & SlowPath<Violation>;
  /** That of the pages that are still to be converted. */
  private formerLayout?: VectorLayout;
  private peakBytes = 0;
  /** Whether there is anything to save. */
  private hasChanged = false;

  constructor(
    private readonly system: TransitionSystem<Violation>,
    private readonly options: SortedOptions<Violation>,
  ) {
    const { budget, host, threads, folder } = options;
    const { storable, layout: newest } = system;
    this.checkpoints = folder && storable && new Checkpoints(folder, storable);
    const resumed = this.checkpoints?.resumed;
    this.standing = resumed?.standing ?? newStanding();
    this.newStates = statesIn(this.standing.merging?.output ?? []);
    this.resumed = { states: this.states, transitions: this.transitions };
    this.formerLayout = this.checkpoints?.formerLayout;
    this.nextState = system.open();
    this.checkpoints?.follow(this.nextState, this.formerLayout);

    const words = Math.max(this.words, newest.stateWords);
    const own = sizesFor(words, budget.memoryBytes, threads, folder !== undefined);
    const sizes = resumed && resumed.pageBytes >= leastPageBytes(words) ? { ...own, pageBytes: resumed.pageBytes } : own;
    budget.reserve(workspaceBytes(sizes, threads));
    const pool = PagePool.empty(sizes.pageBytes, budget.memoryBytes);
    const forWorker = (thread: number): unknown => this.nextState.forWorker?.(thread);
    const ownQueue = threads > 1 && this.nextState.forWorker ? new ThreadQueue(threads, host, pool, sizes, forWorker) : undefined;
    const queue = folder && storable ? folder.newQueue(threads, sizes, storable) : ownQueue;
    this.steps = new Steps(this.nextState, sizes, pool, budget, queue, folder?.pages);
    this.graph = options.newGraph();
  }

  private get words(): number {
    return this.nextState.layout.stateWords;
  }

  get layout(): VectorLayout {
    return this.nextState.layout;
  }

  get threads(): number {
    return this.steps.threads;
  }

  get depth(): number {
    return this.standing.depth;
  }

  get states(): number {
    const { states, merging } = this.standing;
    return states + (merging?.into === "frontier" && merging.onlyNew ? this.newStates : 0);
  }

  /** Those of the next level that a merge has written. */
  private newStates = 0;

  get transitions(): number {
    return this.standing.transitions + this.standing.levelTransitions;
  }

  /** Whether it has met a violation. */
  get isRetracing(): boolean {
    const { tracing, outcome = {} } = this.standing;
    return tracing !== undefined || "path" in outcome;
  }

  get levels(): readonly [number, number] {
    return this.standing.levels;
  }

  get frontier(): number {
    return this.standing.levels[1] / Math.max(1, this.standing.states);
  }

  get memoryBytes(): number {
    return this.peakBytes + workspaceBytes(this.steps.sizes, this.options.threads);
  }

  /** It throws a `LayoutChanged` if the states outgrow its pages. Another search of the system then has larger ones. */
  *run(): Work<Counterexample | undefined> {
    const { standing, options } = this;
    try {
      if (standing.depth < 0) yield* this.start(options.handover);
      while (!standing.outcome) {
        yield* this.step();
        this.endStep();
        yield;
      }
    } finally {
      if (this.hasChanged) this.saveIfPossible();
      options.folder?.close();
    }
    const { outcome } = standing;
    const numbers = yield* this.graph.importVectors(this.layout, "path" in outcome ? outcome.path : outcome.witnesses);
    if (!("path" in outcome)) return undefined;
    if (yield* this.graph.resolve(numbers[numbers.length - 1], "none")) throw new Error("a failing state does not fail again");
    return { stem: numbers };
  }

  /** Call it when the search is of no more use. It settles once its threads have let go of their memory. */
  stop(): Promise<unknown> {
    return this.steps.queue?.stop() ?? Promise.resolve();
  }

  /** Gives the graph a sample of the states, for a search that has stopped short. */
  *fillSample(): Work {
    yield* this.graph.importVectors(this.layout, sampleOf(this.standing));
  }

  private readonly endStep = (): void => {
    this.peakBytes = Math.max(this.peakBytes, this.steps.pool.usedBytes);
    this.hasChanged = true;
    if (this.checkpoints?.isDue) this.save();
  };

  private save(): void {
    this.steps.flush();
    this.checkpoints?.save(this.standing, this.steps.sizes.pageBytes);
    this.hasChanged = false;
  }

  /** The checkpoint before stands if the disk is full. */
  private saveIfPossible(): void {
    try {
      this.save();
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
    }
  }

  private *start(handover?: Handover): Work {
    const { standing, steps, nextState } = this;
    if (handover) yield* takeOver(standing, steps, nextState, handover);
    if (standing.depth >= 0) return;
    const gatherer = steps.worker.gather();
    gatherer.add(nextState.successors, nextState.initial(), successorWordsOf(this.layout), 0);
    this.addCandidates(gatherer.finish());
    this.beginMerge(standing.candidates.splice(0), "frontier", true);
  }

  private addCandidates(runs: readonly Run[]): void {
    this.steps.keep(runs.flat());
    this.standing.candidates.push(...runs);
  }

  private beginMerge(inputs: readonly Run[], into: Destination, onlyNew: boolean): void {
    this.standing.merging = { inputs, into, onlyNew, output: [] };
  }

  private *step(): Work {
    const { standing, steps } = this;
    if (standing.merging) return yield* this.merge(standing.merging);
    const surplus = takeSurplus(standing.candidates);
    if (surplus) return this.beginMerge(surplus, "candidates", false);
    if (standing.tracing) return yield* this.trace(standing.tracing);
    if (standing.conversions.length > 0) return yield* this.convert();
    if (standing.frontier.length === 0) return yield* this.findWitnesses();
    if (standing.expandedPages === standing.frontier.length)
      return this.beginMerge(standing.candidates.splice(0), "frontier", true);
    if (crowdsMemory(standing, steps)) return this.beginMerge(standing.candidates.splice(0), "candidates", true);
    yield* this.expand();
  }

  private *trace(tracing: Tracing): Work {
    const { standing } = this;
    const finder = new PathFinder(standing, tracing, this.steps, this.steps.expanding);
    if (finder.depth === 0) return this.finish({ path: tracing.path.toReversed() });
    if (yield* finder.index()) return;
    if (standing.candidates.length > 1) return this.beginMerge(standing.candidates.splice(0), "candidates", false);
    if (yield* finder.seekParent(this.nextState)) return;
    // The failing step, or the probe, has met a larger value. The violation will turn up again.
    this.relayout();
  }

  private *findWitnesses(): Work {
    const { standing } = this;
    standing.witnessing ??= { witnesses: [], sought: this.options.propositions, examinedPages: 0 };
    const { witnessing } = standing;
    for (const page of standing.visited.flat().slice(witnessing.examinedPages)) {
      if (witnessing.sought.length === 0) break;
      seekWitnesses(this.steps.worker, page, witnessing);
      this.endStep();
      yield;
    }
    this.finish({ witnesses: witnessing.witnesses });
  }

  private finish(outcome: Standing["outcome"]): void {
    const { standing } = this;
    this.steps.release(pagesOf(standing));
    Object.assign(standing, { visited: [], frontier: [], tracing: undefined, witnessing: undefined, outcome });
  }

  private *merge(merging: Merging): Work {
    const { standing, steps } = this;
    // Most states that are met again are recent ones.
    const known = merging.onlyNew ? [...standing.visited, standing.frontier].reverse() : [];
    const run = yield* mergeRuns(steps, merging, known, this.words + (standing.tracing ? 1 : 0), () => {
      this.newStates = statesIn(merging.output);
      if (merging.from) this.endStep();
    });
    this.newStates = 0;
    standing.merging = undefined;
    if (merging.into !== "frontier") return void standing[merging.into].push(run);
    if (standing.frontier.length > 0) standing.visited.push(standing.frontier);
    standing.frontier = run;
    standing.expandedPages = 0;
    if (merging.onlyNew && run.length > 0) addLevel(standing, statesIn(run));
    const compaction = takeCompaction(standing, steps);
    if (compaction) this.beginMerge(compaction, "visited", false);
  }

  private *expand(): Work {
    const { standing, steps, nextState, graph } = this;
    const started = performance.now();
    const depth = standing.depth + 1;
    const items = nextPages(standing.frontier, standing.expandedPages, steps.expanding).map(
      (pages) => ({ kind: "expand", pages, depth }) as const,
    );
    const results = yield* steps.run(items);
    for (const { notes } of results) if (notes) this.system.storable?.absorb(notes);

    const gatherer = steps.worker.gather();
    let [transitions, beforeState] = [results.reduce((sum, result) => sum + result.transitions, 0), 0];
    const declined = results.map((result) => result.declined);
    const stop = yield* resolveAll(steps.worker, nextState, declined, (piece, isFirst) => {
      if (isFirst) beforeState = transitions;
      if (piece.kind === "restart") transitions = beforeState;
      if (piece.kind === "successors") {
        gatherer.add(nextState.successors, piece.count, successorWordsOf(this.layout), depth);
        transitions += piece.count;
      }
      return piece.kind === "relayout" || (piece.kind === "violation" && !graph.tolerates?.(0, piece.violation));
    });
    const slow = gatherer.finish();
    if (stop) {
      steps.release([...results.flatMap(pagesIn), ...slow.flat()]);
      if (stop.piece.kind === "relayout") return this.relayout();
      steps.release(standing.candidates.splice(0).flat());
      standing.tracing = newTracing(standing, stop.state);
      return;
    }
    steps.release(declined.flat());
    standing.candidates.push(...results.flatMap(({ runs }) => runs));
    this.addCandidates(slow);
    const pages = items.flatMap((item) => item.pages);
    standing.expandedPages += pages.length;
    standing.levelTransitions += transitions;
    const sources = statesIn(pages);
    steps.expanding.record(sources, started);
    yield sources;
  }

  /** The level starts again once every page has been converted. */
  private relayout(): void {
    const { standing, steps, layout } = this;
    // A limit may stop what follows, so the standing must be whole by then.
    steps.release(standing.candidates.splice(0).flat());
    Object.assign(standing, { tracing: undefined, expandedPages: 0, levelTransitions: 0 });
    if (leastPageBytes(this.system.layout.stateWords) > steps.sizes.pageBytes) throw new LayoutChanged();
    const nextState = this.system.open();
    steps.relayout(nextState);
    this.checkpoints?.follow(nextState, layout);
    [this.formerLayout, this.nextState] = [layout, nextState];
    standing.conversions = [
      { pages: standing.visited.flat(), into: "visited" },
      { pages: [...standing.frontier], into: "frontier" },
    ];
    Object.assign(standing, { visited: [], frontier: [] });
  }

  private *convert(): Work {
    const { standing, steps, nextState, formerLayout = this.layout } = this;
    const [{ pages, into }] = standing.conversions;
    if (pages.length === 0) {
      standing.conversions.shift();
      return this.beginMerge(standing.candidates.splice(0), into, false);
    }
    // In memory, the old pages make room for the new as it goes.
    const count = Math.max(1, Math.min(CONVERTED_PAGES, Math.floor(steps.spareBytes / steps.sizes.pageBytes / 16)));
    this.addCandidates(yield* convertPages(steps, nextState, formerLayout, pages.slice(-count)));
    steps.release(pages.splice(-count));
  }
}
