// Rewrites a CTL formula with negation, conjunction, EX, EU and EG alone.

import { subformulasOf, withoutNegation } from "../../logic/ctl.js";
import type { Formula } from "../../logic/formula.js";
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { expressionOf, negation } from "./conditions.js";
import type { Condition, Ctl, Expression, Proposition } from "./model.js";
import type { ModelTables } from "./tables.js";

const not = (operand: Ctl): Ctl => (operand.kind === "not" ? operand.operand : { kind: "not", operand });
const and = (left: Ctl, right: Ctl): Ctl => ({ kind: "and", left, right });

function refuseLinear(span: Span): never {
  const hint = "write `AG`, `EG`, `AF`, `EF`, `AX`, `EX`, `A[p U q]` or `E[p U q]`, or make this an `ltl` formula";
  refuse("syntax", span, "in CTL, every temporal operator says whether it is about all runs or some run", hint);
}

/** `span` is that of the whole property. An operand that is needed twice is shared, so the result stays linear in size. */
export function ctlOf(root: Formula<Proposition>, span: Span, tables: ModelTables): Ctl {
  function convert(formula: Formula<Proposition>): Ctl {
    const value = expressionOf(formula);
    if (value) return { kind: "condition", condition: tables.addCondition(value, span) };
    if (!("operand" in formula || "left" in formula)) throw new Error("a proposition has no expression");
    const [first, second] = "left" in formula ? [convert(formula.left), convert(formula.right)] : [convert(formula.operand)];
    const last = second ?? first;
    const universal = formula.quantifier === "A";
    const source = { span: formula.span ?? span, universal };
    switch (formula.kind) {
      case "not":
        return not(first);
      case "and":
        return and(first, last);
      case "or":
        return not(and(not(first), not(last)));
      case "implies":
        return not(and(first, not(last)));
      case "equivalent":
        return and(not(and(first, not(last))), not(and(last, not(first))));
      case "weak-until":
      case "release":
        return refuseLinear(source.span);
    }
    if (!formula.quantifier) return refuseLinear(source.span);
    const always = (operand: Ctl): Ctl => ({ kind: "EG", operand, source });
    const until = (operand: Ctl, before?: Ctl): Ctl => ({ kind: "EU", before, operand, source });
    switch (formula.kind) {
      case "next":
        return universal ? not({ kind: "EX", operand: not(first), source }) : { kind: "EX", operand: first, source };
      case "always":
        return universal ? not(until(not(first))) : always(first);
      case "eventually":
        return universal ? not(always(not(first))) : until(first);
      case "until":
        return universal ? and(not(until(and(not(first), not(last)), not(last))), not(always(not(last)))) : until(last, first);
    }
  }
  return convert(root);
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
