// Runs one check's search: on the stepper while the graph is small, then again from the start on kernels.
import type { Budget } from "../budget/budget.js";
import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import { type CheckConfig, followsProcesses } from "../promela/analysis/check-config.js";
import { isProcessMove } from "../promela/interpreter/interpreter.js";
import { type Failure, movesOf } from "../promela/interpreter/macro-step.js";
import type { Sample } from "../promela/interpreter/sampler.js";
import { RandomWalkSampler } from "../promela/interpreter/sampler.js";
import type { State, Stepper } from "../promela/interpreter/stepper.js";
import { WorkExhausted } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import { KernelSystem } from "../promela/next-state/kernel-system.js";
import type { PromelaSystem } from "../promela/next-state/promela-system.js";
import { Specialiser } from "../promela/next-state/specialiser.js";
import { StepperSystem } from "../promela/next-state/stepper-system.js";
import { depthReached } from "../search/breadth-first.js";
import type { Search } from "../search/search.js";
import type { WorkFolder } from "../search/sorted/folder.js";
import type { SortedSearch } from "../search/sorted/sorted-search.js";
import { LayoutChanged } from "../search/state-graph.js";
import type { Estimate } from "../store/tables/table.js";
import { Collector } from "./collector.js";
import type { ModelGraph } from "./model-graph.js";
import { processCountOf, runOf, stateOf } from "./model-graph.js";
import type { Resources } from "./resources.js";
import type { SearchGoal } from "./search-goal.js";
import { handoverBytes, mayHandOver, obstacleToSorting, planSortedSearch } from "./sorted-plan.js";
import { NO_STATISTICS, type Statistics } from "./statistics.js";
import type { Question, SearchPlan, StoreChoice } from "./strategy.js";
import { planSearch } from "./strategy.js";
import type { SymbolicGraph } from "./symbolic-graph.js";
import type { Tuning } from "./tuning.js";
import { DEFAULT_TUNING } from "./tuning.js";
import type { Variety } from "./variety.js";

/** What any kernel costs is about what the code for this many statements adds. */
const KERNEL_OVERHEAD_STATEMENTS = 200;
/** Unpacked states take much memory. */
const MAX_SMALL_SCALE = 32;
/** A lossy search that must start again after this many states makes sure that it need not do so twice. */
const DEAR_RESTART_STATES = 1_000_000;
/** Other searches get a turn each time that the transitions have grown by this share. A deep search yields at every state. */
const TURN_GROWTH = 1 / 128;
/** After a timeout or an interruption, an error that has been found still gets this long for its trail. */
export const GRACE_MILLISECONDS = 500;

export { DEPTH_REASON } from "../search/breadth-first.js";

/** How far an explicit search has got. */
export interface ExplicitStanding {
  readonly states: number;
  readonly transitions: number;
  readonly stateWords: number;
  readonly threads: number;
  /** The share of its states that wait to be expanded. */
  readonly frontier: number;
  /** Whether it leaves out interleavings, so that it stores far fewer states than are reachable. */
  readonly reorders: boolean;
  /** How many states each stands for at most, under symmetry. */
  readonly permutations: number;
}

/** Lets another search work between two pieces of a large one. What it throws ends the large one. */
export interface Turns {
  readonly takeTurn?: (standing: ExplicitStanding) => Work;
  /** It hears how many operations on diagrams there have been. */
  readonly takeSymbolicTurn?: (work: number) => Work;
}

/** What one search has to work with. */
export interface SearchContext extends Turns {
  readonly resources: Resources;
  readonly choice?: StoreChoice;
  readonly tuning?: Tuning;
  /** By default, the end of the budget. */
  readonly deadline?: number;
  readonly onProgress?: (statistics: Statistics) => void;
  /** Called before a search takes its large memories, which may use up the address space. */
  readonly beforeKernels?: () => Promise<unknown>;
  /** Where it is kept if it can be. The `name` tells it from the check's other searches. */
  readonly work?: { readonly folder: WorkFolder; readonly check: string; readonly name: string };
}

