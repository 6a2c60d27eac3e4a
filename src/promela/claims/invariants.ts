// Invariants, and the one check that holds if and only if all of them do.

import { balanced, type Formula, isTemporal } from "../../logic/formula.js";
import type { Checkpoint } from "../../text/checkpoint.js";
import { negation, statementAt } from "../model/conditions.js";
import { asReachability } from "../model/ctl.js";
import type { Automaton, Property, Proposition } from "../model/model.js";
import { claimAgainst } from "./claim.js";

type Ltl = Formula<Proposition>;

function alwaysTrueIn(formula: Ltl): Ltl | undefined {
  if (formula.kind === "always") return formula.operand;
  return formula.kind === "not" && formula.operand.kind === "eventually"
    ? { kind: "not", operand: formula.operand.operand }
    : undefined;
}

/** The `p` of `[] p`, `!<> !p` or `AG p`, if it has no temporal operator. */
export function invariantOf(property: Property): Ltl | undefined {
  if (property.kind === "never") return undefined;
  if (property.kind === "ltl") {
    const body = alwaysTrueIn(property.formula);
    return body && !isTemporal(body) ? body : undefined;
  }
  const { goal, wanted } = asReachability(property.formula) ?? {};
  if (!goal || wanted) return undefined;
  return { kind: "proposition", proposition: { value: negation(goal), statement: statementAt(property.span) } };
}

/** The properties must be invariants. */
export function allInvariants(properties: readonly Property[], checkpoint: Checkpoint): { property: Property; claim: Automaton } {
  const [{ name, span }] = properties;
  const each = properties.flatMap((property) => invariantOf(property) ?? []);
  const operand = balanced(each, (left, right): Ltl => ({ kind: "and", left, right })) ?? { kind: "constant", value: true };
  const premises = properties.flatMap((property) => (property.kind === "ltl" ? property.premises : []));
  const formula: Ltl = { kind: "always", operand };
  return { property: { kind: "ltl", name, span, formula, premises }, claim: claimAgainst(formula, span, checkpoint) };
}
