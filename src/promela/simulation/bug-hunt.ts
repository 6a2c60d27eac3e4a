// Random runs on one thread, a few at a time, beside a search.

import type { Work } from "../../budget/work.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { Ending } from "../codegen/move-selector.js";
import { choicesOf, isProcessMove } from "../interpreter/interpreter.js";
import type { Stepper } from "../interpreter/stepper.js";
import type { Run } from "../interpreter/trail.js";
import { shortenRun } from "./shorten-run.js";
import { Count, WalkRunner } from "./walk-runner.js";
import { walkerCodeOf } from "./walker-code.js";

const MAX_STEPS = 2000;
const NO_RUN = BigInt(Number.MAX_SAFE_INTEGER);

/** Takes a run again. It includes a step that failed. */
export function* stepsOfRun(runner: WalkRunner, run: number): Work<(readonly number[])[]> {
  const steps: number[][] = [];
  for (runner.start(run); runner.goesOn; yield) {
    const length = runner.advance() + Number(runner.ending === Ending.unusual);
    const { moves } = runner;
    for (let at = 0; at < 2 * length; at += 2) if (isProcessMove(moves[at])) steps.push(choicesOf(moves[at], moves[at + 1]));
  }
  return steps;
}

export class BugHunt {
  private readonly counts = new BigInt64Array(Count.size);
  private readonly runner: WalkRunner;
  private readonly runs: Work;

  /** The stepper must be one that walks, and the initial state must have no fault. */
  constructor(
    private readonly stepper: Stepper,
    private readonly config: CheckConfig,
  ) {
    const { counts } = this;
    counts[Count.failed] = NO_RUN;
    const initial = stepper.initial(config).slice();
    this.runner = new WalkRunner(
      { code: walkerCodeOf(stepper, config), initial, counts, seed: 1, maxSteps: MAX_STEPS },
      stepper.budget.check,
    );
    this.runs = this.runner.work();
  }

  /** Each run counts as one more. */
  get steps(): number {
    return Number(this.counts[Count.steps] + this.counts[Count.done]);
  }

  /** Gives the first run that fails, shortened. `onFailure` hears of it before that. */
  *takeRuns(onFailure: () => void): Work<Run | undefined> {
    if (!this.runs.next().done) return undefined;
    onFailure();
    let steps = yield* stepsOfRun(this.runner, Number(this.counts[Count.failed]));
    const keep = (shorter: typeof steps): void => {
      steps = shorter;
    };
    yield* shortenRun(this.stepper, this.config, steps, () => undefined, keep);
    return { steps };
  }
}
