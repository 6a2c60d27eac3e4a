// Runs one check's search: on the stepper while the graph is small, then again from the start on kernels.

import type { Check } from "../promela/checks.js";
import { Marks } from "../promela/codegen/marks.js";
import { Scout } from "../promela/codegen/scouting.js";
import { Specialiser } from "../promela/codegen/specialiser.js";
import { DEFAULT_TUNING, type Tuning } from "../promela/codegen/tuning.js";
import { retrace } from "../promela/interpreter/retrace.js";
import type { State, Stepper } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import { BreadthFirst } from "../search/breadth-first.js";
import { type EdgeTable, newEdgeTable } from "../search/edge-table.js";
import { needsSurvey, Survey } from "../search/graph/survey.js";
import { Search } from "../search/search.js";
import { CompiledGraph, LayoutChanged } from "../store/compiled-graph.js";
import type { ModelGraph } from "../store/model-graph.js";
import { SmallGraph } from "../store/small-graph.js";
import type { Estimate } from "../store/tables/table.js";
import { LimitReached } from "../wasm/limit.js";
import { PAUSE_MILLISECONDS } from "./analysis.js";
import { Collector } from "./collector.js";
import { bytesOf, compiledSearch, type StoreChoice } from "./compiled-search.js";
import type { Resources } from "./resources.js";

const SMALL_SLICE = 64;
/** What any kernel costs is about what the code for this many statements adds. */
const KERNEL_OVERHEAD_STATEMENTS = 200;
/** Unpacked states take much memory. */
const MAX_SMALL_SCALE = 32;
const SMALL_EDGE_BYTES = 2 ** 26;
/** A lossy search that must start again after this many states makes sure that it need not do so twice. */
const DEAR_RESTART_STATES = 1_000_000;
const SAMPLED_STATES = 2000;

export interface Statistics {
  /** States stored. */
  readonly states: number;
  /** Edges that led to a state already stored. */
  readonly matched: number;
  /** Edges explored. */
  readonly transitions: number;
  readonly depth: number;
  /** What one state takes, packed. */
  readonly stateBytes: number;
  /** What the states and the search take. */
  readonly memoryBytes: number;
  readonly seconds: number;
}

export interface Supervision extends StoreChoice {
  readonly resources: Resources;
  /** Called between slices of work. A reason stops the search. */
  pause(statistics: Statistics): Promise<string | undefined>;
  /** Called before a search takes its large memories, which may use up the address space. */
  beforeKernels?(): Promise<unknown>;
  /** How many distinct violations to collect. One by default. */
  readonly maxErrors?: number;
  /** Whether to go on, however long it takes, until the counterexample is a shortest one. */
  readonly shortest?: boolean;
  /** The search stops soon after it has stored this many. */
  readonly maxStates?: number;
  readonly tuning?: Tuning;
}

export interface Exploration {
  readonly statistics: Statistics;
  /** Distinct ones. A cycle ends the search, so at most the last is a lasso. */
  readonly counterexamples: readonly Run[];
  /** Why it stopped short, if it did. */
  readonly stopped?: string;
  /** Whether it gave up partial-order reduction as not worth its time. */
  readonly backedOff?: boolean;
  /** From a lossy store. */
  readonly estimate?: Estimate;
  /** Some of the stored states, evenly spread. It must be called before the next check starts. */
  sample(): State[];
  /** Of the main search. Like its edges, it lasts until the next check starts. */
  readonly graph: ModelGraph;
  /** Only for rules that record the graph. */
  edges(): EdgeTable;
}

class CheckRun {
  private search: Search<ModelGraph>;
  private readonly started = performance.now();
  private readonly small: SmallGraph;
  private readonly smallEdges?: EdgeTable;
  private readonly collector: Collector;
  private readonly tuning: Tuning;
  private backedOff?: boolean;
  private nextPause = this.started + PAUSE_MILLISECONDS;

  constructor(
    private readonly stepper: Stepper,
    private readonly check: Check,
    private readonly supervision: Supervision,
  ) {
    const { rules } = check;
    this.tuning = supervision.tuning ?? DEFAULT_TUNING;
    this.collector = new Collector((supervision.maxErrors ?? 1) - 1);
    const graph = this.collector.watch(new SmallGraph(stepper, rules, stepper.initial(rules)), true);
    this.smallEdges = rules.cycles && newEdgeTable(SMALL_EDGE_BYTES);
    const survey = this.smallEdges && needsSurvey(rules) ? new Survey(graph, this.smallEdges) : undefined;
    const explorer = survey ?? new BreadthFirst(graph, this.smallEdges);
    this.small = graph;
    this.search = new Search<ModelGraph>(
      { graph, explorer },
      { ordered: !rules.cycles || survey !== undefined, slice: SMALL_SLICE },
    );
  }

