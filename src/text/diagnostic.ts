import type { Span } from "./source.js";

/** A mistake or a trap in a model: where, what, and how to fix it. */
export interface Diagnostic {
  /** Stable and kebab-case, such as `undeclared-name`. */
  readonly code: string;
  readonly span: Span;
  readonly message: string;
  readonly hint?: string;
}

/** Ends the reading of a model at its first mistake. Any other exception is a bug in tspin. */
export class ModelError extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

export function refuse(code: string, span: Span, message: string, hint?: string): never {
  throw new ModelError(hint === undefined ? { code, span, message } : { code, span, message, hint });
}
