// Resolves formulas and never claims, and names the checks.

import type { Span } from "../../text/source.js";
import type { Unit } from "../syntax/tree.js";
import { buildAutomaton } from "./automaton.js";
import { premisesOf } from "./conditions.js";
import { ctlOf } from "./ctl.js";
import { type Environment, insideUnit } from "./environment.js";
import { fairPremisesOf } from "./fairness.js";
import { buildFlow } from "./flow-builder.js";
import { resolveFormula } from "./formulas.js";
import type { Property } from "./model.js";
import { refuseDuplicate } from "./names.js";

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
    const formula = diagnostics.recover(() => resolveFormula(unit.formula, inner));
    if (!formula) continue;
    const common = { name, span, premises: premisesOf(formula, tables) };
    if (kind === "ltl") properties.push({ ...common, kind, formula, fairPremises: fairPremisesOf(formula, span, tables) });
    else diagnostics.recover(() => properties.push({ ...common, kind: "ctl", formula: ctlOf(formula, span, tables) }));
  }
  return properties;
}
