// The report for programs. docs/command-line.md lists its fields.

import type { Step } from "../promela/interpreter/describe.js";
import { formatTrail, type Trail } from "../promela/interpreter/trail.js";
import { positionOf, type Span } from "../text/source.js";
import type { Story, Witness } from "../verify/counterexample.js";
import type { CheckResult, Report } from "../verify/results.js";
import type { Outcome } from "./runs.js";

/** The file that each trail is in. */
export type TrailFiles = ReadonlyMap<Trail, string>;

/** Replaces a span by `file`, `line` and `column`. */
export function placed({ span, ...rest }: { readonly span?: Span }): object {
  return span ? { ...rest, ...positionOf(span) } : rest;
}

/** A subformula's state comes without the statements that its processes could take. */
function conclusionAsJson({ subformula, ...rest }: Witness): object {
  if (!subformula) return placed(rest);
  const processes = subformula.state.processes.map(({ guards: _, ...process }) => placed(process));
  return { ...placed(rest), subformula: { ...subformula, state: { ...subformula.state, processes } } };
}

const stepAsJson = (step: Step): object => ({ ...step, actions: step.actions.map(placed) });

/** A long run is cut as in the report for people, which shows in the steps' numbers. */
function runAsJson(story?: Story): object | undefined {
  return story && { stepCount: story.length, steps: story.excerpt().map(stepAsJson) };
}

function checkAsJson(check: CheckResult, files: TrailFiles, embedsTrail = false): object {
  const { name, result, statistics, reason, violation, witness, trail, counterexamples, unreached, estimate, variety } = check;
  const several = counterexamples.length > 1 ? counterexamples : undefined;
  return {
    name,
    result,
    ...statistics,
    reductions: check.reductions,
    reason,
    estimate,
    variety,
    violation: violation && conclusionAsJson(violation),
    witness: witness && conclusionAsJson(witness),
    trail: trail && files.get(trail),
    trailText: trail && embedsTrail ? formatTrail(trail) : undefined,
    counterexamples: several?.map((each) => ({
      violation: placed(each.violation),
      trail: files.get(each.trail),
      ...runAsJson(each.story),
    })),
    unreached: unreached?.map(placed),
  };
}

export function reportDocument({ model, store, swarm, checks, warnings }: Report, files: TrailFiles, result: Outcome): object {
  // A task's report may be all that comes back from the machine that it ran on.
  const checksAsJson = checks.map((check) => ({ ...checkAsJson(check, files, swarm !== undefined), ...runAsJson(check.story) }));
  return { model, store, swarm, checks: checksAsJson, warnings: warnings.map(placed), result };
}

/** The same shape, with the steps in its one check. They are written one by one, since they may not fit in a string. */
export function writeReplayAsJson({ model, checks, warnings }: Report, files: TrailFiles, write: (text: string) => void): void {
  const unclosed = (value: object): string => JSON.stringify(value).slice(0, -1);
  write(`${unclosed({ model, warnings: warnings.map(placed) })},"checks":[${unclosed(checkAsJson(checks[0], files))},"steps":[`);
  checks[0].story?.forEachStep((step) => {
    write(`${step.number > 1 ? "," : ""}\n${JSON.stringify(stepAsJson(step))}`);
  });
  write("]}]}\n");
}
