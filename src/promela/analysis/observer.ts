// What one check observes of a model, and the reasons for which it may not ignore the order of invisible steps.

import { type Formula, hasPast } from "../../logic/formula.js";
import { conditionsInAll } from "../model/conditions.js";
import type { Automaton, Condition, Expression, Location, Model, Property, TraceEvent } from "../model/model.js";
import { allExpressions, expressionsAt, withOperands } from "../model/traverse.js";
import { type CheckConfig, constraintsOf } from "./check-config.js";
import type { Facts } from "./facts.js";
import { allActions } from "./queries.js";

export interface Observer {
  /** The expressions of the check's claim and conditions. */
  readonly observed: readonly Expression[];
  /** The events of the model's `trace`, if the check follows it. */
  readonly events: readonly TraceEvent[];
  /** The labels that decide whether a cycle counts. */
  readonly marks?: "accepting" | "progress";
  readonly assertions: boolean;
  readonly loseMessages: boolean;
  /** Whether the values that are printed count. */
  readonly prints?: boolean;
  /**
   * Whether a step that may fail must keep its place among the others. A claim may drop a run before it gets there,
   * and a search for several errors must reach those that this failure would cut off.
   */
  readonly ordersFailures: boolean;
  /** Whether it counts that a process is blocked, as it does under fairness to the processes. */
  readonly seesBlocking: boolean;
}

const MARKS = { "accept-labels": "accepting", "no-progress": "progress", claim: undefined, any: undefined } as const;

function conditionsFor(model: Model, config: CheckConfig): Condition[] {
  return [...new Set([...(config.observed ?? []), ...conditionsInAll(constraintsOf(model, config))])];
}

/** The model with this check's claim and conditions in place of all its properties. */
export function observedOnlyBy(model: Model, config: CheckConfig): Model {
  const claim = config.claim?.automaton;
  return {
    ...model,
    properties: claim ? [{ kind: "never", name: "claim", span: claim.locations[0].span, claim }] : [],
    conditions: conditionsFor(model, config),
    fairness: config.constrained ? model.fairness : [],
    fairOptions: config.fairOptions ? model.fairOptions : [],
    trace: config.trace ? model.trace : undefined,
  };
}

/** Why the check needs every run of the model, each with all of its states, if it does. */
export function whyEveryRunCounts(config: CheckConfig, property: Property | undefined): string | undefined {
  if (property?.kind === "ctl") return "CTL sees every choice";
  return config.fairOptions ? "fairness to an option sees every step" : undefined;
}

export function observerOf(model: Model, { ranges }: Facts, config: CheckConfig, everyError = false): Observer {
  const observed = [
    ...expressionsAt(config.claim?.automaton.locations ?? []),
    ...conditionsFor(model, config).map(({ value }) => value),
  ];
  for (const expression of observed) ranges.observe(expression);
  return {
    observed,
    events: config.trace ? (model.trace?.locations.flatMap(({ events }) => events) ?? []) : [],
    marks: config.cycles && MARKS[config.cycles],
    assertions: config.assertions,
    loseMessages: config.loseMessages ?? false,
    ordersFailures: everyError || config.claim !== undefined,
    seesBlocking: config.fair,
  };
}

function usesNext<Proposition>(formula: Formula<Proposition>): boolean {
  if ("operand" in formula) return formula.kind === "next" || usesNext(formula.operand);
  return "left" in formula && (usesNext(formula.left) || usesNext(formula.right));
}

/** A claim that returns to its start or ends after each state cannot count steps, so it is stutter-invariant. */
function isMemoryless({ locations }: Automaton): boolean {
  const within = new Set([0]);
  for (const index of within) {
    for (const { keepsControl, target } of locations[index].transitions) {
      if (keepsControl) within.add(target);
      else if (target !== 0 && !locations[target].validEnd) return false;
    }
  }
  return true;
}

/** Why the property may tell a run from one that repeats some of its states, if it may. */
export function whyStutteringMatters(property: Property | undefined): string | undefined {
  if (property?.kind === "ltl")
    return usesNext(property.formula)
      ? "the formula has X"
      : hasPast(property.formula)
        ? "the formula has a past operator"
        : undefined;
  return property?.kind === "never" && !isMemoryless(property.claim) ? "a never claim may count steps" : undefined;
}

const INTROSPECTION: Partial<Record<Expression["kind"], string>> = {
  last: "_last",
  enabled: "enabled",
  "pc-value": "pc_value",
  priority: "get_priority",
};

/** Why every step must count as visible, if it must. */
export function whyEveryStepIsVisible(model: Model, { hazards }: Facts, { observed }: Observer): string | undefined {
  const [word] = allExpressions(model).flatMap(({ kind }) => INTROSPECTION[kind] ?? []);
  if (word) return `the model uses ${word}`;
  if (allActions(model).some(({ kind }) => kind === "set-priority")) return "the model uses set_priority";
  if (model.proctypes.some(({ deterministic }) => deterministic)) return "the model has a D_proctype";
  const escapesToEnd = ({ transitions }: Location): boolean =>
    transitions.length > 1 && transitions.some(({ action }) => action.kind === "exit");
  // Then the removal of one process can stop the steps of another.
  if (model.proctypes.some(({ locations }) => locations.some(escapesToEnd)))
    return "an escape leads straight to the end of a process";
  if (withOperands(observed).some(({ kind }) => kind === "timeout")) return "the property uses timeout";
  return observed.some((expression) => hazards.of(expression)) ? "evaluating the property may fail" : undefined;
}
