// The number of reachable states.

import { PLAIN } from "../promela/analysis/check-config.js";
import type { CheckResult } from "./results.js";
import { headOf } from "./results.js";
import type { Session } from "./session.js";

export interface CountRequest {
  /** In place of the checks, the report has one named `count`, with the number of reachable states. No reduction is used. */
  readonly count?: boolean;
}

/** A failed assertion acts as `skip`, and a step with a run-time error leads nowhere. */
export async function countStates(session: Session, loseMessages?: boolean): Promise<CheckResult> {
  const check = { name: "count", config: { ...PLAIN, loseMessages } };
  const { statistics, stopped, counterexamples } = await session.search(check, session.budget.end, { counts: true }, false);
  const common = { ...headOf(check), statistics, counterexamples: [] };
  if (stopped) return { ...common, result: "incomplete", reason: stopped };
  // Only an initialiser's error ends a count, and then there is no state.
  return {
    ...common,
    result: "holds",
    count: counterexamples.length > 0 ? "0" : (statistics.exactStates ?? String(statistics.states)),
  };
}
