// The checks of a model.
import type { Ctl } from "../logic/ctl.js";
import type { Formula } from "../logic/formula.js";
import type { Span } from "../text/source.js";
import type { Run } from "./interpreter.js";

/** What a check asks. */
export type Question<Proposition> =
  /** True in every reachable state. With `readsStep` it is true of every step from one, and a counterexample ends with that step. */
  | { readonly kind: "invariant"; readonly proposition: Proposition; readonly readsStep?: boolean }
  | { readonly kind: "ltl"; readonly formula: Formula<Proposition> }
  | { readonly kind: "ctl"; readonly formula: Ctl<Proposition> }
  | { readonly kind: "deadlock-free" }
  /**
   * Anything else that the language's solver knows, such as a bound. `isShownBy` says whether a run, whose steps are known to be
   * right, is a counterexample by itself. Without it, a replay asks the solver again.
   */
  | { readonly kind: "other"; readonly isShownBy?: (run: Run) => boolean }
  /** It is reported as `incomplete`, and no solver sees it. */
  | { readonly kind: "unsupported"; readonly reason: string };

/** A language may extend this with what its solver needs. The solver gets the same object. */
export interface ModelCheck<Proposition = unknown> {
  /** Unique in the model. `--check` and trails use it. */
  readonly name: string;
  /** For the report: how the user wrote it, which need not be how it is answered. */
  readonly logic?: "ctl" | "ltl" | "invariant" | "compute" | "psl";
  /** The formula as written, or what the check means, on one line. */
  readonly text?: string;
  readonly span?: Span;
  /** Whether it runs only if `--check` names it. */
  readonly isOptional?: boolean;
  readonly question: Question<Proposition>;
}
