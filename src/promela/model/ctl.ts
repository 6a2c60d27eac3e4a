// The CTL formulas of a model.

import { subformulasOf, withoutNegation } from "../../logic/ctl.js";
import type { Formula } from "../../logic/formula.js";
import { toCtl } from "../../logic/to-ctl.js";
import type { Span } from "../../text/source.js";
import { expressionOf, negation } from "./conditions.js";
import type { Condition, Ctl, Expression, Proposition } from "./model.js";
import type { ModelTables } from "./tables.js";

/** `span` is that of the whole property. */
export function ctlOf(root: Formula<Proposition>, span: Span, tables: ModelTables): Ctl {
  return toCtl(root, span, (formula) => {
    const value = expressionOf(formula);
    return value && tables.addCondition(value, span);
  });
}

export function conditionsOf(root: Ctl): Condition[] {
  return subformulasOf(root).flatMap((formula) => (formula.kind === "condition" ? [formula.condition] : []));
}

/** A formula that only asks whether some kind of state can be reached: `EF p`, or `AG p`. */
export interface Reachability {
  readonly goal: Expression;
  /** Whether the formula is true if the goal is reached. */
  readonly wanted: boolean;
}

export function asReachability(formula: Ctl): Reachability | undefined {
  const [outer, wanted] = withoutNegation(formula, true);
  if (outer.kind !== "EU" || outer.before) return undefined;
  const [inner, positive] = withoutNegation(outer.operand, true);
  if (inner.kind !== "condition") return undefined;
  return { goal: positive ? inner.condition.value : negation(inner.condition.value), wanted };
}
