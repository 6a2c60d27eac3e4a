// What a transition reads and writes, as the dynamic slice of a run needs it.

import { memoize } from "../../text/memoize.js";
import type { Action, Expression, Location, Reference, Transition, Variable } from "../model/model.js";
import { allTransitions, expressionsOf, withOperands, writtenBy } from "../model/traverse.js";

export interface Reads {
  readonly cells: readonly Reference[];
  /** Those of which any cell may be read. */
  readonly variables: readonly Variable[];
  /** The channels whose length or contents are tested. */
  readonly channels: readonly Reference[];
  /** Whether it looks at other processes, as `timeout` and remote references do. */
  readonly processes: boolean;
}

export function readsOf(expressions: readonly Expression[]): Reads {
  const operands = withOperands(expressions);
  const aboutOthers = ["timeout", "enabled", "pc-value", "remote-label", "remote-variable", "process-count", "last"];
  return {
    cells: operands.flatMap((operand) => (operand.kind === "variable" ? [operand.reference] : [])),
    variables: [],
    channels: operands.flatMap((operand) => ("channel" in operand ? [operand.channel] : [])),
    processes: operands.some(({ kind }) => aboutOthers.includes(kind)),
  };
}

/** What decides whether the transitions of a location are executable. A send or a receive tests its channel. */
export const testedAt = memoize(({ transitions }: Location): Reads => {
  const guards = transitions.flatMap((each) => (each.action.kind === "d_step" ? each.action.body[0].transitions : [each]));
  const blocking = guards.map(({ action }) => action).filter((action) => action.kind === "condition" || "channel" in action);
  const reads = readsOf(blocking.flatMap(expressionsOf));
  return {
    ...reads,
    channels: [...reads.channels, ...blocking.flatMap((action) => ("channel" in action ? action.channel : []))],
  };
});

/** Not for an `else`, which reads what its location tests. */
export const readBy = memoize(({ action }: Transition): Reads => {
  if (action.kind !== "d_step") return readsOf(action.kind === "print" ? [] : expressionsOf(action));
  const reads = readsOf(allTransitions(action.body).flatMap((inner) => expressionsOf(inner.action)));
  // A subscript that the `d_step` itself changes has no one value.
  const written = new Set(writtenBy(action));
  const isMoving = ({ subscripts }: Reference): boolean =>
    readsOf(subscripts.map(({ index }) => index)).cells.some(({ variable }) => written.has(variable));
  const variables = [...new Set(reads.cells.filter(isMoving).map(({ variable }) => variable))];
  return { ...reads, cells: reads.cells.filter((reference) => !isMoving(reference)), variables };
});

/** Undefined if only the states before and after can tell. */
export function targetsOf(action: Action): Reference[] | undefined {
  if (action.kind === "d_step" || action.kind === "initialise") return undefined;
  if (withOperands(expressionsOf(action)).some(({ kind }) => kind === "run")) return undefined;
  if (action.kind === "receive") return action.patterns.flatMap((pattern) => (pattern.kind === "store" ? pattern.target : []));
  return action.kind === "assign" ? [action.target] : [];
}
