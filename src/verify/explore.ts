// Runs one check's search: on the stepper while the graph is small, then again from the start on kernels.
import { LimitReached } from "../engine/limit.js";
import { Specialiser } from "../engine/specialiser.js";
import type { Stepper } from "../engine/stepper.js";
import { DEFAULT_TUNING, type Tuning } from "../engine/tuning.js";
import { newMemory } from "../engine/wasm/module.js";
import type { Check } from "../run/checks.js";
import { retrace } from "../run/retrace.js";
import type { Run } from "../run/trail.js";
import { Search } from "../search/search.js";
import { CompiledGraph } from "../store/compiled-graph.js";
import type { ModelGraph } from "../store/model-graph.js";
import { SmallGraph } from "../store/small-graph.js";
import { Collector } from "./collector.js";

const SMALL_SLICE = 64;
const PAUSE_MILLISECONDS = 50;

export interface Statistics {
  /** States stored. */
  readonly states: number;
  /** Edges that led to a state already stored. */
  readonly matched: number;
  /** Edges explored. */
  readonly transitions: number;
  readonly depth: number;
  /** What one stored state takes. */
  readonly stateBytes: number;
  /** What the states and the search take. */
  readonly memoryBytes: number;
  readonly seconds: number;
}

export interface Supervision {
  readonly memoryBytes: number;
  /** Called between slices of work. A reason stops the search. */
  pause(statistics: Statistics): Promise<string | undefined>;
  /** How many distinct violations to collect. One by default. */
  readonly maxErrors?: number;
  /** Whether to go on, however long it takes, until the counterexample is a shortest one. */
  readonly shortest?: boolean;
  readonly tuning?: Tuning;
}

export interface Exploration {
  readonly statistics: Statistics;
  /** Distinct ones. A cycle ends the search, so at most the last is a lasso. */
  readonly counterexamples: readonly Run[];
  /** Why it stopped short, if it did. */
  readonly stopped?: string;
}

const memories = new WeakMap<Stepper, Record<"main" | "probe", WebAssembly.Memory>>();

/** The checks of a model share these, as the garbage collector is in no hurry to free one. */
function memoriesOf(stepper: Stepper): Record<"main" | "probe", WebAssembly.Memory> {
  const pair = memories.get(stepper) ?? { main: newMemory(0), probe: newMemory(0) };
  memories.set(stepper, pair);
  return pair;
}

function probeBytes({ probe }: Search<ModelGraph>): number {
  return probe ? probe.graph.memoryBytes + probe.explorer.memoryBytes : 0;
}

function statisticsOf(search: Search<ModelGraph>, started: number): Statistics {
  const { graph, main } = search;
  const { states, transitions } = search.totals;
  return {
    states,
    matched: transitions - states + 1,
    transitions,
    depth: main.depth,
    stateBytes: graph.stateBytes,
    memoryBytes: graph.memoryBytes + main.memoryBytes + probeBytes(search),
    seconds: (performance.now() - started) / 1000,
  };
}

class CheckRun {
  private search: Search<ModelGraph>;
  private readonly started = performance.now();
  private readonly small: SmallGraph;
  private readonly collector: Collector;
  private readonly tuning: Tuning;
  private nextPause = this.started + PAUSE_MILLISECONDS;

  constructor(
    private readonly stepper: Stepper,
    private readonly check: Check,
    private readonly supervision: Supervision,
  ) {
    const { rules } = check;
    this.tuning = supervision.tuning ?? DEFAULT_TUNING;
    this.collector = new Collector((supervision.maxErrors ?? 1) - 1);
    this.small = this.collector.watch(new SmallGraph(stepper, rules, stepper.initial(rules)), true);
    this.search = new Search<ModelGraph>(this.small, { seeksCycles: rules.cycles !== undefined, slice: SMALL_SLICE });
  }

  private get statistics(): Statistics {
    return statisticsOf(this.search, this.started);
  }

  private compiledSearch(): Search<ModelGraph> {
    const { stepper, check, small, collector, supervision } = this;
    const specialiser = new Specialiser(stepper, check.rules, small.states[0], this.tuning);
    const graphWithin = (othersBytes: () => number, ordered: boolean): ModelGraph =>
      collector.watch(
        new CompiledGraph(
          specialiser,
          memoriesOf(stepper)[ordered ? "main" : "probe"],
          small.states,
          () => supervision.memoryBytes - othersBytes(),
        ),
        ordered,
      );
    const main = graphWithin(() => probeBytes(this.search) + this.search.main.memoryBytes, true);
    return new Search(main, {
      seeksCycles: check.rules.cycles !== undefined,
      shortest: supervision.shortest,
      makeProbeGraph: () => graphWithin(() => main.memoryBytes + this.search.main.memoryBytes, false),
    });
  }

  /** Returns whether the search came to its end. */
  private async drive(worthGoingOn: () => boolean): Promise<boolean> {
    if (!worthGoingOn()) return false;
    for (const _ of this.search.run()) {
      if (!worthGoingOn()) return false;
      if (performance.now() < this.nextPause) continue;
      const reason = await this.supervision.pause(this.statistics);
      if (reason) throw new LimitReached(reason);
      this.nextPause = performance.now() + PAUSE_MILLISECONDS;
    }
    return true;
  }

  async run(): Promise<Exploration> {
    const { stepper } = this;
    let stopped: string | undefined;
    try {
      if (stepper.faultOf(this.small.states[0])) return { statistics: this.statistics, counterexamples: [{ steps: [] }] };
      const limit = stepper.work + this.tuning.smallWork;
      if (!(await this.drive(() => stepper.work < limit || this.search.finding !== undefined))) {
        this.search = this.compiledSearch();
        await this.drive(() => true);
      }
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      stopped = error.message;
    }
    const { statistics } = this;
    const { finding, graph, probe } = this.search;
    for (const { marks } of probe ? [graph, probe.graph] : [graph]) stepper.marks.absorb(marks);
    const counterexamples = [...this.collector.runs(), ...(finding ? [retrace(finding.graph, finding.counterexample)] : [])];
    return { statistics, counterexamples, stopped };
  }
}

export function explore(stepper: Stepper, check: Check, supervision: Supervision): Promise<Exploration> {
  return new CheckRun(stepper, check, supervision).run();
}
