// Runs a process on in place, taking the first executable transition at each location: a d_step, or part of an atomic.

import type { Effect, Int, Label } from "../../../wasm/code.js";
import {
  jump,
  jumpTable,
  loop,
  type Mutable,
  mutable,
  newLabel,
  sections,
  sequence,
  steps,
  when,
} from "../../../wasm/control.js";
import { add, and, atLeast, int, not, or, subtract } from "../../../wasm/integers.js";
import type { Location, Transition } from "../../model/model.js";
import { mayRepeat, repeats } from "./repetition.js";
import { fail } from "./support.js";
import type { Site } from "./target.js";

/** A loop polls the host after so many passes, and shorter ones pay nothing for the test of whether they repeat. */
const PASSES_PER_POLL = 1024;

/** The effects of `leave` and `blocked` must jump away, and never fall through to the code after them. */
export interface StraightRun {
  readonly locations: readonly Location[];
  readonly starts: readonly number[];
  /** One of `starts`. */
  readonly selector: Int;
  /** These two are passed in because they use a straight run themselves, for a `d_step`. */
  guardOf(site: Site, transition: Transition): Int;
  effectOf(site: Site, transition: Transition): Effect;
  /** Whether the run goes on at the transition's target. */
  continues(transition: Transition): boolean;
  leave(transition: Transition): Effect;
  blocked(location: number): Effect;
  /** Comes first at each location, and may fall through. */
  arrive?(location: number): Effect;
  readonly snapshot: number;
  readonly endless: string;
}

/** Reverse postorder, so that only the jumps that close a loop go backwards. */
function orderLocations({ locations, starts, continues }: StraightRun): number[] {
  const order: number[] = [];
  const seen = new Set<number>();
  const pending = starts.toReversed();
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (next < 0) order.push(~next);
    else if (!seen.has(next)) {
      seen.add(next);
      pending.push(
        ~next,
        ...locations[next].transitions
          .filter(continues)
          .map(({ target }) => target)
          .reverse(),
      );
    }
  }
  return order.reverse();
}

function countPass(site: Site, { snapshot, endless }: StraightRun, passes: Mutable, location: Int): Effect {
  const { target, state } = site;
  const isDue = not(and(passes.value, PASSES_PER_POLL - 1));
  const examine = (): Effect =>
    steps(
      when(isDue, () => target.poll(passes.value)),
      when(repeats(target, snapshot, state, target.stateBytes(state), location, passes.value), () =>
        fail(site, "runtime-error", endless),
      ),
    );
  return steps(
    passes.set(add(passes.value, 1)),
    when(atLeast(passes.value, PASSES_PER_POLL), () => when(or(isDue, mayRepeat(snapshot, state)), examine)),
  );
}

export function straightRun(site: Site, run: StraightRun): Effect {
  const order = orderLocations(run);
  const positions = new Map(order.map((location, position) => [location, position]));
  const isBackwards = (position: number, target: number): boolean => (positions.get(target) ?? 0) <= position;
  const labels = new Map<number, Label>();
  const labelOf = (location: number): Label => {
    const label = labels.get(location) ?? newLabel();
    labels.set(location, label);
    return label;
  };
  const loopHeads = order.flatMap((location, position) =>
    run.locations[location].transitions.flatMap((next) =>
      run.continues(next) && isBackwards(position, next.target) ? [next.target] : [],
    ),
  );

  const codeAt = (position: number, jumpBack: (location: number) => Effect): Effect => {
    const location = order[position];
    const { transitions } = run.locations[location];
    const take = (transition: Transition, last: boolean): Effect => {
      const { target } = transition;
      const effect = run.effectOf(site, transition);
      if (!run.continues(transition)) return steps(effect, run.leave(transition));
      if (isBackwards(position, target)) return steps(effect, jumpBack(target));
      return last && order[position + 1] === target ? effect : steps(effect, jump(labelOf(target)));
    };
    const options = transitions.map((transition, index) => {
      const guard = run.guardOf(site, transition);
      if (index < transitions.length - 1) return when(guard, () => take(transition, false));
      return steps(
        when(not(guard), () => run.blocked(location)),
        when(int(Number(guard.min !== 0 || guard.max !== 0)), () => take(transition, true)),
      );
    });
    return sequence([run.arrive?.(location) ?? steps(), ...(options.length > 0 ? options : [run.blocked(location)])]);
  };

  const entries = new Set([...run.starts, ...loopHeads]);
  const body = (selector: Int, jumpBack: (location: number) => Effect): Effect => {
    const codes = order.map((_, position) => codeAt(position, jumpBack));
    const lowest = Math.min(...entries);
    const table = Array.from({ length: Math.max(...entries) - lowest + 1 }, (_, index) => index + lowest);
    const targets = entries.size > 1 ? table.map((location) => labelOf(entries.has(location) ? location : order[0])) : [];
    const entry = entries.size > 1 ? jumpTable(subtract(selector, lowest), targets, labelOf(order[0])) : steps();
    return sections([
      { code: entry },
      ...order.map((location, position) => ({ label: labels.get(location), code: codes[position] })),
    ]);
  };

  if (loopHeads.length === 0) return body(run.selector, () => steps());
  return mutable(run.selector, (next) =>
    mutable(int(-1), (passes) =>
      loop((again) =>
        steps(
          countPass(site, run, passes, next.value),
          body(next.value, (location) => steps(next.set(int(location)), jump(again))),
        ),
      ),
    ),
  );
}
