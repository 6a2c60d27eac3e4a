// A search that starts at any id and goes round them all until one passes a test. It ends at any id that passes, so it has no order.

import { truncated, type Valuation, valueIn } from "../../analysis/concrete.js";
import { scalarIn } from "../../analysis/queries.js";
import type { Variable } from "../../model/model.js";
import { expressionsOf } from "../../model/traverse.js";
import { seesOrder } from "./commuting.js";
import type { Context } from "./context.js";
import type { CountingLoop, Passes } from "./counting-loops.js";
import type { Edge, Node } from "./flow-graph.js";

/** `do :: test -> break :: else -> counter = next od` */
export interface Rotation {
  readonly counter: Variable;
  readonly head: Node;
  readonly step: Edge;
}

export function rotationAt(head: Node, context: Context): Rotation | undefined {
  const [test, otherwise, ...others] = head.edges;
  if (test?.action.kind !== "condition" || otherwise?.action.kind !== "else" || others.length > 0) return undefined;
  const { edges, incoming } = otherwise.target;
  const [step] = edges;
  if (edges.length !== 1 || incoming.length !== 1 || step.target !== head || test.target === head) return undefined;
  if (step.action.kind !== "assign" || !context.isPrivate(step.action.target.variable)) return undefined;
  const isUnbroken = [...head.incoming, otherwise].every(({ keepsControl }) => keepsControl) && head.index > 0;
  const isPlain = [test, otherwise, step].every(
    ({ transition, action }) => transition.rank === 0 && !expressionsOf(action).some(seesOrder),
  );
  return isUnbroken && isPlain ? { counter: step.action.target.variable, head, step } : undefined;
}

/** The values that the counter is chosen from just before, if it is: by a loop that chooses, or by an option for each. */
function chosenValues(
  { counter, head, step }: Rotation,
  passesAt: (head: Node) => readonly [CountingLoop, Passes] | undefined,
  known: Valuation,
): number[] {
  const entries = head.incoming.filter((edge) => edge !== step);
  const { source } = entries[0] ?? step;
  if (source.inDStep || entries.some((edge) => edge.source !== source)) return [];
  const [loop, passes] = passesAt(source) ?? [];
  if (loop?.choice && passes) return loop.counter === counter ? [...passes.values, passes.end] : [];
  return entries.map(({ action, transition }) =>
    action.kind === "assign" && action.target.variable === counter && transition.rank === 0 ? known(action.value) : Number.NaN,
  );
}

/** The values that it goes round, if those are all that it may start from. */
export function valuesRound(
  rotation: Rotation,
  passesAt: Parameters<typeof chosenValues>[1],
  known: Valuation,
): number[] | undefined {
  const { counter, step } = rotation;
  const [next] = expressionsOf(step.action);
  const chosen = new Set(chosenValues(rotation, passesAt, known));
  const [first] = chosen;
  const round = new Set<number>();
  let value = first;
  while (chosen.has(value) && truncated(value, counter.type) === value && !round.has(value)) {
    round.add(value);
    value = valueIn(next, (part) => (scalarIn(part) === counter ? value : known(part)));
  }
  return value === first && round.size === chosen.size && round.size > 0 ? [...round] : undefined;
}
