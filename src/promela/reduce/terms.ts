// Small questions about expressions and actions that several passes ask.
import {
  type Action,
  type Expression,
  LEAVE_D_STEP,
  type Location,
  type Model,
  type Proctype,
  type Reference,
  type Transition,
  type Variable,
} from "../model/model.js";
import { expressionsOf, withOperands } from "../model/traverse.js";
import type { BinaryOperator } from "../syntax/tree.js";

export type Message = Extract<Action, { kind: "send" | "receive" }>;

export const readOf = (reference: Reference): Expression => ({ kind: "variable", reference });

export function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  return { kind: "binary", operator, left, right };
}

export function isMessage(action: Action): action is Message {
  return action.kind === "send" || action.kind === "receive";
}

/** The variable, if the expression is no more than a scalar one. */
export function scalarIn(expression: Expression): Variable | undefined {
  return expression.kind === "variable" && expression.reference.subscripts.length === 0
    ? expression.reference.variable
    : undefined;
}

export function conjunctsOf(expression: Expression): Expression[] {
  if (expression.kind !== "binary" || expression.operator !== "&&") return [expression];
  return [...conjunctsOf(expression.left), ...conjunctsOf(expression.right)];
}

/** Splits `e + c` and `e - c` into e and a number. */
export function withoutOffset(expression: Expression): readonly [rest: Expression, offset: number] {
  if (expression.kind !== "binary") return [expression, 0];
  const { operator, left, right } = expression;
  const [inner, outer] = operator === "+" && left.kind === "constant" ? [right, left] : [left, right];
  if (outer.kind !== "constant" || (operator !== "+" && operator !== "-")) return [expression, 0];
  const [rest, offset] = withoutOffset(inner);
  return [rest, operator === "+" ? offset + outer.value : offset - outer.value];
}

const keys = new WeakMap<Expression, string>();

/** Equal for expressions that are written alike. */
export function keyOf(expression: Expression): string {
  const key =
    keys.get(expression) ?? JSON.stringify(expression, (name, value) => (name === "variable" ? (value as Variable).id : value));
  keys.set(expression, key);
  return key;
}

/** The transitions whose guards decide whether this one is executable: itself, or those that open its `d_step`. */
export function openersOf(transition: Transition): readonly Transition[] {
  return transition.action.kind === "d_step" ? transition.action.body[0].transitions : [transition];
}

/** The action itself, or all those in its `d_step`. */
export function actionsIn(action: Action): Action[] {
  if (action.kind !== "d_step") return [action];
  return action.body.flatMap(({ transitions }) => transitions.map((inner) => inner.action));
}

/** Whether it is a `d_step` that may jump back. */
export function hasLoop(action: Action): boolean {
  const body = action.kind === "d_step" ? action.body : [];
  return body.some(({ transitions }, index) => transitions.some(({ target }) => target !== LEAVE_D_STEP && target <= index));
}

export type Run = Extract<Expression, { kind: "run" }>;

export function runsIn(expressions: readonly Expression[]): Run[] {
  return withOperands(expressions).filter((expression) => expression.kind === "run");
}

/** A `d_step` cannot hold one. */
export function runsBy({ action }: Transition): Run[] {
  return runsIn(expressionsOf(action));
}

/** Every location and guard keeps its index, so that a trail means the same in both models. */
export function withTransitions(locations: readonly Location[], change: (transition: Transition) => Transition): Location[] {
  return locations.map((location) => ({ ...location, transitions: location.transitions.map(change) }));
}

export function withProctypes(model: Model, change: (proctype: Proctype) => Partial<Proctype>): Model {
  const proctypes = model.proctypes.map((proctype) => ({ ...proctype, ...change(proctype) }));
  return { ...model, proctypes, initialProcesses: model.initialProcesses.map(({ id }) => proctypes[id]) };
}
