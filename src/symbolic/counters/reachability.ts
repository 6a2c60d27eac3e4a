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
import { ordersFor } from "./orders.js";
import type { Path } from "./paths.js";
import { distanceOf, pathBackFrom, pumpOn } from "./paths.js";
import { CounterSpace } from "./space.js";

/** Operations on diagrams recurse once for each level. Whether the stack has room for fewer than this is left to a try. */
const MAX_LEVELS = 20_000;
/** How many times the work of any other order the leading one gets. */
const LEAD = 4;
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
  private found?: CounterSpace;
  private hasStarted = false;
  /** A path to a gain above this is yet to be tried. */
  private threshold = 1;
  /** How things stood at the last search for a pump. */
  private tried = { work: 0, gain: 0 };

  constructor(
    private readonly system: CounterSystem,
    private readonly budget: Budget,
    private readonly tuning: DiagramTuning,
  ) {
    this.race = new Race(budget, { lead: LEAD, sliceWork: tuning.sliceWork, maxBytes: () => Number.POSITIVE_INFINITY });
  }

  private start(): void {
    const { system, budget, tuning } = this;
    const changing = changingPartOf(system);
    refuseTooManyLevels(changing.slots.length, MAX_LEVELS);
    for (const order of ordersFor(system, changing)) {
      const space = new CounterSpace(system, changing, order, budget, tuning);
      this.race.enter(space, space.explore());
    }
    this.hasStarted = true;
  }

  /** The space is complete unless there is a `pump`. */
  *run(): Work<CounterSpace> {
    const { race } = this;
    if (!this.hasStarted) this.start();
    for (; !this.found; yield) {
      if (this.pump) this.found = yield* this.sample(race.leader);
      else this.found = race.takeTurn();
      if (this.found) return this.found;
      const { leader } = race;
      const gain = leader.greatestGain.value;
      if (race.work < this.tried.work * 2 && gain <= this.tried.gain) continue;
      const operations = Math.max(this.tuning.sliceWork, PUMP_SHARE * race.work);
      this.pump = (yield* within(leader.diagrams.forest, operations, this.pumpIn(leader)))?.result;
      this.tried = { work: race.work, gain: Math.max(gain, this.tried.gain) };
      if (this.pump) race.keepOnly(leader);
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
