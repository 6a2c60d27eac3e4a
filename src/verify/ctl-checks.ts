// Chooses how each CTL formula is answered: on the fly if it only asks for a goal, and else on a graph that all of them share.

import { Budget, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import { withoutNegation } from "../logic/ctl.js";
import { type Check, type CtlCheck, isCtl } from "../promela/checks.js";
import { carryOver } from "../promela/interpreter/reduced-check.js";
import { replaying, replayRun } from "../promela/interpreter/replay.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import { asReachability } from "../promela/model/ctl.js";
import { CtlGraph, type CtlJudge } from "./ctl-graph.js";
import type { EmptyPasses } from "./empty-passes.js";
import { searchOn } from "./engines.js";
import type { Exploration } from "./explore.js";
import { searchReduced } from "./reduced-search.js";
import { Resources } from "./resources.js";
import type { Finding } from "./results.js";
import { type CheckResult, headOf, REASONS } from "./results.js";
import type { SearchGoal } from "./search-goal.js";
import type { Session } from "./session.js";

/** Under fairness constraints only the whole graph gives the shortest witness, so a larger one keeps the first that was found. */
const STATES_FOR_SHORTEST = 2_000_000;
const NO_STEPS: Run = { steps: [] };

type OnTheFly = (check: Check, deadline: number, goal: SearchGoal) => Promise<CheckResult>;

const goalOf = ({ property }: CtlCheck): ReturnType<typeof asReachability> => asReachability(property.formula);
const onWholeGraph = (check: CtlCheck): Check => ({ ...check, config: check.graphConfig });

export class CtlChecks {
  /** Those that are still to be judged on the shared graph. There is none if all can do without. */
  private readonly sharing: Set<CtlCheck>;
  /** Worked out with an earlier check's, and not asked for yet. */
  private readonly answers = new Map<CtlCheck, CheckResult>();

  constructor(
    private readonly session: Session,
    checks: readonly Check[],
    private readonly onTheFly: OnTheFly,
    private readonly emptyPasses: EmptyPasses,
  ) {
    const own = checks.filter(isCtl);
    this.sharing = new Set(own.every(goalOf) ? [] : own);
  }

  async run(check: CtlCheck, deadline: number): Promise<CheckResult> {
    const { sharing, answers, session } = this;
    const share = deadline - performance.now();
    const after = (shares: number): number => Math.min(session.budget.end, performance.now() + shares * share);
    if (!goalOf(check)) sharing.add(check);
    if (sharing.has(check) && !answers.has(check)) {
      const group = [...sharing].filter((other) => !answers.has(other));
      const results = await this.onGraph(group, after(group.filter((other) => !goalOf(other)).length));
      for (const [index, other] of group.entries()) {
        answers.set(other, results[index]);
        if (results[index].result !== "incomplete" || goalOf(other)) sharing.delete(other);
      }
    }
    const answer = answers.get(check);
    answers.delete(check);
    // A goal may well be found before whatever stopped the search of the whole graph.
    const decided = answer?.result !== "incomplete" && answer?.violation?.kind !== "runtime-error";
    return answer && (decided || !goalOf(check)) ? answer : this.seekGoal(check, after(1));
  }

  private async seekGoal(check: CtlCheck, deadline: number): Promise<CheckResult> {
    const {
      choice,
      goal: { shortest },
    } = this.session.options;
    const wanted = goalOf(check)?.wanted;
    const result = await this.onTheFly(check, deadline, { maxErrors: 1, shortest: shortest || (wanted && !check.config.cycles) });
    if (!wanted || result.violation) return result;
    if (result.result === "not-found") return { ...result, result: "incomplete", reason: REASONS.noWitness };
    if (result.result === "holds" && !result.witness) {
      const truths = new Map([[withoutNegation(check.property.formula, true)[0], [false]]]);
      return { ...result, ...(await this.session.resultOf({ ...check, truths }, [NO_STEPS])) };
    }
    if (!result.witness || !check.config.cycles || choice.store !== "exact") return result;
    const [best] = await this.onGraph([check], deadline, { maxStates: shortest ? undefined : STATES_FOR_SHORTEST });
    return best.witness ? best : { ...result, reason: best.reason, wholeGraph: true };
  }

  private async onGraph(
    checks: readonly CtlCheck[],
    deadline: number,
    goal: SearchGoal = {},
    reduce?: boolean,
  ): Promise<CheckResult[]> {
    const found = await this.session.search(onWholeGraph(checks[0]), deadline, { ...goal, maxErrors: 1 }, reduce);
    const { statistics, reductions, stopped, counterexamples } = found;
    const results: CheckResult[] = [];
    let graph: CtlJudge | undefined = found.diagram;
    for (const check of checks) {
      const common = { ...headOf(check), statistics, reductions, counterexamples: [] };
      const started = performance.now();
      try {
        graph ??= found.graph && !stopped ? new CtlGraph(found.graph) : undefined;
        if (counterexamples.length > 0) results.push({ ...common, ...(await this.session.resultOf(check, counterexamples)) });
        else if (stopped || !graph) results.push({ ...common, result: "incomplete", reason: stopped });
        else {
          const verdict = await this.judge(check, graph, found, deadline);
          if (!verdict) return this.onGraph(checks, deadline, goal, false);
          const seconds = statistics.seconds + (performance.now() - started) / 1000;
          results.push({
            ...common,
            ...verdict,
            statistics: { ...statistics, seconds, memoryBytes: statistics.memoryBytes + graph.memoryBytes },
          });
        }
      } catch (error) {
        if (!(error instanceof LimitReached)) throw error;
        results.push({ ...common, result: "incomplete", reason: error.message });
      }
    }
    return results;
  }

  /** Gives nothing if the run that shows the verdict does not carry over from a reduced model. */
  private async judge(
    check: CtlCheck,
    graph: CtlJudge,
    found: Exploration,
    deadline: number,
  ): Promise<Pick<Finding, "result"> | undefined> {
    const { session } = this;
    const analyse = <Result>(work: Work<Result>): Promise<Result> => session.analyse(work, check, deadline, found.statistics);
    const { value, run } = await analyse(graph.judge(check.property.formula));
    if (value) await this.emptyPasses.examine(onWholeGraph(check), found, deadline);
    if (value && !run) return { result: "holds" };
    const real = (await analyse(carryOver(session.stepper, check, run ?? NO_STEPS, replaying)))?.run;
    if (!real && found.stepper !== session.stepper) return undefined;
    const shown = real ?? run ?? NO_STEPS;
    const truths = value === undefined ? undefined : await analyse(graph.truthsAlong(check, shown));
    const result = await session.resultOf({ ...check, truths }, [shown]);
    if (result.result === (value === true ? "violated" : "holds"))
      throw new Error(`the trail of ${check.name} contradicts its verdict`);
    return result;
  }
}

/** The check, ready to replay this run. If the run alone decides nothing of a CTL formula, that takes a search of the whole graph. */
export async function withTruths(stepper: Stepper, check: Check, run: Run, memoryBytes: number): Promise<Check> {
  if (!isCtl(check)) return check;
  const { violation, witness } = replayRun(stepper, check, run);
  if (violation || witness) return check;
  const budget = new Budget({ memoryBytes });
  try {
    const { system } = stepper;
    const task = { system, check: onWholeGraph(check), goal: {}, reduce: true, context: { resources: new Resources(budget) } };
    const found = await searchOn("auto", task, (context) => searchReduced(system.model, task.check, task.goal, context));
    const graph = found.stopped ? undefined : found.graph ? new CtlGraph(found.graph) : found.diagram;
    if (!graph) return check;
    const { value } = await budget.run(graph.judge(check.property.formula));
    return value === undefined ? check : { ...check, truths: await budget.run(graph.truthsAlong(check, run)) };
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    return check;
  }
}
