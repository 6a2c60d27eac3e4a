// Whether the passes of a loop give the same result in any order.

import { isMessage, keyOf, readOf, scalarIn, targetsOf, withoutOffset } from "../../analysis/queries.js";
import { Obstacle } from "../../analysis/startup.js";
import { append } from "../../model/lists.js";
import { readBy } from "../../model/liveness.js";
import type { Action, Expression, Reference, Variable } from "../../model/model.js";
import { expressionsOf, subscriptsOf, withOperands, writtenBy } from "../../model/traverse.js";
import type { Context } from "./context.js";
import type { Edge, Node } from "./flow-graph.js";

const ORDER_DEPENDENT: readonly Expression["kind"][] = ["timeout", "run", "remote-label", "remote-variable", "non-progress"];
export const ASSOCIATIVE = ["+", "*", "&", "|", "^", "&&", "||"];

/** Whether it can tell how far a step has got, other than by its variables and channels. */
export function seesOrder(expression: Expression): boolean {
  return withOperands([expression]).some(({ kind }) => ORDER_DEPENDENT.includes(kind));
}

/** Equal for two assignments that commute because both store one constant, or both fold a value in with one operator. */
export function accumulationOf(action: Action, variable: Variable, { facts }: Context): string | undefined {
  if (action.kind !== "assign" || action.target.variable !== variable) return undefined;
  const { target, value } = action;
  const reads = readBy([value, ...subscriptsOf(target)]).filter((read) => read === variable).length;
  if (value.kind === "constant") return reads === 0 ? String(value.value) : undefined;
  if (value.kind !== "binary" || reads !== 1) return undefined;
  const operator = value.operator === "-" ? "+" : value.operator;
  const isFolded = (part: Expression): boolean => {
    if (part.kind !== "binary") return keyOf(part) === keyOf(readOf(target));
    if (part.operator === "-") return operator === "+" && isFolded(part.left);
    return part.operator === operator && (isFolded(part.left) || isFolded(part.right));
  };
  const skipsFailures = operator.length === 2 && facts.hazards.of(value) !== undefined;
  return ASSOCIATIVE.includes(operator) && isFolded(value) && !skipsFailures ? operator : undefined;
}

/** Whether each pass has cells of its own: one subscript of every reference is the counter, plus the same constant. */
function goesByCounter(references: readonly Reference[], counter: Variable): boolean {
  const offsetAt = ({ subscripts }: Reference, dimension: number): number => {
    const [rest, offset] = withoutOffset(subscripts[dimension].index);
    return scalarIn(rest) === counter ? offset : Number.NaN;
  };
  const [first] = references;
  return first.subscripts.some((_, dimension) =>
    references.every((other) => offsetAt(other, dimension) === offsetAt(first, dimension)),
  );
}

function whyChannelsClash(edges: readonly Edge[], counter: Variable, context: Context): Edge | undefined {
  const { model, facts, written } = context;
  const uses = edges.flatMap(({ action }) => [
    ...(isMessage(action) ? [action.channel] : []),
    ...withOperands(expressionsOf(action)).flatMap((part) => ("channel" in part ? [part.channel] : [])),
  ]);
  return edges.find(({ action }) => {
    if (!isMessage(action)) return false;
    const { variable } = action.channel;
    const { channels } = facts.channels.of(action.channel);
    const scope = variable.owner === undefined ? model.globals : model.proctypes[variable.owner].locals;
    const hasOwnChannels = scope.channels.filter((channel) => channel.variable === variable).length === variable.cells;
    const sharing = uses.filter((use) => [...facts.channels.of(use).channels].some((channel) => channels.has(channel)));
    if (!hasOwnChannels || written.has(variable) || model.trace || facts.channels.mayRendezvous(action)) return true;
    return sharing.some((use) => use.variable !== variable) || !goesByCounter([action.channel, ...sharing], counter);
  });
}

/** `edges` are those of a pass, without the step of the counter. */
export function whyPassesClash(edges: readonly Edge[], head: Node, counter: Variable, context: Context): Obstacle | undefined {
  const users = new Map<Variable, Edge[]>();
  const references = new Map<Variable, Reference[]>();
  let culprit = whyChannelsClash(edges, counter, context);
  for (const edge of edges) {
    const parts = withOperands(expressionsOf(edge.action));
    if (expressionsOf(edge.action).some(seesOrder)) culprit ??= edge;
    const used = [...targetsOf(edge.action), ...parts.flatMap((part) => (part.kind === "variable" ? [part.reference] : []))];
    for (const reference of used) append(references, reference.variable, reference);
    for (const variable of new Set([...used.map((use) => use.variable), ...writtenBy(edge.action)]))
      append(users, variable, edge);
  }
  for (const [variable, own] of users) {
    const writer = own.find(({ action }) => writtenBy(action).includes(variable));
    if (!writer || (context.isPrivate(variable) && !context.isLive(variable, head))) continue;
    const isDeclared = own.some(({ action }) => action.kind === "initialise" && writtenBy(action).includes(variable));
    const [kind, ...others] = new Set(own.map(({ action }) => accumulationOf(action, variable, context)));
    const accumulates = kind !== undefined && others.length === 0;
    if (variable === counter || isDeclared || !(accumulates || goesByCounter(references.get(variable) ?? [], counter)))
      culprit ??= writer;
  }
  return culprit && new Obstacle("depends on the order in which its loop takes the ids", culprit.transition.statement);
}
