// Resolves formulas, never claims and fairness constraints, and names the checks.

import type { Formula } from "../../logic/formula.js";
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { printExpression } from "../syntax/print.js";
import type { Expression, Unit } from "../syntax/tree.js";
import { buildAutomaton } from "./automaton.js";
import { expressionOf, premisesOf } from "./conditions.js";
import { ctlOf } from "./ctl.js";
import { type Environment, insideUnit } from "./environment.js";
import { constant, resolveExpression } from "./expressions.js";
import { buildFlow } from "./flow-builder.js";
import { type Condition, MAX_CONSTRAINTS, type Property, type Proposition } from "./model.js";
import { refuseDuplicate } from "./names.js";

type Propositions = Map<string, Proposition>;

const BUILT_IN_CHECKS = ["safety", "acceptance", "progress"];

export function resolveProperties(units: readonly Unit[], environment: Environment): Property[] {
  const { tables, diagnostics } = environment;
  const properties: Property[] = [];
  const spans = new Map<string, Span>();
  const counts = { ltl: 0, ctl: 0, never: 0 };
  for (const unit of units) {
    if (unit.kind !== "ltl" && unit.kind !== "ctl" && unit.kind !== "never") continue;
    const { kind, span } = unit;
    const given = unit.name ?? { text: `${kind}_${counts[kind]}`, span };
    // SPIN counts every never claim, but only the formulas that have no name.
    if (kind === "never" || !unit.name) counts[kind]++;
    const name = BUILT_IN_CHECKS.includes(given.text) ? `${kind}:${given.text}` : given.text;
    const earlier = spans.get(name);
    if (earlier) diagnostics.recover(() => refuseDuplicate("the property ", given, earlier));
    spans.set(name, given.span);

    const inner = insideUnit(unit, environment);
    if (unit.kind === "never") {
      const flow = buildFlow(unit.body, { kind: "claim", title: "this never claim" }, inner);
      if (!diagnostics.hasErrors) properties.push({ kind: "never", name, span, claim: buildAutomaton(flow, inner) });
      continue;
    }
    const formula = resolveFormula(unit.formula, inner, new Map());
    const common = { name, span, premises: premisesOf(formula, tables) };
    if (kind === "ltl") properties.push({ ...common, kind, formula });
    else diagnostics.recover(() => properties.push({ ...common, kind: "ctl", formula: ctlOf(formula, span, tables) }));
  }
  return properties;
}

export function resolveFairness(units: readonly Unit[], environment: Environment): Condition[] {
  const blocks = units.filter((unit) => unit.kind === "fairness");
  if (blocks.length > MAX_CONSTRAINTS)
    refuse("limit-exceeded", blocks[MAX_CONSTRAINTS].span, `a model can have at most ${MAX_CONSTRAINTS} fairness constraints`);
  return blocks.map((block) => {
    const value = expressionOf(resolveFormula(block.formula, insideUnit(block, environment), new Map()));
    const message = "a fairness constraint is about one state, so it cannot have a temporal operator";
    const hint = "`fairness { p }` already means that `p` is true infinitely often";
    if (!value) environment.diagnostics.error("syntax", block.span, message, hint);
    return environment.tables.addCondition(value ?? constant(0), block.span);
  });
}

/** `known` holds the propositions by their text, so that equal ones are one object. */
function resolveFormula(formula: Formula<Expression>, environment: Environment, known: Propositions): Formula<Proposition> {
  const resolve = (operand: Formula<Expression>) => resolveFormula(operand, environment, known);
  if (formula.kind === "constant") return formula;
  if (formula.kind === "proposition") {
    const text = printExpression(formula.proposition);
    const value = environment.diagnostics.recover(() => resolveExpression(formula.proposition, environment)) ?? constant(0);
    const proposition = known.get(text) ?? {
      value,
      statement: environment.tables.addStatement(formula.proposition.span, text),
    };
    known.set(text, proposition);
    return { kind: "proposition", proposition };
  }
  if ("operand" in formula) return { ...formula, operand: resolve(formula.operand) };
  if (formula.chainedArrow) {
    const message = "arrows group from the left, so `a -> b -> c` means `(a -> b) -> c`";
    environment.diagnostics.warn("chained-implication", formula.chainedArrow, message, "add parentheses to say which you mean");
  }
  return { ...formula, left: resolve(formula.left), right: resolve(formula.right) };
}
