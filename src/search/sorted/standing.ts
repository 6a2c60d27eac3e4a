// All that a sorted search knows between two steps. It is JSON, and is what a checkpoint holds.
import type { Page, Run } from "../../store/sorted/page.js";

/** Where a merge puts its run. The `candidates` are the successors of the frontier, which may be known already. */
export type Destination = "candidates" | "frontier" | "visited";

export interface Merging {
  inputs: readonly Run[];
  readonly into: Destination;
  /** Whether it leaves out the visited states and the frontier. */
  readonly onlyNew: boolean;
  /** The output has all that lies below this state. */
  from?: readonly number[];
  readonly output: Page[];
}

/** Pages in the former layout. */
export interface Conversion {
  readonly pages: Page[];
  readonly into: Destination;
}

/** So many states lie above this depth. */
export type Mark = readonly [depth: number, states: number];

/** Some depths, whose states become the `candidates`, each with its depth as its first word. */
export interface Band {
  readonly start: Mark;
  /** Of the visited ones. */
  indexedPages: number;
}

/** The way back from a state of the frontier that has a violation. */
export interface Tracing {
  /** That state, its parent, and so on. */
  readonly path: (readonly number[])[];
  /** So many states lie above the bands that are done. */
  statesLeft: number;
  band?: Band;
  /** Those of the next parent's level that do not have it. */
  searchedPages: number;
}

/** The pass over a whole graph for a state in which each proposition is true. */
export interface Witnessing {
  readonly witnesses: (readonly number[])[];
  sought: readonly number[];
  examinedPages: number;
}

export interface Standing {
  /** That of the frontier. */
  depth: number;
  /** Those visited, and the frontier. */
  states: number;
  /** Those of the levels before the frontier, and those of its pages that have been expanded. */
  transitions: number;
  levelTransitions: number;
  /** The sizes of the frontier and of the level before it. */
  levels: readonly [former: number, latest: number];
  /** Some of the depths, from 0 on. Only a few states lie between two that are not neighbours. */
  readonly marks: Mark[];
  /** Disjoint, and the oldest first. */
  visited: Run[];
  frontier: Run;
  expandedPages: number;
  candidates: Run[];
  merging?: Merging;
  conversions: Conversion[];
  tracing?: Tracing;
  witnessing?: Witnessing;
  /** Once the search is over: a path to the violation, or else a state in which each proposition is true, if it ever is. */
  outcome?: Pick<Tracing, "path"> | Pick<Witnessing, "witnesses">;
}

/** A mark is due when the states have grown by this share. */
const MARK_GROWTH = 1 / 128;

export function newStanding(): Standing {
  const counts = { depth: -1, states: 0, transitions: 0, levelTransitions: 0, levels: [0, 0] as const, expandedPages: 0 };
  return { ...counts, marks: [], visited: [], frontier: [], candidates: [], conversions: [] };
}

/** Counts the next level. */
export function addLevel(standing: Standing, size: number): void {
  const { marks, states } = standing;
  const [, marked = -1] = marks.at(-1) ?? [];
  standing.depth++;
  if (states + size - marked > MARK_GROWTH * states) marks.push([standing.depth, states]);
  standing.states += size;
  standing.levels = [standing.levels[1], size];
  standing.transitions += standing.levelTransitions;
  standing.levelTransitions = 0;
}

export function pagesOf({ visited, frontier, candidates, merging, conversions }: Standing): Page[] {
  const merged = merging ? [...merging.inputs, merging.output] : [];
  return [...visited, frontier, ...candidates, ...merged, ...conversions.map(({ pages }) => pages)].flat();
}
