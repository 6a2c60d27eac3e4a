// What the symbolic engine may ask of a model in any language, after Blom and van de Pol (2008). A state is a row of integer slots.
// There is no dependency matrix. A group runs on a state of which only some slots are given, and tells which it has read.
// Its outcome then holds in every state that agrees on those.
import type { Fairness } from "./fairness.js";

/** Some of the moves of a model. The same group is always the same object. */
export interface Group {
  /** It only applies in states where no group of a lower rank moves or fails. The groups of rank 0 always apply. */
  readonly rank: number;
}

/**
 * A move's part of its edge's `Fairness` label. The edge has the bits in `set`, and those that any move from the same state
 * `offers` unless this move `serves` them. A move that serves a request also sets its grant.
 */
export interface MoveLabel {
  readonly set: bigint;
  readonly offers: bigint;
  readonly serves: bigint;
}

export const NO_LABEL: MoveLabel = { set: 0n, offers: 0n, serves: 0n };

export interface Move {
  /** A slot, then its new value, for each slot that it writes. */
  readonly writes: readonly number[];
  /** Equal labels are the same object. */
  readonly label: MoveLabel;
}

export interface Outcome {
  /** Each slot once. */
  readonly reads: readonly number[];
  /** A slot that it needed and was not given. Then only `reads` means anything. */
  readonly missing?: number;
  readonly moves: readonly Move[];
  /** These apply too. None has a lower rank than this group, and each must itself read whatever makes it apply. */
  readonly groups: readonly Group[];
  /** Whether some move is a violation. That move is left out. */
  readonly fails?: boolean;
  /** Whether it leads to a state that the slots cannot describe. */
  readonly lacksRoom?: boolean;
}

export interface TransitionGroups {
  /** The initial state. */
  readonly initial: Int32Array;
  /** Runs of slots that belong together, such as the cells of an array. Each slot is in one. */
  readonly arrays: readonly (readonly [first: number, count: number])[];
  readonly roots: readonly Group[];
  /** At first no slot is given. */
  give(slot: number, value: number): void;
  withhold(slot: number): void;
  run(group: Group): Outcome;
}

/** A `test` is true where its group has a move. Operands are evaluated from the left, as far as needed, since one may fail. */
export type StateFormula =
  | { readonly kind: "test"; readonly group: Group }
  | { readonly kind: "not"; readonly operand: StateFormula }
  | { readonly kind: "and" | "or"; readonly operands: readonly StateFormula[] };

export const ALWAYS: StateFormula = { kind: "and", operands: [] };
export const NEVER: StateFormula = { kind: "or", operands: [] };

/** A location of an automaton that reads each state of a run, and moves before the model does. It starts at location 0. */
export interface ObserverLocation {
  /** To take an edge without a target is a violation. */
  readonly edges: readonly { readonly guard: StateFormula; readonly target?: number }[];
  /** A cycle is a violation if it is fair, all of its states are `inside`, and one is `accepting`. */
  readonly inside: StateFormula;
  readonly accepting: StateFormula;
}

/** Which cycles are fair. */
export interface FairCycles {
  readonly fairness: Fairness;
  /** The label bits that an edge has if a formula is true in its source. */
  readonly conditions: readonly (readonly [bit: bigint, formula: StateFormula])[];
}
