// Runs the checks of a model in turn, and turns each search into a verdict.
import type { Check } from "../promela/checks.js";
import { isCtl } from "../promela/checks.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { CtlChecks } from "./ctl-checks.js";
import { EmptyPasses } from "./empty-passes.js";
import { FairRun } from "./fair-run.js";
import { searchWithRandomRuns } from "./random-probe.js";
import type { ReducedExploration } from "./reduced-search.js";
import type { CheckResult } from "./results.js";
import { headOf, LEAST_HASH_FACTOR, REASONS, stoppedBy, unreachedIn } from "./results.js";
import type { SearchGoal } from "./search-goal.js";
import type { Session } from "./session.js";
import { SharedInvariants } from "./shared-invariants.js";
import { shareTime } from "./time-share.js";
import { varietyIn } from "./variety.js";
import { searchOnce } from "./work.js";

export class CheckRunner {
  private readonly emptyPasses: EmptyPasses;
  private readonly fairRun: FairRun;

  constructor(private readonly session: Session) {
    this.emptyPasses = new EmptyPasses(session);
    this.fairRun = new FairRun(session);
  }

  get warnings(): Diagnostic[] {
    return [...this.emptyPasses.warnings, ...this.fairRun.warnings];
  }

  async runAll(checks: readonly Check[]): Promise<readonly CheckResult[]> {
    const { session, fairRun } = this;
    const invariants = new SharedInvariants(session, checks, (...args) => this.judge(...args));
    const run = async (check: Check, deadline: number, goal?: SearchGoal): Promise<CheckResult> => {
      const answer = await invariants.answer(check, deadline);
      if (answer) return answer;
      const found = await searchOnce(session, check, goal, () => searchWithRandomRuns(session, check, deadline, goal));
      invariants.note(check, found);
      return this.judge(check, found, deadline);
    };
    const ctlChecks = new CtlChecks(session, checks, run, this.emptyPasses);
    const results = await shareTime(checks, session.budget.end, async (check, deadline) => {
      const result = await (isCtl(check) ? ctlChecks.run(check, deadline) : run(check, deadline)).catch((error: unknown) =>
        stoppedBy(error, headOf(check)),
      );
      await fairRun.note(check, result, deadline);
      return result;
    });
    return fairRun.confirm(results);
  }

  private async judge(check: Check, found: ReducedExploration, deadline: number): Promise<CheckResult> {
    const { session, emptyPasses } = this;
    const { statistics, reductions, stopped, graph } = found;
    const common = { ...headOf(check), statistics, reductions, reason: stopped, counterexamples: [] };
    if (found.counterexamples.length > 0)
      return { ...common, ...(await session.resultOf(check, found.counterexamples, found.retellings)) };
    const estimate = stopped ? undefined : found.estimate;
    const reason = (estimate?.hashFactor ?? LEAST_HASH_FACTOR) < LEAST_HASH_FACTOR ? REASONS.table : stopped;
    if (reason || !(graph ?? found.diagram))
      return { ...common, result: "incomplete", reason, estimate, variety: graph ? varietyIn(graph) : found.variety };
    emptyPasses.findBlockedClaim(check, found);
    if (check.skipsCycles) return { ...common, result: "not-found", reason: REASONS.noCycleSearch, estimate };
    if (estimate) return { ...common, result: "not-found", estimate };
    await emptyPasses.examine(check, found, deadline);
    return {
      ...common,
      result: "holds",
      unreached: check.name === "safety" ? unreachedIn(session.model, found.stepper) : undefined,
    };
  }
}
