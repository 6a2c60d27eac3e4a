// If no run meets the fairness constraints, every formula about all fair runs is vacuously true. So a pass needs a fair run.

import { LimitReached } from "../budget/budget.js";
import type { Check } from "../promela/checks.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { Exploration } from "./explore.js";
import { type CheckResult, REASONS } from "./results.js";
import type { Session } from "./session.js";

export class FairRun {
  private found = false;
  /** The last search that found none. */
  private failure?: { readonly check: Check; readonly stopped?: string; readonly lossy: boolean };

  constructor(private readonly session: Session) {}

  /** Call it with each result. It searches at most once, and not at all if a trail shows a fair run. */
  async note(check: Check, { result, trail }: CheckResult, deadline: number): Promise<void> {
    if (!check.config.constrained || this.found) return;
    if (trail?.cycleStart !== undefined) this.found = true;
    else if (result !== "incomplete" && !this.failure) await this.seek(check, deadline);
  }

  private async seek(check: Check, deadline: number, maxErrors = 1): Promise<void> {
    const config = {
      ...check.config,
      claim: undefined,
      cycles: "any",
      stutter: true,
      recordsGraph: false,
      observed: [],
    } as const;
    const { counterexamples, stopped, estimate } = await this.session
      .search({ name: check.name, config }, deadline, { maxErrors, shortest: false })
      .catch((error: unknown): Pick<Exploration, "counterexamples" | "stopped" | "estimate"> => {
        if (!(error instanceof LimitReached)) throw error;
        return { counterexamples: [], stopped: error.message };
      });
    this.found = counterexamples.some(({ cycleStart }) => cycleStart !== undefined);
    this.failure = { check, stopped, lossy: estimate !== undefined };
    // A run that ends in a run-time error is not fair, but another may be.
    if (!this.found && counterexamples.length === maxErrors) await this.seek(check, deadline, Number.POSITIVE_INFINITY);
  }

  /** The results, in which each pass under the constraints is `incomplete` unless a fair run is known. */
  async confirm(results: readonly CheckResult[]): Promise<readonly CheckResult[]> {
    if (!this.found && this.failure?.stopped === REASONS.time) await this.seek(this.failure.check, this.session.budget.end);
    if (this.found || !this.failure) return results;
    const { stopped, lossy } = this.failure;
    const cause = stopped ?? (lossy ? "a lossy search may miss one" : undefined);
    const reason = cause ? `${REASONS.noFairRun} was found: ${cause}` : `${REASONS.noFairRun} exists`;
    return results.map((check) => {
      if (!check.constrained || check.result === "violated" || check.result === "incomplete") return check;
      return { ...check, result: "incomplete", reason, witness: undefined, trail: undefined, story: undefined };
    });
  }

  get warnings(): Diagnostic[] {
    if (this.found || !this.failure || this.failure.stopped) return [];
    const { check, lossy } = this.failure;
    const message = `no fair run ${lossy ? "was found" : "exists"}, so no check can pass under the constraints`;
    const run = `run${check.config.fair ? " that is fair to the processes" : ""}`;
    const hint = `${lossy ? `a lossy search met no ${run} that` : `no ${run}`} meets every fairness constraint`;
    return [{ code: "no-fair-run", span: this.session.model.fairness[0].span, message, hint }];
  }
}