export interface Exploration {
  readonly stepper: Stepper;
  readonly statistics: Statistics;
  /** Distinct ones. A cycle ends the search, so at most the last is a lasso. */
  readonly counterexamples: readonly Run[];
  /** Why it stopped short, if it did. */
  readonly stopped?: string;
  /** Whether it gave up partial-order reduction as not worth its time. */
  readonly backedOff?: boolean;
  /** With `skipsCycleTrail`: whether it has met an accepting cycle. */
  readonly hasCycle?: boolean;
  /** From a lossy store. */
  readonly estimate?: Estimate;
  /** That of the main search, if it found nothing. It lasts until the next search starts. */
  readonly graph?: ModelGraph;
  /** The same from the symbolic engine. */
  readonly diagram?: SymbolicGraph;
  /** Of a graph that had to make room. */
  readonly variety?: Variety;
}

export function questionOf(config: CheckConfig): Question {
  const { cycles, strongFair, hasPairs, recordsGraph } = config;
  if (!cycles) return "reachability";
  if (followsProcesses(config)) return "quotient-cycle";
  return recordsGraph ? "whole-graph" : strongFair || hasPairs ? "strongly-fair-cycle" : "cycle";
}

/** The end of the reason for a limit that came after the search had found something. */
export const WHILE_RETRACING = "while it worked out the trail of an error";

export function whileRetracing({ message }: LimitReached): string {
  return `${message} ${WHILE_RETRACING}`;
}

function ignoreLimit(error: unknown): void {
  if (!(error instanceof LimitReached)) throw error;
}

const factorial = (count: number): number => (count < 2 ? 1 : count * factorial(count - 1));

class CheckSearch {
  private search?: Search<Failure>;
  private sorted?: SortedSearch<Failure>;
  /** Whether an exact store is known to be too small. */
  private mustSort = false;
  private specialiser?: Specialiser;
  private backedOff?: boolean;
  /** How far the search on the stepper got. It stands until the one on kernels has room for a state. */
  private onStepper: Statistics = NO_STATISTICS;
  /** Why the search is not complete, though it came to its end. */
  private overlooked?: LimitReached;
  private readonly started = performance.now();
  private readonly collector: Collector;
  private readonly tuning: Tuning;
  private readonly budget: Budget;

  constructor(
    private readonly stepper: Stepper,
    private readonly config: CheckConfig,
    private readonly goal: SearchGoal,
    private readonly context: SearchContext,
  ) {
    this.tuning = context.tuning ?? DEFAULT_TUNING;
    this.budget = context.resources.budget;
    this.collector = new Collector((goal.maxErrors ?? 1) - 1, goal.everyState);
  }

  private get maySort(): boolean {
    return !obstacleToSorting(questionOf(this.config), { ...this.goal, ...this.context.choice });
  }

  private get statistics(): Statistics {
    const seconds = (performance.now() - this.started) / 1000;
    if (!this.search || (this.search.totals.states === 0 && this.onStepper.states > 0)) return { ...this.onStepper, seconds };
    const { sorted, context } = this;
    const { graph, explorer, totals, memoryBytes } = this.search;
    const matched = Math.max(0, totals.transitions - totals.states + graph.initialStates);
    return {
      ...totals,
      matched,
      depth: Math.max(0, explorer.depth),
      stateBytes: 4 * (sorted ?? graph).layout.stateWords,
      memoryBytes,
      seconds,
      ...(sorted && { compressed: true }),
      ...(context.work && this.maySort && { resumedStates: sorted?.resumed.states ?? 0 }),
    };
  }

  private *supervised(search: Search<Failure>): Work {
    const { maxStates } = this.goal;
    const takeTurn = this.specialiser && this.context.takeTurn;
    let nextTurn = 0;
    for (const _ of search.run()) {
      if (this.goal.skipsCycleTrail && search.finding?.counterexample.cycle) break;
      if (search.isOver) {
        this.collector.close();
        this.stepper.workLimit = Number.POSITIVE_INFINITY;
      } else if (maxStates !== undefined && !search.finding && search.totals.states > maxStates)
        throw new LimitReached("too many states");
      if (takeTurn && !search.finding && search.totals.transitions >= nextTurn) {
        const standing = this.standingOf(search);
        nextTurn = search.totals.transitions + TURN_GROWTH * standing.transitions;
        yield* takeTurn(standing);
      }
      yield;
    }
  }

