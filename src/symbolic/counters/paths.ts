// Paths to a reachable state. Going back from it, the set of reachable states tells which predecessors lead home, and the
// search takes the one that looks nearest. That needs no further diagram, but the path may not be a shortest one.
import type { Work } from "../../budget/work.js";
import type { CounterSystem } from "../../lts/counters.js";
import { isEnabled, shifted } from "../../lts/counters.js";
import type { Node } from "../diagrams/forest.js";
import { mix } from "../diagrams/forest.js";
import { cheapestIn } from "./conditions.js";
import type { CounterSpace } from "./space.js";

/** Shifts from the initial state. Those from `loop` on repeat for ever, and if there are none, the last state does. */
export interface Path {
  readonly shifts: readonly number[];
  readonly loop?: number;
}

interface Visit {
  readonly distance: number;
  /** The shift that leads from this state to that of `next`. */
  readonly shift: number;
  readonly next?: Visit;
  /** It is worked out when the visit's turn comes. */
  state?: Int32Array;
}

/** A guess at how many shifts it takes to bring a slot to this value. */
export function distanceOf({ system, changing }: CounterSpace, slot: number, value: number): number {
  return Math.abs(value - system.initial[slot]) * (1 + changing.depths[slot]);
}

export function nearestIn(space: CounterSpace, goals: Node): Int32Array {
  return cheapestIn(space, goals, (slot, value) => distanceOf(space, slot, value));
}

/** The state must be among the space's. */
export function* pathBackFrom(space: CounterSpace, goal: Int32Array): Work<number[]> {
  const { system, diagrams, reachable, order } = space;
  const seen = new Map<number, Int32Array[]>();
  const isNew = (state: Int32Array): boolean => {
    const hash = state.reduce(mix, 0);
    const alike = seen.get(hash) ?? [];
    if (alike.some((other) => other.every((value, slot) => value === state[slot]))) return false;
    seen.set(hash, [...alike, state]);
    return true;
  };
  /** The nearest is last. */
  const waiting: Visit[] = [{ distance: order.reduce((sum, slot) => sum + distanceOf(space, slot, goal[slot]), 0), shift: -1 }];
  for (let visit = waiting.pop(); visit; visit = waiting.pop(), yield) {
    const state = visit.next?.state ? shifted(system.shifts[visit.shift], visit.next.state, -1) : goal;
    diagrams.forest.work += 1 + (state.length >> 4);
    if (!space.has(reachable, state) || !isNew(state)) continue;
    if (visit.distance === 0) return shiftsFrom(visit);
    visit.state = state;
    diagrams.forest.work += system.shifts.length >> 3;
    for (const [shift, { effects }] of system.shifts.entries()) {
      if (!space.changing.effects[shift] || effects.some(({ slot, least, change }) => state[slot] - change < least)) continue;
      let { distance } = visit;
      for (const { slot, change } of effects)
        distance += distanceOf(space, slot, state[slot] - change) - distanceOf(space, slot, state[slot]);
      insert(waiting, { distance, shift, next: visit });
    }
  }
  throw new Error("no path leads to a state that the symbolic search has found");
}

function insert(waiting: Visit[], visit: Visit): void {
  let [low, high] = [0, waiting.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (waiting[middle].distance >= visit.distance) low = middle + 1;
    else high = middle;
  }
  waiting.splice(low, 0, visit);
}

function shiftsFrom(first: Visit): number[] {
  const shifts: number[] = [];
  for (let visit = first; visit.next; visit = visit.next) shifts.push(visit.shift);
  return shifts;
}

/** A shift that leads from one state to the other, or -1. */
export function shiftBetween({ shifts }: CounterSystem, source: Int32Array, target: Int32Array): number {
  const differing = source.reduce((count, value, slot) => count + Number(value !== target[slot]), 0);
  return shifts.findIndex(
    (shift) =>
      isEnabled(shift, source) &&
      shift.effects.every(({ slot, change }) => source[slot] + change === target[slot]) &&
      shift.effects.filter(({ change }) => change !== 0).length === differing,
  );
}

/**
 * The first part of a path whose end has at least as much in each slot as an earlier state, and more in one.
 * A path on which the total rises often enough has one, by Dickson's lemma.
 */
export function* pumpOn({ system, diagrams }: CounterSpace, shifts: readonly number[]): Work<Path | undefined> {
  const totalOf = (state: Int32Array): number => state.reduce((sum, value) => sum + value, 0);
  const states = [system.initial];
  const totals = [totalOf(system.initial)];
  let least = totals[0];
  for (const shift of shifts) {
    const state = shifted(system.shifts[shift], states[states.length - 1]);
    const total = totalOf(state);
    const isCovered = (earlier: Int32Array, at: number): boolean =>
      totals[at] < total && earlier.every((value, slot) => value <= state[slot]);
    const loop = total > least ? states.findLastIndex(isCovered) : -1;
    if (loop >= 0) return { shifts: shifts.slice(0, states.length), loop };
    diagrams.forest.work += 1 + (states.push(state) >> 3);
    totals.push(total);
    least = Math.min(least, total);
    yield;
  }
  return undefined;
}
