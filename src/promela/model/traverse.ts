// Generic walks over a model.

import type { Formula } from "../../logic/formula.js";
import type { Action, Expression, Location, Model, Pattern, Proctype, Reference, Scope, Transition, Variable } from "./model.js";

/** Includes the transitions of each `d_step` body, after the `d_step` itself. */
export function allTransitions(locations: readonly Location[]): Transition[] {
  const found: Transition[] = [];
  for (const location of locations) {
    for (const transition of location.transitions) {
      found.push(transition);
      if (transition.action.kind === "d_step") for (const inner of allTransitions(transition.action.body)) found.push(inner);
    }
  }
  return found;
}

export function subscriptsOf(reference: Reference): Expression[] {
  return reference.subscripts.map(({ index }) => index);
}

function operandsOfMessage(channel: Reference, patterns: readonly Pattern[]): Expression[] {
  const fields = patterns.flatMap((pattern) =>
    pattern.kind === "match" ? [pattern.value] : pattern.kind === "store" ? subscriptsOf(pattern.target) : [],
  );
  return [{ kind: "variable", reference: channel }, ...fields];
}

/** What an action evaluates. A channel appears as a `variable`; a `d_step` has no operands of its own. */
export function expressionsOf(action: Action): Expression[] {
  switch (action.kind) {
    case "condition":
    case "assert":
      return [action.value];
    case "assign":
      return [...subscriptsOf(action.target), action.value];
    case "initialise":
      return action.initialisers.flatMap(({ values }) => values);
    case "evaluate":
      return [...action.values];
    case "print":
      return action.args.map(({ value }) => value);
    case "send":
      return [{ kind: "variable", reference: action.channel }, ...action.values];
    case "receive":
      return operandsOfMessage(action.channel, action.patterns);
    case "set-priority":
      return [action.pid, action.priority];
    case "else":
    case "d_step":
    case "exit":
      return [];
  }
}

/** The direct operands, subscripts included. A channel appears as a `variable`. */
export function operandsOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case "variable":
      return subscriptsOf(expression.reference);
    case "unary":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    case "conditional":
      return [expression.test, expression.ifTrue, expression.ifFalse];
    case "length":
    case "full":
      return operandsOfMessage(expression.channel, []);
    case "poll":
      return operandsOfMessage(expression.channel, expression.patterns);
    case "enabled":
    case "pc-value":
    case "priority":
      return [expression.pid];
    case "remote-label":
      return expression.pid ? [expression.pid] : [];
    case "remote-variable":
      return [...(expression.pid ? [expression.pid] : []), ...subscriptsOf(expression.reference)];
    case "run":
      return [...expression.args];
    case "constant":
    case "pid":
    case "process-count":
    case "last":
    case "timeout":
    case "non-progress":
      return [];
  }
}

/** The variables that an action stores into; for a `d_step`, those of its whole body. */
export function writtenBy(action: Action): Variable[] {
  switch (action.kind) {
    case "assign":
      return [action.target.variable];
    case "initialise":
      return action.initialisers.map(({ variable }) => variable);
    case "receive":
      return action.patterns.flatMap((pattern) => (pattern.kind === "store" ? [pattern.target.variable] : []));
    case "d_step":
      return allTransitions(action.body).flatMap((transition) => writtenBy(transition.action));
    case "condition":
    case "else":
    case "evaluate":
    case "assert":
    case "print":
    case "send":
    case "set-priority":
    case "exit":
      return [];
  }
}

/** The variables that some step of a process stores into. */
export function variablesWrittenIn({ proctypes }: Pick<Model, "proctypes">): Set<Variable> {
  const transitions = proctypes.flatMap(({ locations }) => locations).flatMap((location) => location.transitions);
  return new Set(transitions.flatMap(({ action }) => writtenBy(action)));
}

/** The given expressions and everything inside them. */
export function withOperands(roots: readonly Expression[]): Expression[] {
  const found = [...roots];
  for (let next = 0; next < found.length; next++) for (const operand of operandsOf(found[next])) found.push(operand);
  return found;
}

/** Lists the propositions from left to right, with repeats. */
export function propositionsOf<Proposition>(formula: Formula<Proposition>): Proposition[] {
  if (formula.kind === "proposition") return [formula.proposition];
  if (formula.kind === "constant") return [];
  return "operand" in formula
    ? propositionsOf(formula.operand)
    : [...propositionsOf(formula.left), ...propositionsOf(formula.right)];
}

export function expressionsAt(locations: readonly Location[]): Expression[] {
  const actions = new Set(allTransitions(locations).map(({ action }) => action));
  return [...actions].flatMap(expressionsOf);
}

export function scopesOf({ globals, proctypes }: Model): Scope[] {
  return [globals, ...proctypes.map(({ locals }) => locals)];
}

export function initialValuesOf(scope: Scope): Expression[] {
  return scope.initialisers.flatMap(({ values }) => values);
}

/** The top-level expressions of the properties, the fairness constraints and the trace. */
export function observerExpressions(model: Pick<Model, "properties" | "conditions" | "trace">): Expression[] {
  const { properties, conditions, trace } = model;
  const propositions = properties.flatMap((property) => (property.kind === "ltl" ? propositionsOf(property.formula) : []));
  const events = trace?.locations.flatMap((location) => location.events) ?? [];
  return [
    ...properties.flatMap((property) => (property.kind === "never" ? expressionsAt(property.claim.locations) : [])),
    ...[...propositions, ...conditions].map(({ value }) => value),
    ...events.flatMap(({ channel, patterns }) => operandsOfMessage(channel, patterns)),
  ];
}

/** Every expression node anywhere: in processes, initialisers, `provided` clauses, claims, formulas and the trace. */
export function allExpressions(model: Model): Expression[] {
  model.checkpoint();
  return withOperands([
    ...initialValuesOf(model.globals),
    ...model.proctypes.flatMap(({ locals, provided, locations }) => [
      ...initialValuesOf(locals),
      ...(provided ? [provided] : []),
      ...expressionsAt(locations),
    ]),
    ...observerExpressions(model),
  ]);
}

export function usesPriorities(model: Model, expressions: readonly Expression[] = allExpressions(model)): boolean {
  const runs = expressions.filter((expression) => expression.kind === "run");
  return (
    [...runs, ...model.initialProcesses].some(({ priority }) => priority !== 1) ||
    model.proctypes.some(({ locations }) => allTransitions(locations).some(({ action }) => action.kind === "set-priority"))
  );
}

/** The location of its closing brace, or -1 if it cannot get there. */
export function endOf({ locations }: Proctype): number {
  return locations.findIndex(({ transitions }) => transitions.some(({ action }) => action.kind === "exit"));
}

/** The length of the outermost array, if it is or lies in one. */
export function rowsOf({ path }: Variable): number | undefined {
  return path.find(({ length }) => length !== undefined)?.length;
}
