import type { Stepper } from "../engine/stepper.js";
import type { Diagnostic } from "../syntax/diagnostic.js";

/** Traps in the model, assignments that really truncated a value, and any others. */
export function warningsOf(stepper: Stepper, others: readonly Diagnostic[] = []): Diagnostic[] {
  // An inline that is used twice repeats its warnings.
  const keyOf = ({ span, message }: Diagnostic): string => `${span.file.path}:${span.start}:${message}`;
  const all = [...stepper.system.model.warnings, ...truncationWarnings(stepper), ...others];
  return [...new Map(all.map((warning) => [keyOf(warning), warning])).values()];
}

function truncationWarnings(stepper: Stepper): Diagnostic[] {
  return stepper.marks.truncations().map(({ statement, value, quantity: { name, type } }) => {
    const spare = 32 - type.bits;
    const kept = type.signed ? (value << spare) >> spare : (value << spare) >>> spare;
    const message = `${value} does not fit ${name}, of type ${type.name}, and becomes ${kept}`;
    return { code: "truncation", span: statement.span, message };
  });
}
