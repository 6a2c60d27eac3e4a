// Resolves the expression whose values are asked for, and the condition that picks the states.

import { refuse } from "../../text/diagnostic.js";
import type { Unit } from "../syntax/tree.js";
import type { Environment } from "./environment.js";
import { constant } from "./expressions.js";
import { resolveValue } from "./formulas.js";
import type { Condition, Expression, Query } from "./model.js";

export function resolveQuery(units: readonly Unit[], environment: Environment): Query | undefined {
  const { tables, diagnostics } = environment;
  const [asked, picked] = (["values", "where"] as const).map((wanted) =>
    units.flatMap((unit) => (unit.kind === "values" || unit.kind === "where" ? [unit] : [])).find(({ kind }) => kind === wanted),
  );
  if (!asked) return picked && refuse("syntax", picked.span, "this condition needs an expression whose values to find");
  const [value, test] = [asked, picked].map(
    (unit) => (unit && diagnostics.recover(() => resolveValue(unit.value, environment))) ?? constant(1),
  );
  const where = tables.addCondition(test, (picked ?? asked).span);
  // The expression is only worked out where the condition holds, which may guard an index.
  const bytes = [0, 8, 16, 24].map((shift): Condition => {
    const shifted: Expression = { kind: "binary", operator: ">>", left: value, right: constant(shift) };
    const byte: Expression = { kind: "binary", operator: "&", left: shifted, right: constant(0xff) };
    return tables.addCondition({ kind: "conditional", test, ifTrue: byte, ifFalse: constant(0) }, asked.span, true);
  });
  const symbols = "reference" in value ? value.reference.variable.type.symbols : undefined;
  return { where, bytes, symbols };
}
