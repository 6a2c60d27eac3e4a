// Rewrites a CTL formula with negation, conjunction, EX, EU and EG alone.
import { refuse } from "../text/diagnostic.js";
import { memoize } from "../text/memoize.js";
import type { Span } from "../text/source.js";
import type { Ctl } from "./ctl.js";
import type { Formula } from "./formula.js";

const not = <Condition>(operand: Ctl<Condition>): Ctl<Condition> =>
  operand.kind === "not" ? operand.operand : { kind: "not", operand };
const and = <Condition>(left: Ctl<Condition>, right: Ctl<Condition>): Ctl<Condition> => ({ kind: "and", left, right });

function refuseLinear(span: Span): never {
  const hint = "write `AG`, `EG`, `AF`, `EF`, `AX`, `EX`, `A[p U q]` or `E[p U q]`, or make this an `ltl` formula";
  refuse("syntax", span, "in CTL, every temporal operator says whether it is about all runs or some run", hint);
}

/**
 * `span` is that of the whole property. `conditionOf` must take every proposition and constant, and may take larger parts.
 * An operand that is needed twice is shared, so the result stays linear in size.
 */
export function toCtl<Proposition, Condition>(
  root: Formula<Proposition>,
  span: Span,
  conditionOf: (formula: Formula<Proposition>) => Condition | undefined,
): Ctl<Condition> {
  const convert = memoize(rewrite);
  function rewrite(formula: Formula<Proposition>): Ctl<Condition> {
    const condition = conditionOf(formula);
    if (condition !== undefined) return { kind: "condition", condition };
    if (!("operand" in formula || "left" in formula)) throw new Error("a proposition has no condition");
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
      case "previous":
      case "weak-previous":
      case "historically":
      case "once":
      case "since":
      case "triggered":
        return refuseLinear(source.span);
    }
    if (!formula.quantifier) return refuseLinear(source.span);
    const always = (operand: Ctl<Condition>): Ctl<Condition> => ({ kind: "EG", operand, source });
    const until = (operand: Ctl<Condition>, before?: Ctl<Condition>): Ctl<Condition> => ({ kind: "EU", before, operand, source });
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
