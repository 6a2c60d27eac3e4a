// Runs a main search with a probe beside it, and shortens what they find.
import { LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { Counterexample, Explorer } from "./explorer.js";
import { Probe } from "./probe.js";
import { hasRoomToShorten, lengthOf, shorten } from "./shorten.js";
import type { StateGraph } from "./state-graph.js";

/** The probe gets its turn after about this many states of the main search, or this many bytes of successors. */
const SLICE = { firstStates: 64, states: 16_384, bytes: 2 ** 23 };
/** The probe's share of the work is the square of the frontier's share of the states, within these bounds. */
const PROBE_SHARE = { min: 0.005, max: 0.5 };
/** Expanding a state that leads to no new one is work too, so the new states of a slice count this many times. */
const SLACK = 4;
/** After the probe has found an error, the main search may store this much more to find the shortest. */
const CHEAP = { states: 500_000, bytes: 2 ** 26 };
const SHORTENING_EFFORT = 20_000;

export interface Finding<Violation> {
  readonly graph: StateGraph<Violation>;
  readonly counterexample: Counterexample;
}

export interface SearchOptions<Violation> {
  /** Whether a counterexample of the main search needs no shortening. */
  readonly ordered: boolean;
  readonly probes: boolean;
  /** How many states the main search stores before the probe starts. */
  readonly probesAfter?: number;
  /** Whether the main graph is exact and numbered without gaps. Otherwise a counterexample is shortened in the second graph. */
  readonly shortensInPlace: boolean;
  /** Makes a second, exact graph. The probe has its own, so that the main one stays in order of depth. */
  readonly secondGraph: () => StateGraph<Violation>;
  /** Whether the main search goes on to its own finding, whatever the probe has found. */
  readonly shortest?: boolean;
  /** How many states beyond the counterexample each pass of the shortening expands. */
  readonly shorteningEffort?: number;
  /** Whether another search will take over from one that this limit has stopped. */
  readonly hasSequel?: (limit: LimitReached) => boolean;
}

export interface Totals {
  readonly states: number;
  readonly transitions: number;
}

export class Search<Violation> {
  /** The best counterexample so far. */
  finding?: Finding<Violation>;
  /** Whether the search for errors is over, so that only shortening is left. */
  isOver = false;
  private second?: StateGraph<Violation>;
  private probe?: Probe;
  private probing?: Work<Counterexample | undefined>;
  /** The work that the probe is owed. It is minus infinity once the probe has ended. */
  private probeCredit = 0;
  private slice = SLICE.firstStates;
  private finalTotals?: Totals;

  constructor(
    readonly graph: StateGraph<Violation>,
    readonly explorer: Explorer,
    private readonly options: SearchOptions<Violation>,
  ) {}

  /** Those of the main search. Shortening goes over old ground, and is not counted. */
  get totals(): Totals {
    const { graph, explorer } = this;
    return (
      this.finalTotals ?? { states: explorer.states ?? graph.stored, transitions: explorer.transitions ?? graph.transitions }
    );
  }

  get memoryBytes(): number {
    return [this.graph, this.explorer, this.second, this.probe].reduce((sum, part) => sum + (part?.memoryBytes ?? 0), 0);
  }

  private get stored(): number {
    return this.explorer.transitions === undefined ? this.graph.stored : this.totals.states;
  }

  private get stateBytes(): number {
    return 4 * this.graph.layout.stateWords;
  }

  /** It may be dropped wherever it yields. It throws a `LimitReached` if it can neither finish nor find an error. */
  *run(): Work {
    const { graph, options } = this;
    yield* graph.start();
    let found: Counterexample | undefined;
    try {
      found = yield* this.runMain();
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      // The probe needs little memory, so it may still get somewhere, but not for longer than the user has waited already.
      if (!this.finding && this.probe && !options.hasSequel?.(error)) yield* this.runProbe(this.stored / 8);
      if (!this.finding) throw error;
    }
    this.finalTotals = this.totals;
    this.isOver = true;
    if (found && (!this.finding || options.ordered || lengthOf(found) < lengthOf(this.finding.counterexample))) {
      this.finding = { graph, counterexample: found };
      if (options.ordered) return;
    }
    yield;
    try {
      if (this.finding && hasRoomToShorten(graph, this.finding.counterexample)) yield* this.shorten(this.finding);
    } catch (error) {
      // A long counterexample is better than none.
      if (!(error instanceof LimitReached)) throw error;
    }
  }

  private *runMain(): Work<Counterexample | undefined> {
    const { explorer, options } = this;
    const main = explorer.run();
    let [work, stored, transitions] = [0, 0, 0];
    let [mostStored, workLeft] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
    try {
      for (let step = main.next(); ; step = main.next()) {
        if (step.done) return step.value;
        work += step.value ?? 0;
        yield;
        if (work < this.slice) continue;
        workLeft -= work;
        if (this.stored >= mostStored || workLeft <= 0) return undefined;
        if (options.probes && !this.finding && this.stored >= (options.probesAfter ?? 0)) {
          const share = Math.min(PROBE_SHARE.max, Math.max(PROBE_SHARE.min, Math.max(0, explorer.frontier ?? 1) ** 2));
          yield* this.runProbe(share * Math.min(work, 1 + SLACK * (this.stored - stored)));
          const cheap = Math.max(Math.min(CHEAP.states, CHEAP.bytes / this.stateBytes), this.stored / 4);
          if (this.finding && !options.shortest) mostStored = workLeft = this.stored + cheap;
        }
        const bytes = Math.max(0, this.totals.transitions - transitions) * this.stateBytes;
        this.slice = Math.min(SLICE.states, Math.ceil(this.slice * Math.min(2, SLICE.bytes / (1 + bytes))));
        [work, stored, transitions] = [0, this.stored, this.totals.transitions];
      }
    } finally {
      main.return(undefined);
    }
  }

  private *secondGraph(): Work<StateGraph<Violation>> {
    if (this.second) return this.second;
    const graph = this.options.secondGraph();
    yield* graph.start();
    this.second = graph;
    return graph;
  }

  private *runProbe(states: number): Work {
    try {
      for (this.probeCredit += states; this.probeCredit >= 1; yield) {
        const graph = this.second ?? (yield* this.secondGraph());
        this.probe ??= new Probe(graph);
        this.probing ??= this.probe.run();
        const step = this.probing.next();
        if (step.done && step.value) this.finding = { graph, counterexample: step.value };
        this.probeCredit -= step.done ? Number.POSITIVE_INFINITY : (step.value ?? 0);
      }
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.probeCredit = Number.NEGATIVE_INFINITY;
      this.second = undefined;
    }
  }

  private *moveToSecondGraph({ stem, cycle }: Counterexample): Work<Finding<Violation>> {
    const { graph } = this;
    const copy = yield* this.secondGraph();
    const numbers = yield* copy.import(graph, [...stem, ...(cycle ?? []).map(({ target }) => target)]);
    const violation = cycle ? undefined : graph.violations.get(stem[stem.length - 1]);
    if (violation) copy.violations.set(numbers[stem.length - 1], violation);
    const edges = cycle?.map(({ label }, index) => ({
      target: numbers[stem.length + index],
      label: copy.labels.copy(graph.labels, label),
    }));
    return { graph: copy, counterexample: { stem: numbers.slice(0, stem.length), cycle: edges } };
  }

  private *shorten(first: Finding<Violation>): Work {
    const { shortensInPlace, shorteningEffort = SHORTENING_EFFORT } = this.options;
    const { graph, counterexample } =
      first.graph !== this.graph || shortensInPlace ? first : yield* this.moveToSecondGraph(first.counterexample);
    yield* shorten(graph, counterexample, Math.min(shorteningEffort, CHEAP.bytes / 16 / this.stateBytes), (shorter) => {
      this.finding = { graph, counterexample: shorter };
    });
  }
}
