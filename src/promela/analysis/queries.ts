// Syntactic queries on expressions, actions and models that several analyses share.

import { memoize } from "../../text/memoize.js";
import { constant } from "../model/expressions.js";
import type { Action, Expression, Model, Reference, Scope, Transition, Variable } from "../model/model.js";
import { allExpressions, allTransitions, expressionsOf, withOperands } from "../model/traverse.js";
import type { BinaryOperator } from "../syntax/tree.js";

export type MessageAction = Extract<Action, { kind: "send" | "receive" }>;

export const ZERO: Expression = constant(0);

export const readOf = (reference: Reference): Expression => ({ kind: "variable", reference });

export function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  return { kind: "binary", operator, left, right };
}

export function isMessage(action: Action): action is MessageAction {
  return action.kind === "send" || action.kind === "receive";
}

/** The variable, if the expression is just a scalar variable. */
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

/** Equal for structurally equal expressions. */
export const keyOf = memoize((expression: Expression): string =>
  JSON.stringify(expression, (name, value) => (name === "variable" ? (value as Variable).id : value)),
);

/** The transitions whose guards decide whether this one is executable: itself, or those that open its `d_step`. */
export function openersOf(transition: Transition): readonly Transition[] {
  return transition.action.kind === "d_step" ? transition.action.body[0].transitions : [transition];
}

/** The action itself, or all those in its `d_step`. */
export function actionsIn(action: Action): Action[] {
  return action.kind === "d_step" ? allTransitions(action.body).map((inner) => inner.action) : [action];
}

/** The actions of all proctypes, including those inside `d_step`s. */
export function allActions({ proctypes }: Model): Action[] {
  return proctypes.flatMap(({ locations }) => allTransitions(locations).map(({ action }) => action));
}

export function scopesOf({ globals, proctypes }: Model): Scope[] {
  return [globals, ...proctypes.map(({ locals }) => locals)];
}

/** What an assignment or a receive stores into. */
export function targetsOf(action: Action): Reference[] {
  if (action.kind !== "receive") return action.kind === "assign" ? [action.target] : [];
  return action.patterns.flatMap((pattern) => (pattern.kind === "store" ? [pattern.target] : []));
}

export type RunExpression = Extract<Expression, { kind: "run" }>;

export function runsIn(expressions: readonly Expression[]): RunExpression[] {
  return withOperands(expressions).filter((expression) => expression.kind === "run");
}

/** Each parameter, with each argument that some `run` passes to it. */
export function passedArguments(model: Model): { parameter: Reference; value: Expression }[] {
  const runs = allExpressions(model).filter((expression) => expression.kind === "run");
  return runs.flatMap(({ proctype, args }) =>
    args.map((value, at) => ({ parameter: model.proctypes[proctype].parameters[at], value })),
  );
}

/** Does not look into a `d_step`, which cannot contain a `run`. */
export function runsBy({ action }: Transition): RunExpression[] {
  return runsIn(expressionsOf(action));
}

/** Whether it counts as `else` at its location, alone or at the head of a `d_step`. */
export function isElse({ action }: Transition): boolean {
  if (action.kind !== "d_step") return action.kind === "else";
  const { transitions } = action.body[0];
  return transitions.length === 1 && isElse(transitions[0]);
}

function weightOfAction(action: Action): number {
  if (action.kind === "d_step") return action.body.reduce((sum, { transitions }) => sum + weightOf(transitions), 1);
  const messageWeight = action.kind === "receive" ? 8 + action.patterns.length : action.kind === "send" ? 8 : 0;
  return 2 + messageWeight + withOperands(expressionsOf(action)).length;
}

/** An estimate of the size of the code for these transitions. */
export function weightOf(transitions: readonly Transition[]): number {
  return transitions.reduce((sum, { action }) => sum + weightOfAction(action), 0);
}
