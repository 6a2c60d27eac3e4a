// The order of a search: breadth first for speed and short trails, with a depth-first probe beside it for deep errors.
import { LimitReached, type StateGraph } from "../store/graph.js";
import type { Counterexample, Explorer, MainExplorer } from "./explorer.js";
import { lengthOf, shorten } from "./shorten.js";

const SLICE = 16_384;
const FIRST_SLICE = 1024;
/** A slice shrinks to about this much in successors, so that wide states cannot make it long. */
const SLICE_BYTES = 2 ** 23;
/** The probe's share of the work is this times the square of the frontier's share of the states, within these bounds. */
const PROBE_SHARE = { scale: 1, min: 0.01, max: 0.5 };
/** Many states lead to no new one, and are work all the same. */
const SLACK = 4;
/** After the probe has found an error, the main search gets this much more work to find the shortest. */
const CHEAP_STATES = 500_000;
const CHEAP_BYTES = 2 ** 26;
const SHORTENING_EFFORT = 20_000;

export interface Finding<Graph> {
  readonly graph: Graph;
  readonly counterexample: Counterexample;
}

export interface Party<Graph, Kind extends Explorer = Explorer> {
  readonly graph: Graph;
  readonly explorer: Kind;
}

export interface SearchOptions<Graph> {
  /** Whether the main search meets errors in order of depth. */
  readonly ordered: boolean;
  /** Without it there is no probe. Its graph is separate, so that the main one stays in order of depth. */
  readonly makeProbe?: () => Party<Graph>;
  /** Moves a finding of the main search into a graph that it can be shortened in, if the main one will not do. */
  readonly transplant?: (counterexample: Counterexample) => Finding<Graph>;
  /** Whether the main search goes on to its own finding, whatever the probe has found. */
  readonly shortest?: boolean;
  /** The states to expand between two yields. */
  readonly slice?: number;
}

interface Totals {
  readonly states: number;
  readonly transitions: number;
}

export class Search<Graph extends StateGraph> {
  /** The best counterexample so far. */
  finding?: Finding<Graph>;
  probe?: Party<Graph>;
  private slice: number;
  private readonly maxSlice: number;
  private probeFailed = false;
  private finalTotals?: Totals;

  constructor(
    readonly main: Party<Graph, MainExplorer>,
    private readonly options: SearchOptions<Graph>,
  ) {
    this.maxSlice = options.slice ?? SLICE;
    this.slice = Math.min(this.maxSlice, Math.ceil((FIRST_SLICE * 16) / Math.max(16, main.graph.stateBytes)));
  }

  /** Of the main search. Shortening goes over old ground, and is not counted. */
  get totals(): Totals {
    const { graph, explorer } = this.main;
    return this.finalTotals ?? { states: explorer.states ?? graph.stored, transitions: graph.transitions };
  }

  /** Yields often, and may be dropped there. Throws `LimitReached` if it can neither finish nor find an error. */
  *run(): Generator<void> {
    try {
      yield* this.runMain();
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      // The probe needs little memory, so it may still get somewhere; but not for longer than the user has waited already.
      for (let left = this.main.graph.stored / 8; left > 0 && !this.finding && this.advanceProbe(this.slice); left -= this.slice)
        yield;
      if (!this.finding) throw error;
    }
    this.finalTotals = this.totals;
    const { graph, explorer } = this.main;
    const { found } = explorer;
    if (found && (!this.finding || this.options.ordered || lengthOf(found) < lengthOf(this.finding.counterexample))) {
      this.finding = { graph, counterexample: found };
      if (this.options.ordered) return;
      this.finding = this.options.transplant?.(found) ?? this.finding;
    }
    if (this.finding) yield* this.shorten(this.finding);
  }

  /** Gives about how many states it got through. Where only the stepper can expand them, that is far fewer than a slice. */
  private advanceMain(): number {
    const { graph, explorer } = this.main;
    const { transitions: before, stored } = graph;
    explorer.advance(this.slice);
    const bytes = (graph.transitions - before) * graph.stateBytes;
    this.slice = Math.min(this.maxSlice, Math.ceil(this.slice * Math.min(2, SLICE_BYTES / (1 + bytes))));
    return Math.min(this.slice, 1 + SLACK * (graph.stored - stored));
  }

  private *runMain(): Generator<void> {
    const { graph, explorer } = this.main;
    try {
      for (let done = this.advanceMain(); !explorer.finished && !this.finding; done = this.advanceMain()) {
        yield;
        const { scale, min, max } = PROBE_SHARE;
        this.advanceProbe(done * Math.min(max, Math.max(min, scale * Math.max(0, explorer.frontier) ** 2)));
      }
      const cheap = Math.max(Math.min(CHEAP_STATES, CHEAP_BYTES / graph.stateBytes), graph.stored / 4);
      const limit = this.options.shortest ? Number.POSITIVE_INFINITY : graph.stored + cheap;
      for (let left = limit; left > 0 && graph.stored < limit && !explorer.finished; left -= this.slice) {
        yield;
        this.advanceMain();
      }
    } finally {
      explorer.stop?.();
    }
  }

  /** Returns whether it can go on. */
  private advanceProbe(states: number): boolean {
    const { makeProbe } = this.options;
    if (!makeProbe || this.probe?.explorer.finished || this.probeFailed) return false;
    try {
      this.probe ??= makeProbe();
      const { graph, explorer } = this.probe;
      explorer.advance(states);
      if (explorer.found) this.finding = { graph, counterexample: explorer.found };
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.probeFailed = true;
    }
    return true;
  }

  private *shorten({ graph, counterexample: first }: Finding<Graph>): Generator<void> {
    for (const counterexample of shorten(
      graph,
      first,
      Math.min(SHORTENING_EFFORT, 4 * this.maxSlice, CHEAP_BYTES / 16 / graph.stateBytes),
    )) {
      this.finding = { graph, counterexample };
      yield;
    }
  }
}
