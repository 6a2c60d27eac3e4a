// A model whose slots are counters, and whose moves add constants to them: a vector addition system.
// Its groups declare what they read and write, so the symbolic engine need not learn that from runs.

/** No counter goes beyond this, so that a move cannot overflow a slot. */
export const MAX_COUNT = 1_000_000_000;

/** A move needs `least` in the slot, and adds `change`, which never makes it negative. */
export interface Effect {
  readonly slot: number;
  readonly least: number;
  readonly change: number;
}

/** A group with one move. It names each slot once. */
export interface Shift {
  readonly effects: readonly Effect[];
}

export interface CounterSystem {
  readonly initial: Int32Array;
  readonly shifts: readonly Shift[];
  /** Lists of all slots in which related ones may lie close, as a hint for the variable order. */
  readonly arrangements?: readonly (readonly number[])[];
}

export type Term = readonly [slot: number, weight: number];

export type CounterFormula =
  /** The weighted sum is at most `most`. It names each slot once. */
  | { readonly kind: "sum"; readonly terms: readonly Term[]; readonly most: number }
  /** One of these shifts can be taken. */
  | { readonly kind: "enabled"; readonly shifts: readonly number[] }
  | { readonly kind: "not"; readonly operand: CounterFormula }
  | { readonly kind: "and" | "or"; readonly operands: readonly CounterFormula[] };

export function isEnabled({ effects }: Shift, state: ArrayLike<number>): boolean {
  for (const { slot, least } of effects) if (state[slot] < least) return false;
  return true;
}

/** The state after a shift, or with `sign` -1 the state before it. */
export function shifted({ effects }: Shift, state: Int32Array, sign = 1): Int32Array {
  const next = state.slice();
  for (const { slot, change } of effects) next[slot] += sign * change;
  return next;
}
