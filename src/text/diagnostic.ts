import type { Span } from "./source.js";

/** An error or a warning about a model: where, what, and how to fix it. */
export interface Diagnostic {
  /** Stable and kebab-case, such as `undeclared-name`. */
  readonly code: string;
  readonly span: Span;
  readonly message: string;
  readonly hint?: string;
}

/** Reading a model stops after this many errors. */
export const MOST_ERRORS = 20;

/** The errors in a model, of which `diagnostic` is the first. */
export class ModelError extends Error {
  readonly diagnostics: readonly Diagnostic[];

  constructor(
    readonly diagnostic: Diagnostic,
    ...others: Diagnostic[]
  ) {
    super(diagnostic.message);
    this.diagnostics = [diagnostic, ...others];
  }
}

export function refuse(code: string, span: Span, message: string, hint?: string): never {
  throw new ModelError(hint === undefined ? { code, span, message } : { code, span, message, hint });
}

/** The result of `work`, or the `ModelError` that stopped it. */
export function attempt<Result>(work: () => Result): Result | ModelError {
  try {
    return work();
  } catch (error) {
    if (error instanceof ModelError) return error;
    throw error;
  }
}
