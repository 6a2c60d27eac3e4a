// A flat SMV model: variables, and conditions on its initial states and its steps.
import type { ModelCheck } from "../../language/model.js";
import type { Ctl } from "../../logic/ctl.js";
import type { Span } from "../../text/source.js";
import type { Term, Terms } from "./terms.js";
import type { Variable } from "./variables.js";

export interface Constraint {
  readonly term: Term;
  readonly span: Span;
  /** For an assignment, which leaves its variable at least one value whatever the others are. */
  readonly assigns?: Variable;
}

export interface SmvCheck extends ModelCheck<Term> {
  /** The conditions in it. */
  readonly terms: readonly Term[];
  /** For `COMPUTE`, from the first of its two ends to the second. */
  readonly distance?: { readonly which: "least" | "greatest"; readonly ends: readonly Ctl<Term>[] };
}

export interface SmvModel {
  readonly terms: Terms;
  /** Inputs included. */
  readonly variables: readonly Variable[];
  readonly symbols: readonly string[];
  readonly processes: readonly string[];
  /** The input that says which process takes a step. */
  readonly selector?: Variable;
  /** In both lists the assignments come first, each after those that it needs. */
  readonly initial: readonly Constraint[];
  readonly transitions: readonly Constraint[];
  readonly justice: readonly Term[];
  readonly compassion: readonly (readonly [Term, Term])[];
  readonly checks: readonly SmvCheck[];
  /** The terms that must not fail for any values of the variables. */
  readonly obligations: readonly Term[];
}
