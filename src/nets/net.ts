// A net as it was drawn, together with the place/transition net that it unfolds to.
import type { CounterSystem, Shift } from "../lts/counters.js";
import type { Span } from "../text/source.js";

/** A place or a transition of the file. */
export interface NetNode {
  readonly id: string;
  /** Its name if that tells it from all others of its kind, or else its id. */
  readonly name: string;
  /** Its name as written, or its id if it has none. */
  readonly label: string;
  readonly span: Span;
  /** The slots of a place's colours, or the shifts of a transition's bindings. */
  readonly members: readonly number[];
}

export interface Place extends NetNode {
  /** The name of each member's colour. A place of plain tokens has none. */
  readonly colours?: readonly string[];
}

export interface Transition extends NetNode {
  /** As its file words it. */
  readonly guard?: string;
}

export interface Arc {
  readonly place: number;
  readonly transition: number;
  readonly isInput: boolean;
  /** Its weight or its inscription, or "" for one plain token. */
  readonly label: string;
}

/** A transition with a value for each of its variables. */
export interface Binding extends Shift {
  readonly transition: number;
  /** Such as `x = 1, y = 2`, or "" if there are no variables. */
  readonly values: string;
}

export interface Net extends CounterSystem {
  readonly name: string;
  readonly span: Span;
  readonly places: readonly Place[];
  readonly transitions: readonly Transition[];
  readonly arcs: readonly Arc[];
  readonly shifts: readonly Binding[];
}

export function bindingName({ transitions, shifts }: Net, shift: number): string {
  const { transition, values } = shifts[shift];
  return values ? `${transitions[transition].name}(${values})` : transitions[transition].name;
}

/** Such as `Fork[2]`. */
export function slotName({ places }: Net, slot: number): string {
  const { name, members, colours } = places.findLast(({ members }) => members[0] <= slot) ?? places[0];
  return colours ? `${name}[${colours[slot - members[0]]}]` : name;
}

/** A number, or a multiset such as `{a, 2'b}`. It is "" for an empty place. */
export function tokensIn({ members, colours }: Place, marking: Int32Array): string {
  if (!colours) return marking[members[0]] === 0 ? "" : String(marking[members[0]]);
  const tokens = members.flatMap((slot, colour) =>
    marking[slot] === 0 ? [] : [marking[slot] === 1 ? colours[colour] : `${marking[slot]}'${colours[colour]}`],
  );
  return tokens.length === 0 ? "" : `{${tokens.join(", ")}}`;
}
