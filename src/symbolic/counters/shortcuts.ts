// Answers that need no set of all states: a random walk that reaches a goal, or a state equation that rules it out.
// They take turns with the diagrams by counted work, so the same question gets the same answer and path each time.
import type { Budget } from "../../budget/budget.js";
import { LIMITS, LimitReached } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import type { CounterFormula, CounterSystem } from "../../lts/counters.js";
import { isStackOverflow } from "../../text/stack-overflow.js";
import type { Path } from "./paths.js";
import type { Reachability } from "./reachability.js";
import { StateEquation } from "./state-equation.js";
import { Walks } from "./walks.js";

export interface ShortcutTuning {
  /** In operations on diagrams. While the reachable states have cost no more, shortcuts wait this long, so that paths are shortest. */
  readonly headStart: number;
  /** The work of shortcuts once the diagrams have failed to answer. */
  readonly lastShortcutWork: number;
}

/** The work of shortcuts for each operation on diagrams, which comes to about a fifth of the time, and between two pauses. */
const SHARE = 4;
const STRIDE = 2 ** 16;
/** So many entries of the simplex take as long as one unit of a walker's work. */
const ENTRIES_PER_UNIT = 2;

export class Shortcuts {
  private readonly equation: StateEquation;
  private madeWalks?: Walks;
  /** The limit that the diagrams have met. They are of no use after that. */
  private failure?: unknown;

  constructor(
    private readonly system: CounterSystem,
    private readonly reachability: Reachability,
    budget: Budget,
    private readonly tuning: ShortcutTuning,
  ) {
    this.equation = new StateEquation(system, budget);
  }

  get haveDiagramsFailed(): boolean {
    return this.failure !== undefined;
  }

  private get walks(): Walks {
    this.madeWalks ??= new Walks(this.system);
    return this.madeWalks;
  }

  private get work(): number {
    return (this.madeWalks?.walker.work ?? 0) + this.equation.work / ENTRIES_PER_UNIT;
  }

  /** It ends only if it finds one. */
  *pathTo(goal: CounterFormula): Work<Path> {
    return yield* this.walks.shortened(yield* this.walks.to(goal), goal);
  }

  /** It ends only if it can tell. */
  *find(goal: CounterFormula): Work<Path | "unreachable"> {
    const { equation, walks } = this;
    const [walking, proving] = [this.pathTo(goal), equation.rulesOut(goal)];
    const lead = (): number => walks.walker.work - equation.work / ENTRIES_PER_UNIT;
    try {
      for (const start = lead(); ; yield) {
        const step = lead() > start + STRIDE ? proving.next() : walking.next();
        if (!step.done) continue;
        if (step.value === false) return yield* walking;
        return step.value === true ? "unreachable" : step.value;
      }
    } finally {
      proving.return(false);
    }
  }

  /** It ends once each group has a shift that some reachable state enables. */
  *enableEach(groups: readonly (readonly number[])[]): Work {
    const { wasEnabled } = this.walks.walker;
    for (let left = groups; ; yield) {
      left = left.filter((shifts) => !shifts.some((shift) => wasEnabled[shift]));
      if (left.length === 0) return;
      yield* this.walks.to({ kind: "enabled", shifts: left.flat() });
    }
  }

  /** The result of whichever ends first. If that of the diagrams is not `isFinal`, the shortcut goes on for a while. */
  *race<Result>(symbolic: Work<Result>, shortcut: Work<Result> | undefined, isFinal: (result: Result) => boolean): Work<Result> {
    const { race, workToFinish } = this.reachability;
    const { headStart, lastShortcutWork } = this.tuning;
    const [start, earlier] = [race.work + (workToFinish > headStart ? -headStart : headStart), this.work];
    let outcome: { value: Result } | undefined;
    try {
      for (; ; yield) {
        const isOver = outcome !== undefined || this.failure !== undefined;
        const allowed =
          earlier + (isOver ? Math.max(0, SHARE * (race.work - start)) + lastShortcutWork : SHARE * (race.work - start));
        if (shortcut && this.work < allowed) {
          for (const limit = Math.min(allowed, this.work + STRIDE); this.work < limit; ) {
            const step = shortcut.next();
            if (step.done) return step.value;
          }
        } else if (outcome) return outcome.value;
        else if (isOver) throw this.failure;
        else {
          outcome = this.advance(symbolic);
          if (outcome && isFinal(outcome.value)) return outcome.value;
        }
      }
    } finally {
      for (const work of [symbolic, shortcut]) work?.return(undefined as Result);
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