  private standingOf({ totals, graph, explorer }: Search<Failure>): ExplicitStanding {
    const { config, context, stepper } = this;
    const groups = (config.symmetry && stepper.system.reductions.symmetry?.groups) || [];
    // Other searches start afresh in each run. A share of the earlier runs' work could leave no time for this one.
    const resumed = this.sorted?.resumed ?? NO_STATISTICS;
    return {
      states: totals.states - resumed.states,
      transitions: Math.max(0, totals.transitions - resumed.transitions),
      stateWords: graph.layout.stateWords,
      threads: (this.sorted ?? context.resources.pool).threads,
      frontier: explorer.frontier ?? 0,
      reorders: config.symmetry === true || (config.stubborn === true && !this.backedOff),
      permutations: groups.reduce((product, { size }) => product * factorial(size), 1),
    };
  }

  /** The last level is expanded to see whether it is stuck, or leads anywhere new. A step that fails there is one too many. */
  private overlookPastBound(graph: ModelGraph, maxDepth: number): void {
    const { tolerates } = graph;
    graph.tolerates = (state, failure) => {
      const isPast = this.search?.explorer.depth === maxDepth && movesOf(failure.path).some(({ mover }) => isProcessMove(mover));
      if (isPast) this.overlooked = depthReached(maxDepth);
      return isPast || (tolerates?.(state, failure) ?? false);
    };
  }

  private planFor(newSystem: () => PromelaSystem, isSmall: boolean, newProbeSystem?: () => PromelaSystem): SearchPlan<Failure> {
    const { context, tuning, collector } = this;
    return {
      question: questionOf(this.config),
      newSystem,
      newProbeSystem,
      choice: isSmall ? {} : (context.choice ?? {}),
      tuning,
      shortest: this.goal.shortest,
      maxDepth: this.goal.maxDepth,
      // pan lets a process start others before those move, which decides the pids that they get.
      rank: this.goal.inModelOrder ? (graph, state) => processCountOf(graph as ModelGraph, state) : undefined,
      isSmall,
      onGraph: (graph, ordered) => {
        collector.watch(graph as ModelGraph, ordered);
        if (this.goal.counts) graph.tolerates = () => true;
        if (this.goal.maxDepth !== undefined) this.overlookPastBound(graph as ModelGraph, this.goal.maxDepth);
      },
    };
  }

  private drive(search: Search<Failure>): Promise<void> {
    this.search = search;
    return this.budget.run(this.supervised(search), () => this.context.onProgress?.(this.statistics));
  }

  /** On an exact store while that has room, and then in sorted runs. */
  private async searchExactly(plan: SearchPlan<Failure>, specialiser: Specialiser): Promise<void> {
    const { budget, context } = this;
    const { resources, work, choice } = context;
    const { config } = specialiser;
    let before: Search<Failure> | undefined;
    if (!work && !choice?.compress && !this.mustSort) {
      const spared = handoverBytes(specialiser.kernel.vector.stateWords, resources);
      const hasSequel = ({ message }: LimitReached): boolean =>
        message === LIMITS.memory &&
        spared > 0 &&
        before !== undefined &&
        !before.finding &&
        mayHandOver(before as Search<unknown>);
      budget.reserve(spared);
      try {
        before = planSearch({ ...plan, hasSequel }, resources);
        return await this.drive(before);
      } catch (error) {
        if (!(error instanceof LimitReached && hasSequel(error))) throw error;
      } finally {
        budget.release(spared);
      }
      await resources.pool.stop();
    }
    const name = JSON.stringify([work?.name, { ...config, claim: config.claim?.firstCode, observed: undefined }]);
    const [search, sorted] = planSortedSearch(
      plan,
      resources,
      { config },
      { folder: work?.folder.search(work.check, name), before },
    );
    this.sorted = sorted;
    await this.drive(search);
  }

  /** Returns whether that has answered the check. */
  private async searchOnStepper(initial: State): Promise<boolean> {
    const { stepper, config } = this;
    const scale = Math.min(MAX_SMALL_SCALE, 1 + stepper.system.model.statements.length / KERNEL_OVERHEAD_STATEMENTS);
    stepper.workLimit = stepper.work + scale * this.tuning.smallWork;
    try {
      await this.drive(
        planSearch(
          this.planFor(() => new StepperSystem(stepper, config, initial), true),
          this.context.resources,
        ),
      );
    } catch (error) {
      // Packed states need far less memory.
      if (error instanceof WorkExhausted || (error instanceof LimitReached && error.message === LIMITS.memory)) return false;
      throw error;
    } finally {
      stepper.workLimit = Number.POSITIVE_INFINITY;
    }
    if (this.context.choice?.compress && this.maySort) return false;
    // Whoever asks for a lossy store gets that store's answer, even where an exact one was to be had.
    return this.search?.finding !== undefined || (this.context.choice?.store ?? "exact") === "exact";
  }

