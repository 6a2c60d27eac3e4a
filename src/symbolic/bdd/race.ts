// Finds a fixed point by steps and by saturation at once, since no measure tells which is faster. They take turns by counted work.
import type { Node } from "../diagrams/forest.js";
import type { Bdd } from "./bdd.js";
import type { Search } from "./searches.js";
import type { WholeRelation } from "./whole.js";

/** The leader's work for each unit of the other's. While there is no whole relation, the search by steps has the smaller lead. */
const LEADS = { usual: 5, beforeBuilding: 2 };
/** A turn is given up when it takes more than all the search's turns so far, and more than so many head starts. */
const LEAST_ALLOWANCE = { leader: 256, other: 8 };
/** A turn that the cache answers takes time too. */
const TURN_WORK = 16;
const FIRST_MILESTONE = 2 ** 16;
const MILESTONE_FACTOR = 1.5;

interface Contestant {
  readonly search: Search;
  work: number;
  /** The number of its states at each milestone. */
  readonly counts: bigint[];
}

export class Race implements Search {
  private readonly steps: Contestant;
  private readonly saturation: Contestant;
  private last: Contestant;
  /** The one that was nearer to the end after the same work. */
  private ahead?: Contestant;

  /** The searches start from the same set, which either `grows` or shrinks. */
  constructor(
    private readonly bdd: Bdd,
    private readonly whole: WholeRelation,
    steps: Search,
    saturation: Search,
    private readonly grows: boolean,
  ) {
    this.steps = this.last = { search: steps, work: 0, counts: [] };
    this.saturation = { search: saturation, work: 0, counts: [] };
  }

  get states(): Node {
    return this.last.search.states;
  }

  get fresh(): Node {
    return this.last.search.fresh;
  }

  get isDone(): boolean {
    return this.last.search.isDone;
  }

  get nodes(): readonly Node[] {
    return this.isDone ? this.last.search.nodes : [...this.steps.search.nodes, ...this.saturation.search.nodes];
  }

  /** Notes how far a search has come at each milestone that it has passed, and compares the two at the last that both have. */
  private measure({ search, work, counts }: Contestant): void {
    const { bdd, steps, saturation } = this;
    const passed = Math.floor(Math.log(work / FIRST_MILESTONE) / Math.log(MILESTONE_FACTOR)) + 1;
    if (passed <= counts.length) return;
    counts.push(...new Array(passed - counts.length).fill(bdd.count(search.states, bdd.bits)));
    const last = Math.min(steps.counts.length, saturation.counts.length) - 1;
    if (last >= 0) this.ahead = steps.counts[last] < saturation.counts[last] === this.grows ? saturation : steps;
  }

  advance(): void {
    const { bdd, whole, steps, saturation } = this;
    const { cache } = bdd.operations;
    const { headStart } = bdd.tuning;
    const isBuilt = whole.node !== undefined;
    const leader = isBuilt ? (this.ahead ?? (whole.isFavoured ? saturation : steps)) : steps;
    const other = leader === steps ? saturation : steps;
    const lag = isBuilt ? LEADS.usual * other.work : LEADS.beforeBuilding * Math.max(other.work, 2 * whole.cost);
    const due = lag + headStart <= leader.work ? other : leader;
    const least = headStart * LEAST_ALLOWANCE[due === leader ? "leader" : "other"];
    const before = cache.work;
    try {
      cache.within(Math.max(least, due.work, due === saturation && !isBuilt ? 2 * whole.cost : 0), () => due.search.advance());
    } finally {
      due.work += cache.work - before + TURN_WORK;
    }
    this.last = due;
    if (!isBuilt && whole.node !== undefined) saturation.work = 0;
    else if (this.isDone && other.work > 0) whole.hearOfRace(due === saturation);
    else if (!this.isDone && (isBuilt || due === steps)) this.measure(due);
  }
}
