// Finds the reachable states of a model with transition groups: picks the slots that get levels, and races some orders of them.
import type { Budget } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { TransitionGroups } from "../lts/transition-groups.js";
import type { DiagramTuning } from "./diagrams/diagrams.js";
import type { EarlyStop } from "./early-stop.js";
import { candidateOrders } from "./order.js";
import { Race, refuseTooManyLevels } from "./race.js";
import { StateSpace } from "./state-space.js";
import { Supports } from "./supports.js";

export interface SymbolicTuning extends DiagramTuning {
  /** How many runs of groups the random walks get, which show what the order should be. */
  readonly samplingRuns: number;
}

/** Operations on diagrams recurse once for each level, and the stack has room for about this many. */
const MAX_LEVELS = 1200;
/** After so many fresh starts for a slot that was taken for a constant, its whole array gets levels, and later all slots in use. */
const SURPRISES = { wholeArrays: 2, everything: 6 };
/** How many times the work of any other order the leading one gets. */
const LEAD = 8;
/** What one run of a random walk counts as, in operations on diagrams. */
const SAMPLING_WORK = 16;

export class OrderRace extends Race<StateSpace> {
  private readonly supports: Supports;

  constructor(
    private readonly model: TransitionGroups,
    budget: Budget,
    private readonly tuning: SymbolicTuning,
    private readonly stop: EarlyStop | undefined,
    /** What all of its diagrams together may take at present. */
    maxBytes: () => number,
  ) {
    super(budget, { lead: LEAD, sliceWork: tuning.sliceWork, maxBytes });
    this.supports = new Supports(model);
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
    refuseTooManyLevels(distinct.length, MAX_LEVELS);
    return distinct.length > 0 ? distinct : [0];
  }

  private *race(orders: readonly number[][]): Work<StateSpace> {
    const { model, supports, budget, tuning, stop } = this;
    const spaceIn = (order: readonly number[]): StateSpace => new StateSpace(model, order, supports, budget, tuning, stop);
    for (const space of orders.map(spaceIn)) this.enter(space, space.explore());
    // One that goes breadth first is only there for the failures that are near.
    const rival = stop && spaceIn(orders[0]);
    if (rival) this.enter(rival, rival.exploreByLevels(), false);
    // All orders have levels for the same slots.
    const takeModel = (): void => this.leader.learner.takeModel();
    for (takeModel(); ; yield) {
      const winner = this.takeTurn(takeModel);
      if (winner) return winner;
    }
  }
}
