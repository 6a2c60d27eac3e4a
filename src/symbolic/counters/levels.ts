// What the shifts of a counter system come to once the slots that never change are left out.
import type { CounterSystem, Effect } from "../../lts/counters.js";

export interface Changing {
  /** The slots that get a level. There is at least one. */
  readonly slots: readonly number[];
  /** By shift, its effects on those. It has none if it can plainly never be taken. */
  readonly effects: readonly (readonly Effect[] | undefined)[];
  /** By slot, how many shifts in a row it takes at least to raise it, or 0 if none does or it starts above 0. */
  readonly depths: Int32Array;
}

/** A shift is given up if it needs more in a slot than there is at first, and no shift that is kept adds to that slot. */
export function changingPartOf({ initial, shifts }: CounterSystem): Changing {
  const waiting = new Map<number, number[]>();
  const lacking = shifts.map(({ effects }, shift) => {
    const short = effects.filter(({ slot, least }) => initial[slot] < least);
    for (const { slot } of short) waiting.get(slot)?.push(shift) ?? waiting.set(slot, [shift]);
    return short.length;
  });
  const depths = new Int32Array(initial.length);
  const changing = new Set<number>();
  const ready = lacking.flatMap((count, shift) => (count === 0 ? [[shift, 1]] : []));
  for (const [shift, depth] of ready) {
    for (const { slot, change } of shifts[shift].effects) {
      if (change !== 0) changing.add(slot);
      if (change <= 0) continue;
      if (initial[slot] === 0) depths[slot] ||= depth;
      for (const other of waiting.get(slot) ?? []) if (--lacking[other] === 0) ready.push([other, depth + 1]);
      waiting.delete(slot);
    }
  }
  return {
    slots: changing.size > 0 ? [...changing].sort((first, second) => first - second) : [0],
    effects: shifts.map(({ effects }, shift) =>
      lacking[shift] > 0 ? undefined : effects.filter(({ slot }) => changing.has(slot)),
    ),
    depths,
  };
}
