// What a language other than Promela gives to verification, replay, simulation and the reports.
import type { Budget } from "../budget/budget.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { SourceFile, Span } from "../text/source.js";
import type { ModelCheck, Question } from "./check.js";
import type { Interpreter, State, Step } from "./interpreter.js";
import type { Solver, SolverContext } from "./solver.js";

export type { ModelCheck, Question };

export interface StepDescription {
  /** The transition with its binding, or the process that runs. Absent in a synchronous model. */
  readonly action?: string;
  readonly inputs?: readonly (readonly [name: string, value: string])[];
  readonly span?: Span;
}

/** How states and steps are shown. */
export interface Display {
  /** `variables`: each step shows what it changes. `marking`: each step shows every value that is not "". */
  readonly style: "variables" | "marking";
  /** The variables, or the places. */
  readonly names: readonly string[];
  /** One for each name. An empty place has "". */
  valuesIn(state: State): readonly string[];
  describe(source: State, step: Step): StepDescription;
}

/** A picture of a model. A label is a list of lines. */
export interface Drawing {
  readonly title: string;
  readonly nodes: readonly { readonly shape: "box" | "ellipse"; readonly label: readonly string[] }[];
  readonly edges: readonly { readonly from: number; readonly to: number; readonly label: readonly string[] }[];
}

export interface LanguageModel<Proposition = unknown> {
  readonly warnings: readonly Diagnostic[];
  /** In the order of the report. */
  readonly checks: readonly ModelCheck<Proposition>[];
  readonly interpreter: Interpreter<Proposition>;
  readonly display: Display;
  /** The symbolic engine on this model. It must do no work until it is asked something. */
  solver(context: SolverContext): Solver<Proposition>;
  /** For `--graph`. */
  graph?(): Drawing;
}

export interface ReadOptions {
  /** Formulas from `--ltl` and `--ctl`, and files from `--formulas`. Each formula is a check, and the model's own become optional. */
  readonly formulas: readonly { readonly logic: "ltl" | "ctl"; readonly name: string; readonly source: SourceFile }[];
  readonly formulaFiles: readonly SourceFile[];
  /** Long loops call its `check`. */
  readonly budget: Budget;
}

/** Throws a `ModelError` for a mistake, and a `LimitReached` for a model that is too large. It must also run in a browser. */
export type ReadModel = (source: SourceFile, options: ReadOptions) => LanguageModel;
