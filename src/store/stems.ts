// An exact store keeps no parents, only the range of sources behind each batch of new states. A trail expands those again.

import { sameWords } from "../promela/codegen/words.js";
import type { Lane } from "./lane.js";
import { Counter, ORIGIN_WORDS } from "./space.js";

function parentAmong(lane: Lane, state: number, from: number, to: number): number {
  if (to - from === 1) return from;
  const { buffers, shape } = lane.setup;
  lane.fetch(0, state, 1);
  const child = lane.own.slice(buffers.sources >> 2, (buffers.sources >> 2) + shape.stateWords);
  for (let first = from; first < to; ) {
    const offered = Math.min(lane.maxSources, to - first);
    lane.fetch(0, first, offered);
    const done = lane.generate(offered, first);
    for (let source = 0, successor = 0; source < done; source++) {
      for (; successor < lane.expansion.ends[source]; successor++) {
        if (sameWords(lane.own, (buffers.successors >> 2) + successor * shape.words, child, 0, child.length))
          return first + source;
      }
    }
    // What the stepper expanded has a range to itself, so a source that traps is not the one.
    first += Math.max(1, done);
  }
  throw new Error("a stored state has no parent");
}

/** The states from the initial one to this one. */
export function stemOf(lane: Lane, last: number): number[] {
  const { records } = lane;
  const { space, kind, recordWords } = records.setup;
  const { origins, counters } = space;
  const stem = [last];
  // A parent's batch comes before its child's, so one pass backwards meets them all.
  let at = ORIGIN_WORDS * counters[Counter.origins];
  for (let state = last; state !== 0; stem.push(state)) {
    if (kind !== "exact") state = records.words[records.recordOf(state) + recordWords - 1];
    else {
      do at -= ORIGIN_WORDS;
      while (state < origins[at] || state >= origins[at + 1]);
      state = parentAmong(lane, state, origins[at + 2], origins[at + 3]);
    }
  }
  return stem.reverse();
}
