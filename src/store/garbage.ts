// A lossy store keeps only the records that still wait to be expanded and their ancestors, which is all that a trail needs.

import type { Work } from "../budget/work.js";
import { inSlices } from "../budget/work.js";
import type { TableHandle } from "./table-handle.js";

const SLICE = 2 ** 16;

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Slides the records that the `queues` of ranges need down, and renumbers the ranges. Returns how many are left. */
export function* collectGarbage({ words, shared }: TableHandle, top: number, queues: readonly number[][]): Work<number> {
  const { firstRecord, recordWords } = shared;
  const parentWord = firstRecord + recordWords - 1;
  const live = new Int32Array((top >> 5) + 1);
  for (const queue of queues) {
    for (let pair = 0; pair < queue.length; pair += 2) {
      yield* inSlices(queue[pair + 1] - queue[pair], SLICE, (from, to) => {
        for (let waiting = queue[pair] + from; waiting < queue[pair] + to; waiting++) {
          for (let state = waiting; ((live[state >> 5] >>> state) & 1) === 0; state = words[parentWord + state * recordWords])
            live[state >> 5] |= 1 << state;
        }
      });
    }
  }
  const before = new Int32Array(live.length + 1);
  for (let block = 0; block < live.length; block++) before[block + 1] = before[block] + countBits(live[block]);
  const renumbered = (state: number): number => before[state >> 5] + countBits(live[state >> 5] & ~(-1 << state));

  yield* inSlices(live.length, Math.ceil(SLICE / recordWords), (from, to) => {
    for (let block = from, target = firstRecord + before[from] * recordWords; block < to; block++) {
      for (let bits = live[block]; bits !== 0; bits &= bits - 1) {
        let source = firstRecord + (32 * block + 31 - Math.clz32(bits & -bits)) * recordWords;
        for (let word = 1; word < recordWords; word++) words[target++] = words[source++];
        words[target++] = renumbered(words[source]);
      }
    }
  });
  for (const queue of queues) for (const [index, state] of queue.entries()) queue[index] = renumbered(state);
  return before[live.length];
}
