// The order of a search: breadth first for speed and short trails, with a depth-first probe beside it for deep errors.
import { LimitReached, type StateGraph } from "../store/graph.js";
import { BreadthFirst } from "./breadth-first.js";
import { DepthFirst } from "./depth-first.js";
import type { Counterexample, Explorer } from "./explorer.js";
import { lengthOf, shorten } from "./shorten.js";

const SLICE = 16_384;
/** The probe's share of the work is this times the square of the frontier's share of the states, within these bounds. */
const PROBE_SHARE = { scale: 2, min: 0.01, max: 0.5 };
/** After the probe has found an error, the main search gets this much more work to find the shortest. */
const CHEAP_STATES = 500_000;
const SHORTENING_EFFORT = 20_000;

export interface Finding<Graph> {
  readonly graph: Graph;
  readonly counterexample: Counterexample;
}

export interface SearchOptions<Graph> {
  readonly seeksCycles: boolean;
  /** Without it there is no probe. Its graph is separate, so that the main one stays in order of depth. */
  readonly makeProbeGraph?: () => Graph;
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
  readonly main: BreadthFirst;
  private readonly slice: number;
  private probeFailed = false;
  private totalsBeforeShortening?: Totals;
  probe?: { readonly graph: Graph; readonly explorer: Explorer };

  constructor(
    readonly graph: Graph,
    private readonly options: SearchOptions<Graph>,
  ) {
    this.main = new BreadthFirst(graph, options.seeksCycles);
    this.slice = options.slice ?? SLICE;
  }

  /** Of the main search. Shortening goes over old ground, and is not counted. */
  get totals(): Totals {
    return this.totalsBeforeShortening ?? { states: this.graph.size, transitions: this.graph.transitions };
  }

  /** Yields often, and may be dropped there. Throws `LimitReached` if it can neither finish nor find an error. */
  *run(): Generator<void> {
    const { main, slice } = this;
    try {
      for (main.advance(slice); !main.finished && !this.finding; main.advance(slice)) {
        yield;
        const { scale, min, max } = PROBE_SHARE;
        this.advanceProbe(slice * Math.min(max, Math.max(min, scale * Math.max(0, main.frontier) ** 2)));
      }
      const effort = this.options.shortest ? Number.POSITIVE_INFINITY : Math.max(CHEAP_STATES, this.graph.size / 4);
      for (let left = effort; left > 0 && !main.finished; left -= slice) {
        yield;
        main.advance(slice);
      }
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      while (!this.finding && this.advanceProbe(slice)) yield;
      if (!this.finding) throw error;
    }
    // Without the nested search, the main search meets errors in order of depth.
    if (main.found && !this.options.seeksCycles) this.finding = { graph: this.graph, counterexample: main.found };
    else yield* this.shortenBest();
  }

  /** Returns whether it can go on. */
  private advanceProbe(states: number): boolean {
    const { makeProbeGraph, seeksCycles } = this.options;
    if (!makeProbeGraph || this.probe?.explorer.finished || this.probeFailed) return false;
    try {
      if (!this.probe) {
        const graph = makeProbeGraph();
        this.probe = { graph, explorer: new DepthFirst(graph, seeksCycles) };
      }
      const { graph, explorer } = this.probe;
      explorer.advance(states);
      if (explorer.found) this.finding = { graph, counterexample: explorer.found };
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.probeFailed = true;
    }
    return true;
  }

  private *shortenBest(): Generator<void> {
    const { found } = this.main;
    this.totalsBeforeShortening = this.totals;
    if (found && (!this.finding || lengthOf(found) < lengthOf(this.finding.counterexample))) {
      this.finding = { graph: this.graph, counterexample: found };
    }
    if (!this.finding) return;
    const { graph } = this.finding;
    for (const counterexample of shorten(graph, this.finding.counterexample, Math.min(SHORTENING_EFFORT, 4 * this.slice))) {
      this.finding = { graph, counterexample };
      yield;
    }
  }
}
