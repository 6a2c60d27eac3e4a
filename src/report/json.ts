import { positionOf } from "../syntax/source.js";
import type { CheckResult, Report } from "../verify/results.js";

function checkAsJson(check: CheckResult, trail: string | undefined, withSteps: boolean): object {
  const { name, result, statistics, reason, violation, unreached, steps } = check;
  return {
    name,
    result,
    ...statistics,
    reason,
    violation: violation && {
      kind: violation.kind,
      message: violation.message,
      ...(violation.span && positionOf(violation.span)),
      starved: violation.starved?.map(({ pid, proctype }) => ({ pid, proctype: proctype.name })),
    },
    trail,
    unreached: unreached?.map(({ span, ...rest }) => ({ ...rest, ...positionOf(span) })),
    steps: withSteps
      ? steps?.map(({ actions, inCycle }) => ({
          inCycle,
          actions: actions.map(({ span, ...rest }) => ({ ...rest, ...positionOf(span) })),
        }))
      : undefined,
  };
}

/** `trails` gives the file of each check that has one. */
export function reportAsJson(
  { model, checks, warnings }: Report,
  trails: ReadonlyMap<string, string>,
  withSteps: boolean,
): string {
  return JSON.stringify({
    model,
    checks: checks.map((check) => checkAsJson(check, trails.get(check.name), withSteps)),
    warnings: warnings.map(({ span, ...rest }) => ({ ...rest, ...positionOf(span) })),
  });
}
