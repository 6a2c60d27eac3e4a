// Invariants, and the one check that holds if and only if all of them do.

import type { Formula } from "../../logic/formula.js";
import type { Checkpoint } from "../../text/checkpoint.js";
import { negation, statementAt } from "../model/conditions.js";
import { asReachability } from "../model/ctl.js";
import type { Automaton, Property, Proposition } from "../model/model.js";
import { claimAgainst } from "./claim.js";

type Ltl = Formula<Proposition>;

const CONNECTIVES: readonly Ltl["kind"][] = ["not", "and", "or", "implies", "equivalent"];

function isAboutOneState(formula: Ltl): boolean {
  if (!("operand" in formula || "left" in formula)) return true;
  const operands = "operand" in formula ? [formula.operand] : [formula.left, formula.right];
  return CONNECTIVES.includes(formula.kind) && operands.every(isAboutOneState);
}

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
    return body && isAboutOneState(body) ? body : undefined;
  }
  const { goal, wanted } = asReachability(property.formula) ?? {};
  if (!goal || wanted) return undefined;
  return { kind: "proposition", proposition: { value: negation(goal), statement: statementAt(property.span) } };
}

function conjunctionOf(all: readonly Ltl[]): Ltl {
  const half = all.length >> 1;
  return half === 0 ? all[0] : { kind: "and", left: conjunctionOf(all.slice(0, half)), right: conjunctionOf(all.slice(half)) };
}

/** The properties must be invariants. */
export function allInvariants(properties: readonly Property[], checkpoint: Checkpoint): { property: Property; claim: Automaton } {
  const [{ name, span }] = properties;
  const operand = conjunctionOf(properties.flatMap((property) => invariantOf(property) ?? []));
  const formula: Ltl = { kind: "always", operand };
  return { property: { kind: "ltl", name, span, formula, premises: [] }, claim: claimAgainst(formula, span, checkpoint) };
}
