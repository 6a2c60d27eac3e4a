// An engine's answer as a check's result.
import type { Run } from "../../language/interpreter.js";
import type { ModelCheck } from "../../language/model.js";
import type { Answer } from "../../language/solver.js";
import type { Diagnostic } from "../../text/diagnostic.js";
import type { Violation } from "../counterexample.js";
import type { CheckResult, Report } from "../results.js";
import type { Loaded } from "./load.js";
import { storyOf } from "./story.js";
import { trailOf } from "./trails.js";

export function headOf({ name, logic, text, span }: Omit<ModelCheck, "question">): Omit<CheckResult, "result"> {
  return { name, fair: false, logic, about: { text, span }, counterexamples: [] };
}

export function violationOf({ question, span }: ModelCheck, run?: Run, message?: string): Violation {
  const usual = {
    invariant:
      run?.steps.length === 0 ? "the invariant is false in an initial state" : "the invariant is false at the end of this run",
    ltl: "the formula is false on this run",
    ctl: `the formula is false in an initial state${run?.steps.length ? ", and this run shows why" : ""}`,
    "deadlock-free": "no step is possible at the end of this run",
    other: "it is false",
    unsupported: "it is false",
  };
  return { kind: question.kind === "deadlock-free" ? "deadlock" : "property", message: message ?? usual[question.kind], span };
}

/** Its run must have been confirmed. */
export function resultOf(loaded: Loaded, check: ModelCheck, { result, message, value, run }: Answer): CheckResult {
  const trail = run && trailOf(loaded, check, run);
  const told = trail && { trail, story: storyOf(loaded.model.display, trail) };
  const common = { ...headOf(check), result, value, ...told };
  if (result === "incomplete") return { ...common, reason: message ?? "the engine has no answer" };
  if (result === "holds") return { ...common, remark: message, witness: told && { message: message ?? "this run shows it" } };
  const violation = violationOf(check, run, message);
  return { ...common, violation, counterexamples: told ? [{ violation, ...told }] : [] };
}

export function reportOn({ file, language, model }: Loaded, checks: readonly CheckResult[], found: Iterable<Diagnostic>): Report {
  return { model: file.path, language, proctypes: [], checks, warnings: [...model.warnings, ...found] };
}
