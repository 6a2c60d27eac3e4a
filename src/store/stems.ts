// An exact store keeps no parents, only the range of sources behind each batch of new states. A trail expands those again.
import { type Lane, ORIGIN_WORDS } from "./lane.js";
import { Counter } from "./space.js";

export function sameWords(first: Int32Array, at: number, second: Int32Array, from: number, count: number): boolean {
  for (let word = 0; word < count; word++) if (first[at + word] !== second[from + word]) return false;
  return true;
}

function parentAmong(lane: Lane, state: number, from: number, to: number): number {
  if (to - from === 1) return from;
  const { buffers, shape } = lane.setup;
  for (let first = from; first < to; ) {
    const offered = Math.min(lane.maxSources, to - first);
    lane.fetch(0, first, offered);
    const done = lane.generate(offered, first);
    for (let source = 0, successor = 0; source < done; source++) {
      for (; successor < lane.expansion.ends[source]; successor++) {
        const at = (buffers.successors >> 2) + successor * shape.words;
        if (sameWords(lane.own, at, lane.words, lane.recordOf(state), shape.stateWords)) return first + source;
      }
    }
    // What the stepper expanded has a range to itself, so a source that traps is not the one.
    first += Math.max(1, done);
  }
  throw new Error("a stored state has no parent");
}

/** The states from the initial one to this one. */
export function stemOf(lane: Lane, last: number): number[] {
  const { space, kind, recordWords } = lane.setup;
  const { origins, counters } = space;
  const stem = [last];
  // A parent's batch comes before its child's, so one pass backwards meets them all.
  let at = ORIGIN_WORDS * counters[Counter.origins];
  for (let state = last; state !== 0; stem.push(state)) {
    if (kind !== "exact") state = lane.words[lane.recordOf(state) + recordWords - 1];
    else {
      do at -= ORIGIN_WORDS;
      while (state < origins[at] || state >= origins[at + 1]);
      state = parentAmong(lane, state, origins[at + 2], origins[at + 3]);
    }
  }
  return stem.reverse();
}
