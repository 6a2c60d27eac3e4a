// What the page and its workers say to each other.

import type { ProcessName } from "../../promela/interpreter/describe.js";
import type { Trail, TrailStep } from "../../promela/interpreter/trail.js";
import type { Page } from "../../report/page/data.js";
import type { VerifyOptions } from "../../verify/verify.js";
import type { Project } from "../project.js";

export interface Problem {
  readonly severity: "error" | "warning";
  readonly message: string;
  readonly file: string;
  /** The name of the field that it is in, if it is in no file. */
  readonly field?: "formula" | "macros" | "values" | "where";
  readonly line: number;
  readonly start: number;
  readonly end: number;
}

/** A move that a simulation could take next. A rendezvous has two parts. */
export interface Choice {
  readonly step: TrailStep;
  readonly parts: readonly (ProcessName & { readonly line: string; readonly text: string })[];
  /** In place of the parts, for a model without processes. */
  readonly text?: string;
}

export interface Verified extends Page {
  /** The first counterexample of each violated check. */
  readonly trails: readonly Trail[];
}

export interface Simulated {
  readonly page: Page;
  readonly trail?: Trail;
  readonly choices: readonly Choice[];
}

export type Question = Pick<
  VerifyOptions,
  "reduce" | "engine" | "count" | "maxDepth" | "runs" | "seed" | "maxSteps" | "values" | "where"
>;

export interface Jobs {
  readonly diagnose: { readonly input: Record<never, never>; readonly result: readonly Problem[] };
  readonly verify: { readonly input: Question; readonly result: Verified };
  /** Takes the counterexamples of an earlier version of the model. */
  readonly replay: { readonly input: { readonly trails: readonly Trail[] }; readonly result: Page };
  /** Follows `trail`, if there is one, and then takes random steps. So a worker need remember nothing. */
  readonly simulate: {
    readonly input: { readonly trail?: Trail; readonly randomSteps: number; readonly seed?: number };
    readonly result: Simulated;
  };
}

export type JobKind = keyof Jobs;
export type Input<Kind extends JobKind> = Jobs[Kind]["input"] & { readonly project: Project };
export type Result<Kind extends JobKind> = Jobs[Kind]["result"];

export type Request =
  { [Kind in JobKind]: { readonly kind: Kind; readonly input: Input<Kind> } }[JobKind] | { readonly kind: "stop" };

export type Reply =
  | { readonly kind: "progress"; readonly text: string }
  | { readonly kind: "done"; readonly result: Result<JobKind> }
  | { readonly kind: "failed"; readonly message: string };
