// Gives random walks a share of the time while the diagrams work on a question that one path can answer.
// The turns go by counted work, so the same question gets the same path each time.
import { LIMITS, LimitReached } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import type { CounterSystem } from "../../lts/counters.js";
import { isStackOverflow } from "../../text/stack-overflow.js";
import type { Reachability } from "./reachability.js";
import { Walks } from "./walks.js";

export interface WalkTuning {
  /** In operations on diagrams. While the reachable states have cost no more, the walks wait this long, so that paths are shortest. */
  readonly headStart: number;
  /** The walker's work once the diagrams have failed to answer. */
  readonly lastWalkWork: number;
}

/** A walker's work for each operation on diagrams, which comes to about a fifth of the time. */
const WALK_SHARE = 4;

export class WalksBeside {
  private walks?: Walks;
  /** The limit that the diagrams have met. They are of no use after that. */
  private failure?: unknown;

  constructor(
    private readonly system: CounterSystem,
    private readonly reachability: Reachability,
    private readonly tuning: WalkTuning,
  ) {}

  /** The result of whichever ends first. If that of the diagrams is not `isFinal`, the walks go on for a while. */
  *race<Result>(
    symbolic: Work<Result>,
    walk: ((walks: Walks) => Work<Result>) | undefined,
    isFinal: (result: Result) => boolean,
  ): Work<Result> {
    const { race, workToFinish } = this.reachability;
    const { headStart, lastWalkWork } = this.tuning;
    const start = race.work + (workToFinish > headStart ? -headStart : headStart);
    let [walking, walked]: [Work<Result> | undefined, number] = [undefined, 0];
    let outcome: { value: Result } | undefined;
    try {
      for (; ; yield) {
        const isOver = outcome !== undefined || this.failure !== undefined;
        const allowed = WALK_SHARE * (race.work - start) + (isOver ? lastWalkWork : 0);
        if (walk && walked < allowed) {
          this.walks ??= new Walks(this.system);
          walking ??= walk(this.walks);
          const { walker } = this.walks;
          for (const limit = walker.work + Math.min(allowed - walked, 2 ** 16); walker.work < limit; ) {
            const [before, step] = [walker.work, walking.next()];
            if (step.done) return step.value;
            walked += walker.work - before;
          }
        } else if (outcome) return outcome.value;
        else if (isOver) throw this.failure;
        else {
          outcome = this.advance(symbolic);
          if (outcome && isFinal(outcome.value)) return outcome.value;
        }
      }
    } finally {
      symbolic.return(undefined as Result);
    }
  }

  private advance<Result>(symbolic: Work<Result>): { value: Result } | undefined {
    try {
      const step = symbolic.next();
      return step.done ? step : undefined;
    } catch (error) {
      const isOwnLimit = error instanceof LimitReached && error.message !== LIMITS.time && error.message !== LIMITS.interrupted;
      if (!isOwnLimit && !isStackOverflow(error)) throw error;
      this.failure = error;
      this.reachability.race.release();
      return undefined;
    }
  }
}
