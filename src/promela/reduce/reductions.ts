// The tables for partial-order and symmetry reduction, which the code generator turns into code.
import type { Expression } from "../model/model.js";
import type { Symmetry } from "./symmetry/tables.js";

export const MAX_FOOTPRINT_WORDS = 4;

/** An access whose cell depends on an index that is evaluated during the search. */
export interface IndexedAccess {
  readonly writes: boolean;
  readonly index: Expression;
  /** The bit of each cell, by the index modulo their number, which is a power of two. */
  readonly bits: readonly bigint[];
}

/** Sets of shared cells, with a bit for each. */
export interface Footprint {
  readonly reads: bigint;
  readonly writes: bigint;
  readonly indexed: readonly IndexedAccess[];
}

export interface MoveFootprint {
  /** What the guard reads, in parts. If a `test` is false, the transition is not executable and the rest is not read. */
  readonly guard: readonly { readonly reads: Footprint; readonly test?: Expression }[];
  /** What else could enable the transition. */
  readonly blocked: Footprint;
  /** Its accesses up to the next stored state. Absent if it is sticky, so that only fully expanded states take it. */
  readonly step?: Footprint;
  /** Whether that step may meet a choice. */
  readonly branches: boolean;
  readonly mayRendezvous: boolean;
}

/** Each list is indexed by location. */
export interface ProctypeFootprints {
  readonly moves: readonly (readonly MoveFootprint[])[];
  /** All future accesses of a process and of the processes that it may start. */
  readonly future: readonly Footprint[];
  /** Whether to test, after each step, if this process can move on without a state being stored. */
  readonly eager: readonly boolean[];
}

export interface StubbornTables {
  /** How many words of 32 bits the footprints use. */
  readonly words: number;
  /** What the check reads. */
  readonly observed: bigint;
  readonly proctypes: readonly ProctypeFootprints[];
}

export interface Reductions {
  readonly stubborn?: StubbornTables;
  readonly symmetry?: Symmetry;
}
