// What stopped a command, as data: for `--json`, and for the summary of several runs.

import { LimitReached } from "../budget/budget.js";
import { placed } from "../report/json.js";
import type { Outcome } from "../report/runs.js";
import { ModelError } from "../text/diagnostic.js";
import { positionOf } from "../text/source.js";
import { UsageError } from "../text/usage-error.js";
import { causeOf, ifAccessible } from "./files.js";
import { hasOutput, writeOutput } from "./terminal.js";

export interface Failure {
  readonly result: Extract<Outcome, "error" | "incomplete" | "crashed">;
  /** One line, with the place of the first error if it has one. */
  readonly reason: string;
  readonly errors: readonly object[];
}

export function failure(result: Failure["result"], reason: string): Failure {
  return { result, reason, errors: [{ message: reason }] };
}

export function failureOf(error: unknown): Failure {
  if (error instanceof UsageError) return failure("error", error.message);
  if (error instanceof LimitReached) return failure("incomplete", error.message);
  if (error instanceof ModelError) {
    const { file, line } = positionOf(error.diagnostic.span);
    return { result: "error", reason: `${file}:${line}: ${error.message}`, errors: error.diagnostics.map(placed) };
  }
  if (error instanceof Error && "syscall" in error) return failure("crashed", `cannot ${error.syscall}: ${causeOf(error)}`);
  return failure("crashed", `internal error, please report it: ${error}`);
}

/** It has no `checks`, since a script would find that all of an empty list hold. */
export function failureDocument({ result, errors }: Failure, model?: string): object {
  return { model, result, errors };
}

/** The arguments are searched as text, since they may be what is wrong. */
export function printFailureAsJson(error: unknown, args: readonly string[], model?: string): void {
  const options = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (hasOutput() || !options.some((option) => /^--json(=|$)/.test(option))) return;
  // If this cannot be written either, the first error is the one to report.
  ifAccessible(() => writeOutput(`${JSON.stringify(failureDocument(failureOf(error), model))}\n`));
}
