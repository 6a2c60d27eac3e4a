// Why a simulation or a replay stopped, for people.
import type { Layout } from "../promela/codegen/layout/layout.js";
import { Describer } from "../promela/interpreter/describe.js";
import type { Violation } from "../promela/interpreter/replay.js";
import type { State } from "../promela/interpreter/stepper.js";
import { formatDiagnostic } from "./diagnostics.js";
import { plainLine } from "./escape.js";
import { stuckLines } from "./final-state.js";
import type { Style } from "./style.js";

export function violationLines(
  { kind, message, span }: Violation,
  layout: Layout,
  state: State,
  model: string,
  style: Style,
): string[] {
  if (span) return formatDiagnostic({ span, message }, "error", style);
  const isStuck = kind === "invalid-end-state";
  const headline = `${style.colours.red(isStuck ? "invalid end state:" : "error:")} ${plainLine(message)}`;
  const processes = isStuck ? new Describer(layout).snapshot(state).processes : [];
  return processes.length > 0 ? [headline, ...stuckLines(processes, model, style)] : [headline];
}

/** Describes a state in which nothing can move, without an error. */
export function finishedText(layout: Layout, state: State): string {
  return layout.processCount.valueIn(state, 0) === 0
    ? "every process has ended"
    : "no process can move, and all are at a valid end";
}
