// Runs one check's search: on the stepper while the graph is small, then again from the start on kernels.
import { LimitReached } from "../engine/limit.js";
import { Specialiser } from "../engine/specialiser.js";
import type { State, Stepper } from "../engine/stepper.js";
import type { Check } from "../run/checks.js";
import { retrace } from "../run/retrace.js";
import type { Run } from "../run/trail.js";
import { Search } from "../search/search.js";
import { CompiledGraph } from "../store/compiled-graph.js";
import type { ModelGraph } from "../store/model-graph.js";
import { SmallGraph } from "../store/small-graph.js";

/** In the stepper's units: about what it would cost to build a kernel. */
const SMALL_WORK = 3000;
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
  /** Zero sends even the smallest model through a kernel. */
  readonly smallWork?: number;
}

export interface Exploration {
  readonly statistics: Statistics;
  readonly counterexample?: Run;
  /** Why it stopped short, if it did. */
  readonly stopped?: string;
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

function compiledSearch(
  stepper: Stepper,
  { name, rules }: Check,
  sample: readonly State[],
  memoryBytes: number,
): Search<ModelGraph> {
  const specialiser = new Specialiser(stepper, rules, sample[0], name === "safety");
  let search: Search<ModelGraph> | undefined;
  const mainGraph = new CompiledGraph(
    specialiser,
    sample,
    () => memoryBytes - (search ? probeBytes(search) + search.main.memoryBytes : 0),
  );
  const probeAllowance = (): number => memoryBytes - mainGraph.memoryBytes - (search?.main.memoryBytes ?? 0);
  search = new Search<ModelGraph>(
    mainGraph,
    rules.cycles !== undefined,
    () => new CompiledGraph(specialiser, sample, probeAllowance),
  );
  return search;
}

export async function explore(stepper: Stepper, check: Check, supervision: Supervision): Promise<Exploration> {
  const started = performance.now();
  const initial = stepper.initial(check.rules);
  const small = new SmallGraph(stepper, check.rules, initial);
  let search = new Search<ModelGraph>(small, check.rules.cycles !== undefined, undefined, SMALL_SLICE);

  const drive = async (worthGoingOn: () => boolean): Promise<string | undefined> => {
    let nextPause = performance.now() + PAUSE_MILLISECONDS;
    for (const _ of search.run()) {
      if (!worthGoingOn()) return "too large";
      if (performance.now() < nextPause) continue;
      const reason = await supervision.pause(statisticsOf(search, started));
      if (reason) return reason;
      nextPause = performance.now() + PAUSE_MILLISECONDS;
    }
    return undefined;
  };

  let stopped: string | undefined;
  try {
    if (stepper.faultOf(initial)) return { statistics: statisticsOf(search, started), counterexample: { steps: [] } };
    const limit = stepper.work + (supervision.smallWork ?? SMALL_WORK);
    const isSmall = (): boolean => stepper.work < limit;
    stopped = isSmall() ? await drive(() => isSmall() || search.finding !== undefined) : "too large";
    if (stopped === "too large") {
      search = compiledSearch(stepper, check, small.states, supervision.memoryBytes);
      stopped = await drive(() => true);
    }
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    stopped = error.message;
  }
  const { finding, graph, probe } = search;
  for (const { marks } of probe ? [graph, probe.graph] : [graph]) stepper.marks.absorb(marks);
  const statistics = statisticsOf(search, started);
  return finding ? { statistics, counterexample: retrace(finding.graph, finding.counterexample) } : { statistics, stopped };
}