  private async searchOnKernels(initial: State): Promise<void> {
    const { stepper, tuning, context } = this;
    this.onStepper = this.statistics;
    await context.beforeKernels?.();
    const small = this.search?.graph as ModelGraph | undefined;
    const [[, size] = [0, 0]] = small?.store.filled ?? [];
    const sample: Sample = small && size > 0 ? { length: size, at: (state) => stateOf(small, state) } : [initial];
    this.backedOff =
      this.config.stubborn && !new RandomWalkSampler(stepper, this.config).stubbornSetsPay(sample, tuning.trialWork);
    const config = this.backedOff ? { ...this.config, stubborn: false } : this.config;
    await this.budget.pause();
    const specialiser = new Specialiser(stepper, config, initial, sample, tuning);
    this.specialiser = specialiser;
    const withoutSymmetry = (): PromelaSystem => {
      const plain = { ...config, symmetry: false };
      return new KernelSystem(new Specialiser(stepper, plain, stepper.initial(plain), sample, tuning));
    };
    const plan = this.planFor(() => new KernelSystem(specialiser), false, followsProcesses(config) ? withoutSymmetry : undefined);
    for (;;) {
      try {
        return await (this.maySort ? this.searchExactly(plan, specialiser) : this.drive(planSearch(plan, context.resources)));
      } catch (error) {
        if (!(error instanceof LayoutChanged)) throw error;
        if (this.sorted) {
          [this.search, this.sorted, this.mustSort] = [undefined, undefined, true];
          await context.resources.reclaim();
          continue;
        }
        if (this.statistics.states >= DEAR_RESTART_STATES) specialiser.stopFitting();
        this.budget.reservedBytes = context.resources.arenaBytes;
      }
    }
  }

  async run(): Promise<Exploration> {
    const { stepper, budget, context } = this;
    let stopped: string | undefined;
    await context.resources.reclaim();
    await budget.pause();
    try {
      budget.until(context.deadline ?? budget.end);
      const initial = stepper.initial(this.config);
      if (stepper.faultOf(initial))
        return { stepper, statistics: { ...this.statistics, states: 1 }, counterexamples: [{ steps: [] }] };
      if (!(await this.searchOnStepper(initial))) await this.searchOnKernels(initial);
      if (this.overlooked && !this.search?.finding) throw this.overlooked;
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      stopped = this.sorted?.isRetracing && !this.search?.finding ? whileRetracing(error) : error.message;
    }
    budget.until(budget.end, GRACE_MILLISECONDS);
    this.specialiser?.reportCoverage();
    const { backedOff, search, sorted } = this;
    const [formerStates = 0, states = 0] = (stopped && search?.explorer.levels) || [];
    const statistics = {
      ...this.statistics,
      ...(formerStates > 0 && { frontier: { states, formerStates } }),
      ...(stopped && !context.work && context.resources.host.openWork && this.maySort && { suitsWork: true }),
    };
    const { runs } = this.collector;
    if (this.goal.skipsCycleTrail && search?.finding?.counterexample.cycle)
      return { stepper, statistics, counterexamples: [], hasCycle: true };
    try {
      if (search?.finding?.graph.store.migrating) throw new LimitReached(stopped ?? LIMITS.memory);
      if (search?.finding) runs.push(await budget.run(runOf(search.finding.graph as ModelGraph, search.finding.counterexample)));
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      stopped = whileRetracing(error);
    }
    if (stopped && sorted && runs.length === 0) await budget.run(sorted.fillSample()).catch(ignoreLimit);
    const graph = runs.length === 0 ? (search?.graph as ModelGraph | undefined) : undefined;
    const estimate = search?.graph.store.records.kind.estimate(search.graph.stored);
    return { stepper, statistics, counterexamples: runs, stopped, backedOff, estimate, graph };
  }
}

/** The stepper must have the budget of the context's resources. */
export async function explore(
  stepper: Stepper,
  config: CheckConfig,
  goal: SearchGoal,
  context: SearchContext,
): Promise<Exploration> {
  const found = await new CheckSearch(stepper, config, goal, context).run();
  // The graph is of no more use, and replaying a long trail needs the room.
  if (found.counterexamples.length > 0) await context.resources.reclaim();
  return found;
}
