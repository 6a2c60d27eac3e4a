// The two searches for a check under fairness to the processes or to options: one on all runs, and one on the fair ones.

import type { Budget } from "../../budget/budget.js";
import { constraintsOf } from "../analysis/check-config.js";
import { Obstacle, startupOf } from "../analysis/startup.js";
import type { Check } from "../checks.js";
import type { Model } from "../model/model.js";
import { usesPriorities } from "../model/traverse.js";
import type { Demands, Reduced, ReductionName } from "../reduce/reduce.js";
import { compileReduced, type ReducedCheck, reducedCheck } from "./reduced-check.js";

/** With more processes, a label is too wide for threads, and slow to record. */
const FEW_PROCESSES = 24;

export class FairCheck {
  /** Those of `reduced` that stay sound on the fair runs. */
  private readonly kept: readonly ReductionName[];
  private compiled?: ReducedCheck;

  /** `reduced` is for the check itself. Only an `exact` store can follow the permutations of symmetry. */
  constructor(
    private readonly whole: Model,
    private readonly check: Check,
    private readonly reduced: Reduced,
    private readonly exact: boolean,
    private readonly budget: Budget,
  ) {
    const { strongFair, hasPairs } = check.config;
    const seesOrder = strongFair || usesPriorities(reduced.model);
    const permutes = !strongFair && !hasPairs && exact;
    this.kept = reduced.used.filter((name) => (name !== "partial order" || !seesOrder) && (name !== "symmetry" || permutes));
  }

  /** Whether a search of all runs can be much quicker. It may have to go to the end before it meets a cycle, so it is otherwise a waste. */
  get isWorthTrying(): boolean {
    const { reduced, kept, whole } = this;
    if (this.hasLessReduction || kept.length < reduced.used.length || !this.exact) return true;
    if (kept.length === 0 || kept.includes("symmetry")) return false;
    const startup = startupOf(whole);
    return (startup instanceof Obstacle ? whole.initialProcesses : startup.processes).length > FEW_PROCESSES;
  }

  /** Whether the model itself would be reduced further without fairness. */
  private get hasLessReduction(): boolean {
    return this.reduced.heedsBlocking === true || this.check.config.fairOptions === true;
  }

  private get shared(): ReducedCheck {
    this.compiled ??= reducedCheck(this.reduced, this.check, this.budget);
    return this.compiled;
  }

  /** The check on all runs that meet its constraints, whether they are fair or not. */
  async onAllRuns(demands: Demands): Promise<ReducedCheck> {
    const { whole, check, budget } = this;
    const hasPairs = constraintsOf(whole, check.config).some(({ request }) => request);
    const unfair = ({ config }: Check): Check => ({
      ...check,
      config: { ...config, fair: false, strongFair: false, fairOptions: false, hasPairs },
    });
    if (this.hasLessReduction) return compileReduced(whole, unfair(check), demands, budget);
    return { ...this.shared, check: unfair(this.shared.check) };
  }

  onFairRuns(): ReducedCheck {
    const { shared, kept } = this;
    const { config } = shared.check;
    const stubborn = kept.includes("partial order");
    const fairness = config.strongFair ? "strong fairness" : "fairness under priorities";
    return {
      ...shared,
      check: { ...shared.check, config: { ...config, stubborn, symmetry: kept.includes("symmetry") } },
      used: kept,
      obstacle: config.stubborn && !stubborn ? `${fairness} sees the order of steps` : shared.obstacle,
    };
  }
}
