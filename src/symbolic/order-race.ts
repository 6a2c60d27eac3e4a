// Finds the reachable states, in whichever variable order gets there first. The orders take turns, and the one that has found
// the most states for the same work gets most of the turns.
import type { Budget } from "../budget/budget.js";
import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { TransitionGroups } from "../lts/transition-groups.js";
import type { DiagramTuning } from "./diagrams/diagrams.js";
import type { EarlyStop } from "./early-stop.js";
import { candidateOrders } from "./order.js";
import { StateSpace } from "./state-space.js";
import { Supports } from "./supports.js";

export interface SymbolicTuning extends DiagramTuning {
  /** How many runs of groups the random walks get, which show what the order should be. */
  readonly samplingRuns: number;
}

/** Operations on diagrams recurse once for each level, and the stack has room for about this many. */
export const MAX_LEVELS = 1200;
/** After so many fresh starts for a slot that was taken for a constant, its whole array gets levels, and later all slots in use. */
const SURPRISES = { wholeArrays: 2, everything: 6 };
/** How many times the work of any other order the leading one gets. */
const LEAD = 8;
/** What one run of a random walk counts as, in operations on diagrams. */
const SAMPLING_WORK = 16;

class Entrant {
  /** The work and the number of states after each slice. */
  private readonly history: [work: number, states: number][] = [[0, 1]];

  constructor(
    readonly space: StateSpace,
    readonly steps: Work,
    /** One that goes breadth first is only there for the failures that are near, so it never leads. */
    readonly isBreadthFirst = false,
  ) {}

  get work(): number {
    return this.space.diagrams.forest.work;
  }

  get states(): number {
    return this.history[this.history.length - 1][1];
  }

  /** Counting costs work too, so it is only done once that has grown by an eighth. */
  noteProgress(): void {
    const { space, history } = this;
    if (this.work >= 1.125 * history[history.length - 1][0]) history.push([this.work, space.diagrams.sets.size(space.reachable)]);
  }

  statesAt(work: number): number {
    const { history } = this;
    const after = history.findIndex(([then]) => then >= work);
    if (after <= 0) return after < 0 ? this.states : 1;
    const [[fromWork, fromStates], [toWork, toStates]] = [history[after - 1], history[after]];
    return fromStates * (toStates / fromStates) ** ((work - fromWork) / (toWork - fromWork));
  }
}

export class OrderRace {
  /** The most states that any order has found. */
  states = 0;
  private entrants: Entrant[] = [];
  /** That of the walks, and of the orders that have been dropped. */
  private earlierWork = 0;
  private readonly supports: Supports;

  constructor(
    private readonly model: TransitionGroups,
    private readonly budget: Budget,
    private readonly tuning: SymbolicTuning,
    private readonly stop: EarlyStop | undefined,
    /** What all of its diagrams together may take at present. */
    private readonly maxBytes: () => number,
  ) {
    this.supports = new Supports(model);
  }

  private total(figure: "work" | "count" | "bytes"): number {
    return this.entrants.reduce((sum, { space }) => sum + space.diagrams.forest[figure], 0);
  }

  /** In operations on diagrams. */
  get work(): number {
    return this.earlierWork + this.total("work");
  }

  get nodes(): number {
    return this.total("count");
  }

  get bytes(): number {
    return this.total("bytes");
  }

  /** The space is complete, unless it has stopped at a failure or for lack of room. */
  *run(): Work<StateSpace> {
    const { supports, tuning } = this;
    for (let surprises = 0; ; surprises++) {
      supports.sample(tuning.samplingRuns, this.budget.check);
      this.earlierWork += SAMPLING_WORK * tuning.samplingRuns;
      yield;
      const space = yield* this.race(candidateOrders(this.slotsAfter(surprises), supports.all));
      if (space.learner.changing.size === 0) return space;
      for (const slot of space.learner.changing) supports.changing.add(slot);
      this.release();
    }
  }

  private slotsAfter(surprises: number): number[] {
    const { supports, model } = this;
    const wanted = new Set([...supports.changing, ...(surprises >= SURPRISES.everything ? supports.all.flat() : [])]);
    const slots = model.arrays.flatMap(([first, count]) => {
      const cells = Array.from({ length: count }, (_, cell) => first + cell);
      const own = cells.filter((slot) => wanted.has(slot));
      return own.length > 0 && surprises >= SURPRISES.wholeArrays ? cells : own;
    });
    const distinct = [...new Set(slots)];
    if (distinct.length > MAX_LEVELS)
      throw new LimitReached(`over ${MAX_LEVELS} values of a state change, which is too many for diagrams`);
    return distinct.length > 0 ? distinct : [0];
  }

  private enter(order: readonly number[], isBreadthFirst: boolean): void {
    const space = new StateSpace(this.model, order, this.supports, this.budget, this.tuning, this.stop);
    space.diagrams.forest.spareBytes = () => this.maxBytes() - this.bytes;
    this.entrants.push(new Entrant(space, isBreadthFirst ? space.exploreByLevels() : space.explore(), isBreadthFirst));
  }

  private *race(orders: readonly number[][]): Work<StateSpace> {
    const { budget, stop } = this;
    for (const order of orders) this.enter(order, false);
    if (stop) this.enter(orders[0], true);
    // All orders have levels for the same slots.
    this.entrants[0].space.learner.takeModel();
    for (; ; yield) {
      const entrant = this.next();
      try {
        if (entrant.steps.next().done) {
          this.drop(this.entrants.filter((other) => other !== entrant));
          return entrant.space;
        }
        entrant.noteProgress();
        this.states = Math.max(this.states, entrant.states);
        // The leader is not to run out of memory for the others.
        if (this.bytes > Math.min(this.maxBytes(), budget.memoryBytes) / 4)
          this.drop(this.entrants.filter((other) => other !== this.leader));
      } catch (error) {
        if (!(error instanceof LimitReached && error.message === LIMITS.memory) || this.entrants.length === 1) throw error;
        this.drop([entrant]);
        this.entrants[0].space.learner.takeModel();
      }
    }
  }

  private get leader(): Entrant {
    return this.entrants.reduce((best, other) => {
      if (other.isBreadthFirst) return best;
      const work = Math.min(best.work, other.work);
      return other.statesAt(work) > best.statesAt(work) ? other : best;
    });
  }

  private next(): Entrant {
    const { leader, tuning } = this;
    return this.entrants.find(({ work }) => LEAD * (work + tuning.sliceWork) < leader.work) ?? leader;
  }

  private drop(entrants: readonly Entrant[]): void {
    for (const { space, work } of entrants) {
      space.diagrams.forest.release();
      this.earlierWork += work;
    }
    this.entrants = this.entrants.filter((entrant) => !entrants.includes(entrant));
  }

  /** Gives the memory of its diagrams back to the budget. */
  release(): void {
    this.drop(this.entrants);
  }
}
