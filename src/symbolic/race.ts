// Finds the reachable states in whichever variable order gets there first. The orders take turns, and the one that has found
// the most states for the same work gets most of the turns.
import type { Budget } from "../budget/budget.js";
import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { Diagrams } from "./diagrams/diagrams.js";
import type { Node } from "./diagrams/forest.js";

export function refuseTooManyLevels(levels: number, most: number): void {
  if (levels > most) throw new LimitReached(`over ${most} values of a state change, which is too many for diagrams`);
}

/** The search in one order. */
export interface Exploration {
  readonly diagrams: Diagrams;
  /** Those found so far. */
  readonly reachable: Node;
}

export interface RaceRules {
  /** How many times the work of any other order the leading one gets. */
  readonly lead: number;
  /** The work of a first turn, in operations on diagrams. */
  readonly sliceWork: number;
  /** What all of its diagrams together may take at present. */
  readonly maxBytes: () => number;
}

class Entrant<Space extends Exploration> {
  /** That of its own turns. */
  work = 0;
  /** The work and the number of states after each slice. */
  private readonly history: [work: number, states: number][] = [[0, 1]];

  constructor(
    readonly space: Space,
    private readonly steps: Work,
    readonly mayLead: boolean,
  ) {}

  get states(): number {
    return this.history[this.history.length - 1][1];
  }

  /** Returns whether it is done. Counting costs work too, so that is only done once the work has grown by an eighth. */
  takeTurn(): boolean {
    const { space, history } = this;
    const { forest, sets } = space.diagrams;
    const earlier = forest.work - this.work;
    if (this.steps.next().done) return true;
    const work = forest.work - earlier;
    if (work >= 1.125 * history[history.length - 1][0]) history.push([work, sets.size(space.reachable)]);
    this.work = forest.work - earlier;
    return false;
  }

  statesAt(work: number): number {
    const { history } = this;
    const after = history.findIndex(([then]) => then >= work);
    if (after <= 0) return after < 0 ? this.states : 1;
    const [[fromWork, fromStates], [toWork, toStates]] = [history[after - 1], history[after]];
    return fromStates * (toStates / fromStates) ** ((work - fromWork) / (toWork - fromWork));
  }
}

export class Race<Space extends Exploration> {
  /** The most states that any order has found. */
  states = 0;
  private entrants: Entrant<Space>[] = [];
  /** That of the orders that have been dropped, and any other. */
  protected earlierWork = 0;

  constructor(
    protected readonly budget: Budget,
    private readonly rules: RaceRules,
  ) {}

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

  get leader(): Space {
    return this.leading.space;
  }

  /** The first to enter must be one that may lead. */
  enter(space: Space, steps: Work, mayLead = true): void {
    space.diagrams.forest.spareBytes = () => this.rules.maxBytes() - this.bytes;
    this.entrants.push(new Entrant(space, steps, mayLead));
  }

  /** Gives one order a turn, and returns it if it is done. `onLoss` hears that it ran out of memory instead, while others are left. */
  takeTurn(onLoss?: () => void): Space | undefined {
    const entrant = this.next();
    try {
      if (entrant.takeTurn()) {
        this.keepOnly(entrant.space);
        return entrant.space;
      }
      this.states = Math.max(this.states, entrant.states);
      // The leader is not to run out of memory for the others.
      if (this.bytes > Math.min(this.rules.maxBytes(), this.budget.memoryBytes) / 4) this.keepOnly(this.leader);
    } catch (error) {
      if (!(error instanceof LimitReached && error.message === LIMITS.memory) || this.entrants.length === 1) throw error;
      this.drop([entrant]);
      onLoss?.();
    }
    return undefined;
  }

  private get leading(): Entrant<Space> {
    return this.bestOf(this.entrants);
  }

  private bestOf(entrants: readonly Entrant<Space>[]): Entrant<Space> {
    return entrants.reduce((best, other) => {
      if (!other.mayLead) return best;
      const work = Math.min(best.work, other.work);
      return other.statesAt(work) > best.statesAt(work) ? other : best;
    });
  }

  private next(): Entrant<Space> {
    const { leading, rules } = this;
    return this.entrants.find(({ work }) => rules.lead * (work + rules.sliceWork) < leading.work) ?? leading;
  }

  keepOnly(space: Space): void {
    this.drop(this.entrants.filter((other) => other.space !== space));
  }

  /** Drops all but so many of the leading orders. */
  keepBest(count: number): void {
    const others = new Set(this.entrants);
    for (let kept = 0; kept < count && others.size > 0; kept++) others.delete(this.bestOf([...others]));
    this.drop([...others]);
  }

  private drop(entrants: readonly Entrant<Space>[]): void {
    for (const { space } of entrants) {
      space.diagrams.forest.release();
      this.earlierWork += space.diagrams.forest.work;
    }
    this.entrants = this.entrants.filter((entrant) => !entrants.includes(entrant));
  }

  /** Gives the memory of its diagrams back to the budget. */
  release(): void {
    this.drop(this.entrants);
  }
}
