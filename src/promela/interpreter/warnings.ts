import type { Diagnostic } from "../../text/diagnostic.js";
import type { Truncation } from "../codegen/profile.js";
import type { Model } from "../model/model.js";
import type { Stepper } from "./stepper.js";

/** The model's own warnings, one for each assignment that truncated a value, and `others`, without repeats. */
export function allWarnings(model: Model, truncations: readonly Truncation[], others: readonly Diagnostic[] = []): Diagnostic[] {
  // An inline that is used twice repeats its warnings.
  const keyOf = ({ span, message }: Diagnostic): string => `${span.file.path}:${span.start}:${message}`;
  const all = [...model.warnings, ...truncationWarnings(truncations), ...others];
  return [...new Map(all.map((warning) => [keyOf(warning), warning])).values()];
}

export function warningsOf({ system, profile }: Stepper): Diagnostic[] {
  return allWarnings(system.model, profile.truncations());
}

function truncationWarnings(truncations: readonly Truncation[]): Diagnostic[] {
  // Each search may report a different value for a statement, and the first is kept.
  const byStatement = new Map(truncations.toReversed().map((truncation) => [truncation.statement, truncation]));
  return [...byStatement.values()]
    .sort((first, second) => first.statement.id - second.statement.id)
    .map(({ statement, value, quantity: { name, type } }) => {
      const spare = 32 - type.bits;
      const kept = type.signed ? (value << spare) >> spare : (value << spare) >>> spare;
      const message = `${value} does not fit ${name}, of type ${type.name}, and becomes ${kept}`;
      return { code: "truncation", span: statement.span, message };
    });
}
