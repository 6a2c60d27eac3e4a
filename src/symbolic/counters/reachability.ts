// Finds the reachable states of a counter system, or a path that shows them to be infinitely many. It keeps its progress
// when its work is dropped.
import type { Budget } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import type { CounterSystem } from "../../lts/counters.js";
import type { DiagramTuning } from "../diagrams/diagrams.js";
import type { Forest } from "../diagrams/forest.js";
import { Race, refuseTooManyLevels } from "../race.js";
import { cheapestIn } from "./conditions.js";
import { changingPartOf } from "./levels.js";
import { OrderSearch } from "./orders.js";
import type { Path } from "./paths.js";
import { distanceOf, pathBackFrom, pumpOn } from "./paths.js";
import { CounterSpace } from "./space.js";

/** Operations on diagrams recurse once for each level. Whether the stack has room for fewer than this is left to a try. */
const MAX_LEVELS = 20_000;
/** How many times the work of any other order the leading one gets. */
const LEAD = 2;
/** New orders join after this many slices, and again whenever the work has grown fourfold. So many of the old ones stay. */
const RENEWAL = { slices: 64, growth: 4, survivors: 2 };
/** The annealing that the first orders get, in slices, and that later ones get for each operation on diagrams so far. */
const ANNEALING = { slices: 128, share: 3 };
/** The share of the work that goes into looking for a pump. */
const PUMP_SHARE = 1 / 8;

/** Of an infinite space it takes the states within ever more changes of each slot, while those need at most so many slices. */
const SAMPLE = { changes: [1, 4, 16], slices: 8 };

/** Gives nothing once the work has taken this many operations on diagrams. */
export function* within<Result>(forest: Forest, operations: number, work: Work<Result>): Work<{ result: Result } | undefined> {
  try {
    for (const limit = forest.work + operations; forest.work < limit; yield) {
      const step = work.next();
      if (step.done) return { result: step.value };
    }
    return undefined;
  } finally {
    work.return(undefined as Result);
  }
}

export class Reachability {
  readonly race: Race<CounterSpace>;
  /** Once it is known. Its loop can repeat for ever, and leaves more behind each time. */
  pump?: Path;
  /** The operations that finding the states has taken so far. */
  workToFinish = 0;
  private found?: CounterSpace;
  private readonly turns = this.takeTurns();
  /** A path to a gain above this is yet to be tried. */
  private threshold = 1;

  constructor(
    private readonly system: CounterSystem,
    private readonly budget: Budget,
    private readonly tuning: DiagramTuning,
  ) {
    this.race = new Race(budget, { lead: LEAD, sliceWork: tuning.sliceWork, maxBytes: () => Number.POSITIVE_INFINITY });
  }

  /** Gives the space that is complete, or a part of an infinite one. */
  private *takeTurns(): Work<CounterSpace> {
    const { system, budget, tuning, race } = this;
    const changing = changingPartOf(system);
    refuseTooManyLevels(changing.slots.length, MAX_LEVELS);
    const orders = new OrderSearch(system, changing);
    /** How things stood at the last search for a pump. */
    let tried = { work: 0, gain: 0 };
    for (let renewal = 0; ; yield) {
      if (race.work >= renewal) {
        const fresh = yield* orders.next(Math.max(ANNEALING.slices * tuning.sliceWork, ANNEALING.share * race.work));
        if (fresh.length > 0) race.keepBest(RENEWAL.survivors);
        for (const order of fresh) {
          const space = new CounterSpace(system, changing, order, budget, tuning);
          race.enter(space, space.explore());
          yield;
        }
        renewal = Math.max(RENEWAL.slices * tuning.sliceWork, RENEWAL.growth * race.work);
      }
      const complete = race.takeTurn();
      if (complete) return complete;
      const { leader } = race;
      const gain = leader.greatestGain.value;
      if (race.work < tried.work * 2 && gain <= tried.gain) continue;
      const operations = Math.max(tuning.sliceWork, PUMP_SHARE * race.work);
      const pump = (yield* within(leader.diagrams.forest, operations, this.pumpIn(leader)))?.result;
      tried = { work: race.work, gain: Math.max(gain, tried.gain) };
      if (!pump) continue;
      race.keepOnly(leader);
      this.pump = pump;
      return yield* this.sample(leader);
    }
  }

  /** The space is complete unless there is a `pump`. */
  *run(): Work<CounterSpace> {
    while (!this.found) {
      const step = this.turns.next();
      this.workToFinish = this.race.work;
      if (step.done) this.found = step.value;
      else yield;
    }
    return this.found;
  }

  /** Adds some of infinitely many states. */
  private *sample(space: CounterSpace): Work<CounterSpace> {
    const operations = SAMPLE.slices * this.tuning.sliceWork;
    for (const changes of SAMPLE.changes)
      if (!(yield* within(space.diagrams.forest, operations, space.exploreNear(changes)))) break;
    return space;
  }

  /** Tries the paths to ever greater gains in one slot. In an infinite space those grow without end, so that one has a pump. */
  private *pumpIn(space: CounterSpace): Work<Path | undefined> {
    const { initial } = this.system;
    for (const { slot: growing, value: gain } = space.greatestGain; this.threshold < gain; this.threshold *= 2) {
      const isEnough = (value: number): boolean => value - initial[growing] > this.threshold;
      const goal = cheapestIn(space, space.reachable, (slot, value) =>
        slot === growing && !isEnough(value) ? Number.POSITIVE_INFINITY : distanceOf(space, slot, value),
      );
      if (!isEnough(goal[growing])) return undefined;
      const pump = yield* pumpOn(space, yield* pathBackFrom(space, goal));
      if (pump) return pump;
    }
    return undefined;
  }
}
