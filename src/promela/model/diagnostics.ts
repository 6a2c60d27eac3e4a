// Collects the errors and warnings of one model, so that an error does not hide those after it.

import { attempt, type Diagnostic, MOST_ERRORS, ModelError, refuse } from "../../text/diagnostic.js";
import { placeKey, type Span } from "../../text/source.js";
import { COMMAND_LINE } from "../syntax/preprocessor/preprocessor.js";
import type { Name } from "../syntax/tree.js";

/** Thrown where something cannot be built because of an error that has already been reported. */
export const FOLLOW_ON_ERROR = new Error("an earlier error in the model");

/** Bounds the work on a hopeless text when errors are ignored. */
const MOST_IGNORED_ERRORS = 10_000;

export class Diagnostics {
  /** Keyed by code and place, since an inline repeats its text at every call. */
  readonly warnings = new Map<string, Diagnostic>();
  private readonly errors = new Map<string, Diagnostic>();
  private readonly undeclared = new Set<string>();
  private isStopping = false;

  /** With `ignoresErrors`, reading goes on past `MOST_ERRORS` and past limits. */
  constructor(private readonly ignoresErrors = false) {}

  get hasErrors(): boolean {
    return this.errors.size > 0;
  }

  warn(code: string, span: Span, message: string, hint?: string): void {
    addOnce(this.warnings, { code, span, message, hint });
  }

  error(code: string, span: Span, message: string, hint?: string): void {
    this.recover(() => refuse(code, span, message, hint));
  }

  /** A missing declaration is one error, however often the name is used. `hint` may be slow. */
  refuseUndeclared(code: string, { text, span }: Name, message: string, hint: () => string | undefined): never {
    if (this.undeclared.has(`${code} ${text}`)) throw FOLLOW_ON_ERROR;
    this.undeclared.add(`${code} ${text}`);
    refuse(code, span, message, this.ignoresErrors ? undefined : hint());
  }

  /** The result of `work`, or undefined once its error is recorded. Past a limit, it passes the error on to `collect`. */
  recover<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (error === FOLLOW_ON_ERROR) return undefined;
      if (!(error instanceof ModelError) || this.isStopping) throw error;
      addOnce(this.errors, error.diagnostic);
      this.isStopping = this.ignoresErrors
        ? this.errors.size >= MOST_IGNORED_ERRORS
        : this.errors.size >= MOST_ERRORS || error.diagnostic.code === "limit-exceeded";
      if (this.isStopping) throw error;
      return undefined;
    }
  }

  /** The result of `work` if it had no error. Otherwise throws them all, file by file in the order of the text. */
  collect<Result>(work: () => Result): Result {
    const result = attempt(() => this.recover(work));
    if (!this.hasErrors) return result as Result;
    const errors = [...this.errors.values()];
    const files = errors.map(({ span }) => span.file.path);
    const rank = ({ span }: Diagnostic): number => files.indexOf(span.file.path);
    const [first, ...others] = errors.sort((left, right) => rank(left) - rank(right) || left.span.start - right.span.start);
    throw new ModelError(first, ...others);
  }
}

function addOnce(known: Map<string, Diagnostic>, diagnostic: Diagnostic): void {
  const { code, span, message } = diagnostic;
  // Each `-D` is a text of its own under the same path, so their places may look alike.
  const key = `${code} ${placeKey(span)} ${span.file.path === COMMAND_LINE ? message : ""}`;
  if (!known.has(key)) known.set(key, diagnostic);
}