  private get statistics(): Statistics {
    const { main, probe, totals } = this.search;
    return {
      ...totals,
      matched: Math.max(0, totals.transitions - totals.states + 1),
      depth: main.explorer.depth,
      stateBytes: main.graph.stateBytes,
      memoryBytes: bytesOf(main) + bytesOf(probe),
      seconds: (performance.now() - this.started) / 1000,
    };
  }

  /** Returns whether the search came to its end. */
  private async drive(worthGoingOn: () => boolean): Promise<boolean> {
    const { pause, resources, maxStates = Number.POSITIVE_INFINITY } = this.supervision;
    if (!worthGoingOn()) return false;
    for (const _ of this.search.run()) {
      if (!worthGoingOn()) return false;
      if (!this.search.finding && this.search.totals.states > maxStates) throw new LimitReached("too many states");
      // Each part checks its own growth against the others, but they grow in steps.
      if (bytesOf(this.search.main) + bytesOf(this.search.probe) > resources.memoryBytes) throw new LimitReached("out of memory");
      if (performance.now() < this.nextPause) continue;
      const reason = resources.exhausted ? "out of memory" : await pause(this.statistics);
      if (reason) throw new LimitReached(reason);
      this.nextPause = performance.now() + PAUSE_MILLISECONDS;
    }
    return true;
  }

  private async driveKernels(): Promise<void> {
    const { stepper, check, small, collector, supervision, tuning } = this;
    await supervision.beforeKernels?.();
    this.backedOff = check.rules.stubborn && !new Scout(stepper, check.rules).stubbornSetsPay(small.states, tuning.trialWork);
    const rules = this.backedOff ? { ...check.rules, stubborn: false } : check.rules;
    const specialiser = new Specialiser(stepper, rules, small.states[0], tuning, this.lossy);
    for (;;) {
      this.search = compiledSearch({ ...supervision, specialiser, sample: small.states, collector, tuning });
      try {
        await this.drive(() => true);
        return;
      } catch (error) {
        if (!(error instanceof LayoutChanged)) throw error;
        if (this.search.totals.states >= DEAR_RESTART_STATES) specialiser.stopFitting();
      }
    }
  }

  private get lossy(): boolean {
    return (this.supervision.store ?? "exact") !== "exact";
  }

  async run(): Promise<Exploration> {
    const { stepper } = this;
    const sample = (): State[] => this.search.main.graph.sample(SAMPLED_STATES);
    const edges = (): EdgeTable =>
      (this.search.main.graph === this.small && this.smallEdges) || this.supervision.resources.main.edges;
    let stopped: string | undefined;
    try {
      if (stepper.faultOf(this.small.states[0]))
        return { statistics: this.statistics, counterexamples: [{ steps: [] }], sample, graph: this.small, edges };
      const scale = Math.min(MAX_SMALL_SCALE, 1 + stepper.system.model.statements.length / KERNEL_OVERHEAD_STATEMENTS);
      const limit = stepper.work + scale * this.tuning.smallWork;
      const isSmall = (): boolean => stepper.work < limit && this.small.memoryBytes < this.supervision.resources.memoryBytes / 2;
      const ended = await this.drive(() => isSmall() || this.search.finding !== undefined);
      // Whoever asks for a lossy store gets that store's answer, even where an exact one was to be had.
      if (!ended || (this.lossy && !this.search.finding)) await this.driveKernels();
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      stopped = error.message;
    }
    const { statistics } = this;
    const { finding, main, probe } = this.search;
    const workerMarks = this.supervision.resources.workerMemories.map((memory) => new Marks(stepper.system, memory));
    for (const marks of [main.graph.marks, ...(probe ? [probe.graph.marks] : []), ...workerMarks]) stepper.marks.absorb(marks);
    const counterexamples = [...this.collector.runs, ...(finding ? [retrace(finding.graph, finding.counterexample)] : [])];
    const estimate = main.graph instanceof CompiledGraph ? main.graph.store.estimate : undefined;
    return { statistics, counterexamples, stopped, backedOff: this.backedOff, estimate, sample, graph: main.graph, edges };
  }
}

export function explore(stepper: Stepper, check: Check, supervision: Supervision): Promise<Exploration> {
  return new CheckRun(stepper, check, supervision).run();
}
