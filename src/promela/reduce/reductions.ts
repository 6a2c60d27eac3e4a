// What the analyses in reduce/ tell the engine. lower/stubborn.ts and lower/symmetry.ts turn it into code.
import type { Expression, Variable } from "../model/model.js";

export const MAX_FOOTPRINT_WORDS = 4;

/** An access whose cell is only known once there is a process to evaluate the index. */
export interface IndexedAccess {
  readonly writes: boolean;
  readonly index: Expression;
  /** The bit of each cell, by the index modulo their number, which is a power of two. */
  readonly bits: readonly bigint[];
}

/** Sets of the things that processes share, with a bit for each. */
export interface Footprint {
  readonly reads: bigint;
  readonly writes: bigint;
  readonly indexed: readonly IndexedAccess[];
}

export interface MoveFootprint {
  /** What the guard reads, in parts. If a `test` is false, the transition is not executable and the rest is not read. */
  readonly guard: readonly { readonly reads: Footprint; readonly test?: Expression }[];
  /** What else could make it executable. */
  readonly blocked: Footprint;
  /** All that it does up to the next stored state. Without it, it is only ever taken where every process gets its turn. */
  readonly step?: Footprint;
  /** Whether that step may meet a choice. */
  readonly branches: boolean;
  readonly mayRendezvous: boolean;
}

/** Each is by location. */
export interface ProctypeFootprints {
  readonly moves: readonly (readonly MoveFootprint[])[];
  /** All that a process may still do, with those that it may start. */
  readonly future: readonly Footprint[];
  /** Whether it is worth asking, after each step, if this process can go on without a state being stored. */
  readonly eager: readonly boolean[];
}

export interface StubbornTables {
  /** How many words of 32 bits the footprints use. */
  readonly words: number;
  /** What the check reads. */
  readonly observed: bigint;
  readonly proctypes: readonly ProctypeFootprints[];
}

/** A global that goes with a process's pid plus `offset`. */
export interface PidUse {
  readonly variable: Variable;
  readonly offset: number;
}

/** The processes with the pids from `first` to `last` are interchangeable. */
export interface SymmetricGroup {
  readonly proctype: number;
  readonly first: number;
  readonly last: number;
  /** Those in which they can differ. */
  readonly locals: readonly Variable[];
  /** Each has a row of these. */
  readonly arrays: readonly PidUse[];
  /** Scalars that may name one of them. */
  readonly owners: readonly PidUse[];
}

export interface Reductions {
  readonly stubborn?: StubbornTables;
  readonly symmetry?: readonly SymmetricGroup[];
}
