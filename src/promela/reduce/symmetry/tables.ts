// What symmetry reduction hands to the code generator and the interpreter.

import type { Condition, Statement, Variable } from "../../model/model.js";
import type { Assumptions } from "./assumptions.js";
import type { Sorts } from "./sorts.js";

/** The members at the positions from `first` on are interchangeable. */
export interface Group {
  readonly first: number;
  readonly size: number;
  /** For each process that a member has, its pid in each member. They are in the order of the first member's pids. */
  readonly roles: readonly (readonly number[])[];
}

/** A code holds the position of a member in this many low bits. Above them is an index into `Symmetry.ids`, less that position. */
export const POSITION_BITS = 8;

/** The code of each value from `min` on, or 0 if it is no id. */
export interface IdTable {
  readonly min: number;
  readonly codes: readonly number[];
}

/** A column of the state. There is one for each member of the block's `owner`, or just one. */
export type Place =
  | { readonly kind: "global"; readonly variables: readonly Variable[] }
  | { readonly kind: "local"; readonly pids: readonly number[]; readonly index: number }
  | { readonly kind: "location"; readonly pids: readonly number[] }
  /** Without a `field`, the length. The axes of a block choose among the `channels`, rather than among cells. */
  | { readonly kind: "queue"; readonly channels: readonly number[]; readonly field?: number }
  | { readonly kind: "claim" };

/** Cells that a permutation maps onto each other. A cell's number is one of `offsets`, plus one offset from each axis. */
export interface Block {
  readonly place: Place;
  readonly owner?: Group;
  readonly axes: readonly { readonly group: Group; readonly offsets: readonly number[] }[];
  readonly offsets: readonly number[];
  /** Which values are ids. There is no table if none is. */
  readonly tables: readonly IdTable[];
  /** For a local, the index of its table at each location, or -1. */
  readonly tableAt?: readonly number[];
}

/** With more cells than this in its blocks, a model gets no symmetry reduction. */
export const MAX_BLOCK_CELLS = 2 ** 15;

export function cellsIn({ owner, axes, offsets }: Block): number {
  return axes.reduce((cells, { group }) => cells * group.size, (owner?.size ?? 1) * offsets.length);
}

export function totalCells(blocks: readonly Block[]): number {
  return blocks.reduce((cells, block) => cells + cellsIn(block), 0);
}

export interface Symmetry {
  readonly groups: readonly Group[];
  /** The member at each position, as `sorts` names it. */
  readonly members: readonly number[];
  readonly sorts: Sorts;
  readonly blocks: readonly Block[];
  /** The values that the codes stand for. */
  readonly ids: readonly number[];
  /** By pid. */
  readonly proctypes: readonly number[];
  /** By the channel's id, less one: the pid of its process if it has one, and its index in its scope. */
  readonly queues: readonly { readonly owner?: number; readonly index: number }[];
  /** While this process is starting others, only the members that exist are permuted if `sortsEarly`, and otherwise none. */
  readonly starter?: { readonly pid: number; readonly isStarting: readonly boolean[]; readonly sortsEarly: boolean };
  /** Whether the permutations keep the state after the start-up, so that the image of a reachable state is reachable. */
  readonly startsEvenly: boolean;
  /** No process below this pid is ever removed. */
  readonly firstRemovable: number;
  /** A process above this pid may be removed in a stored state, and only have ended in the state that it stands for. */
  readonly lastExactRemoval: number;
  /** Whether a permuted run takes the same guards in the same order. */
  readonly keepsChoices: boolean;
  readonly assumptions: Assumptions;
  /** Sets of premises of which either all are true somewhere or none. */
  readonly premises: readonly (readonly Condition[])[];
  /** Sets of statements of which either all are reached or none. */
  readonly statements: readonly (readonly Statement[])[];
  /** Sets of transitions that the permutations map onto each other. */
  readonly transitions: readonly (readonly (readonly [proctype: number, location: number, index: number])[])[];
}
