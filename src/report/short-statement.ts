// Statements for charts and graphs, which have little room.
import type { StepAction } from "../promela/interpreter/describe.js";
import { shownStatement, writtenText } from "./style.js";

const SHORT_ENOUGH = 18;

/** A long one is shown as it was written if macros made that shorter. */
export function shortStatement({ statement, span }: Pick<StepAction, "statement" | "span">): string {
  const written = statement.length > SHORT_ENOUGH ? writtenText(span) : statement;
  return (written.length < statement.length ? written : shownStatement(statement)).replace(/^d_step /, "");
}
