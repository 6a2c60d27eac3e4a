// Random walks towards a goal. They often find a path long before the diagrams have all states, and never prove that there is none.
// Each walk prefers some shifts, and a preference that comes nearer to the goal is kept (after Henriksen and others 2023).
import type { Work } from "../../budget/work.js";
import type { CounterFormula, CounterSystem } from "../../lts/counters.js";
import { seededRandom } from "../../lts/random.js";
import type { Path } from "./paths.js";
import type { Distance } from "./walker.js";
import { Walker } from "./walker.js";

const SHORTEST_WALK = 32;
/** A path is reported with all of its states, so it has at most so many steps and so many slots in all. */
const LONGEST = { steps: 2 ** 17, slots: 2 ** 25 };
/** In a walker's work: between two pauses, and for making a path shorter. */
const STRIDE = 2 ** 15;
const SHORTENING_WORK = 2 ** 22;
const PREFERENCES = 2 ** 16;

interface Style {
  /** How many enabled shifts are drawn for each step, of which it takes the best. */
  readonly draws: number;
  /** Whether the best is the one that leads nearest to the goal, before the one that is preferred. */
  readonly isGreedy: boolean;
  /** Out of 16, the chance that a shift is taken again while it can be. */
  readonly repeats: number;
}

export class Walks {
  readonly walker: Walker;
  private readonly random = seededRandom(1);
  private readonly longest: number;

  constructor(private readonly system: CounterSystem) {
    this.walker = new Walker(system);
    this.longest = Math.min(LONGEST.steps, LONGEST.slots / system.initial.length);
  }

  private choose({ draws, isGreedy }: Style, preferences: Uint16Array, distance: Distance): number {
    const { walker, random } = this;
    let best = -1;
    let least = Number.POSITIVE_INFINITY;
    for (let left = walker.count === 1 ? 1 : draws; left > 0; left--) {
      const shift = walker.enabled[random(walker.count)];
      let cost = preferences[shift];
      walker.work += 2;
      if (isGreedy) {
        walker.take(shift);
        cost += PREFERENCES * distance();
        walker.take(shift, -1);
      }
      if (cost > least) continue;
      best = shift;
      least = cost;
    }
    return best;
  }

  /** Goes on with a walk until it pauses, or can go no further. Gives the least distance that it has met. */
  private stride(path: number[], length: number, style: Style, preferences: Uint16Array, distance: Distance): number {
    const { walker, random } = this;
    let least = Number.POSITIVE_INFINITY;
    for (const limit = walker.work + STRIDE; least > 0 && path.length < length && walker.count > 0 && walker.work < limit; ) {
      const last = path.length > 0 ? path[path.length - 1] : -1;
      const shift =
        last >= 0 && walker.isEnabled(last) && random(16) < style.repeats ? last : this.choose(style, preferences, distance);
      walker.work += 4;
      if (!walker.take(shift)) return -1;
      path.push(shift);
      least = Math.min(least, distance());
    }
    return least;
  }

  /** It ends only if it finds a path. Walks for different goals must not take turns. */
  *to(goal: CounterFormula): Work<number[]> {
    const { walker, random, system } = this;
    const distance = walker.distanceTo(goal);
    const size = system.shifts.length;
    let best = { preferences: new Uint16Array(size), distance: Number.POSITIVE_INFINITY };
    for (let walk = 1; ; walk++) {
      // Each doubling of the length comes half as often, so all lengths get the same work.
      const length = Math.min(this.longest, SHORTEST_WALK * (walk & -walk) * 2 ** random(3));
      const style = { draws: 2 ** random(5), isGreedy: random(3) === 0, repeats: [0, 0, 8, 15][random(4)] };
      const preferences = best.preferences.slice();
      for (let left = 1 + (size >> random(6)); left > 0; left--) preferences[random(size)] = random(PREFERENCES);
      walker.work += 16 + (size >> 1);
      walker.restart();
      const path: number[] = [];
      let least = distance();
      do {
        if (least > 0) least = Math.min(least, this.stride(path, length, style, preferences, distance));
        if (least === 0) return path;
        yield;
      } while (least > 0 && path.length < length && walker.count > 0);
      if (least > 0 && (least <= best.distance || random(256) === 0)) best = { preferences, distance: least };
    }
  }

  /** The shifts up to the first state that meets the goal, but for those from `from` to `to` and any that are then not enabled. */
  private replayed(path: readonly number[], from: number, to: number, distance: Distance): number[] | undefined {
    const { walker } = this;
    const taken: number[] = [];
    walker.restart();
    walker.work += path.length;
    for (let at = 0; at < path.length; at++) {
      if ((at >= from && at < to) || !walker.isEnabled(path[at])) continue;
      if (!walker.take(path[at])) return undefined;
      taken.push(path[at]);
      if (at >= from && distance() === 0) return taken;
    }
    return undefined;
  }

  /** Leaves out ever smaller parts of a path to the goal. */
  *shortened(found: readonly number[], goal: CounterFormula): Work<Path> {
    const { walker } = this;
    const distance = walker.distanceTo(goal);
    const limit = walker.work + SHORTENING_WORK;
    let path = found;
    for (let part = path.length >> 1; part > 0; part = Math.min(part, path.length) >> 1) {
      for (let from = path.length - part; from >= 0 && walker.work < limit; from = Math.min(from, path.length) - part, yield)
        path = this.replayed(path, from, from + part, distance) ?? path;
    }
    return { shifts: path };
  }
}
