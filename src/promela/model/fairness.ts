// Resolves `fairness` blocks, and the fairness premises of LTL formulas.

import {
  asFairnessConditions,
  conjunctsOf,
  type FairnessCondition,
  withoutFairnessPremises,
} from "../../logic/fairness-formulas.js";
import { type Formula, isTemporal } from "../../logic/formula.js";
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import type { Atom, OptionFairness, Unit } from "../syntax/tree.js";
import { expressionOf } from "./conditions.js";
import { type Environment, insideUnit } from "./environment.js";
import { constant, constantIn, lookUpProctype } from "./expressions.js";
import { expandQuantifiers, resolveFormula } from "./formulas.js";
import {
  type Condition,
  type Constraint,
  type FairOption,
  type FairPremises,
  MAX_CONSTRAINTS,
  MAX_PROCESSES,
  type Proposition,
} from "./model.js";
import type { ModelTables } from "./tables.js";

function constraintOf({ request, response }: FairnessCondition<Proposition>, span: Span, tables: ModelTables): Constraint {
  const conditionOf = (formula: Formula<Proposition>): Condition =>
    tables.addCondition(expressionOf(formula) ?? constant(0), span);
  return { span, request: request && conditionOf(request), response: conditionOf(response) };
}

export function fairPremisesOf(formula: Formula<Proposition>, span: Span, tables: ModelTables): FairPremises | undefined {
  const { conditions, rest } = withoutFairnessPremises(formula, MAX_CONSTRAINTS);
  if (conditions.length === 0) return undefined;
  return { constraints: conditions.map((condition) => constraintOf(condition, span, tables)), rest };
}

function optionIn(formula: Formula<Atom>): OptionFairness | undefined {
  return formula.kind === "proposition" && formula.proposition.kind === "option-fairness" ? formula.proposition : undefined;
}

/** Each place that has the label becomes an option of its own, once the proctype's automaton exists. */
function requestOption({ strong, option, span }: OptionFairness, environment: Environment): void {
  const entry = lookUpProctype(option.proctype, environment);
  const pid = option.pid && constantIn(0, MAX_PROCESSES - 1, option.pid, environment, "the pid of a fair option");
  entry.fairLabels.push({ label: option.label, option: { proctype: entry.id, pid, strong, span } });
}

function conditionsIn(written: Formula<Atom>, span: Span, environment: Environment): FairnessCondition<Proposition>[] {
  const whole = expandQuantifiers(written, environment);
  // A quantifier that has nothing to range over leaves this.
  if (whole.kind === "constant" && whole.value && written !== whole) return [];
  const parts = conjunctsOf(whole);
  const options = parts.flatMap((part) => optionIn(part) ?? []);
  for (const option of options) environment.diagnostics.recover(() => requestOption(option, environment));
  const isCondition = options.length === 0 && !parts.some(isTemporal);
  const formulas = (isCondition ? [whole] : parts.filter((part) => !optionIn(part))).map((part) =>
    resolveFormula(part, environment),
  );
  if (isCondition) return [{ response: formulas[0] }];
  return formulas.flatMap((formula) => {
    const hint = "write `p` or `[]<> p`, `[]<> p -> []<> q`, `<>[] p -> []<> q`, `weak P@label` or `strong P@label`";
    return asFairnessConditions(formula) ?? refuse("syntax", span, "this is not a fairness constraint", hint);
  });
}

export function resolveFairness(units: readonly Unit[], environment: Environment): Constraint[] {
  const { diagnostics, tables } = environment;
  const constraints: Constraint[] = [];
  for (const block of units.filter((unit) => unit.kind === "fairness")) {
    const inner = insideUnit(block, environment);
    for (const formula of block.formulas) {
      const conditions = diagnostics.recover(() => conditionsIn(formula, block.span, inner)) ?? [];
      if (constraints.length + conditions.length > MAX_CONSTRAINTS)
        refuse("limit-exceeded", block.span, `a model can have at most ${MAX_CONSTRAINTS} fairness constraints`);
      constraints.push(...conditions.map((condition) => constraintOf(condition, block.span, tables)));
    }
  }
  return constraints;
}

export function checkOptionCount(options: readonly FairOption[]): void {
  const extra = options.at(MAX_CONSTRAINTS);
  if (extra) refuse("limit-exceeded", extra.span, `a model can be fair to at most ${MAX_CONSTRAINTS} options`);
}
