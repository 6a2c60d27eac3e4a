export { Region } from "../promela/codegen/system.js";
export { LimitReached } from "../wasm/limit.js";

/** The successors of some states. It is only valid until the next expansion. */
export interface Expansion {
  /** How many of the given states were expanded, from the first. At least one. */
  readonly count: number;
  /** For each of them, where its successors end in `targets`. */
  readonly ends: Int32Array;
  readonly targets: Int32Array;
  /** With fairness, one for each target: see `firstNeglected`. */
  readonly labels: Int32Array;
  /** Where cycles count, the `Region` of each target. */
  readonly regions: Uint8Array;
  /** With `count` 1: the state has a violation, or has more successors that expanding it again will give. */
  readonly status: "complete" | "violation" | "partial";
}

/** A state graph, explored on demand. States are numbered in the order of their discovery, from 0. */
export interface StateGraph {
  readonly size: number;
  /** The states that it has told from all others. In a lossy store that is more than it holds. */
  readonly stored: number;
  /** The edges found so far, counted again for a state that is expanded again. */
  readonly transitions: number;
  /** What one state takes, packed. */
  readonly stateBytes: number;
  /** Whether its edges have labels. */
  readonly fair: boolean;
  /** May throw `LimitReached`. */
  expand(states: Int32Array, count: number): Expansion;
  /** A path to it from the initial state, by way of the states that each was first reached from. */
  stemOf(state: number): number[];
  /** One of `Region`. */
  regionOf(state: number): number;
  /** The lowest bit from `pid` up of a label, or -1. Each stands for a process or a constraint that the edge neglects. */
  firstNeglected(label: number, pid: number): number;
}
