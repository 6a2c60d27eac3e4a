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

/** The loops are functions of their own, since V8 keeps what a closure uses in memory. */
function markAncestors({ words, shared }: TableHandle, live: Int32Array, from: number, to: number): void {
  const { firstRecord, recordWords } = shared;
  const parentWord = firstRecord + recordWords - 1;
  for (let waiting = from; waiting < to; waiting++) {
    for (let state = waiting; ((live[state >> 5] >>> state) & 1) === 0; state = words[parentWord + state * recordWords])
      live[state >> 5] |= 1 << state;
  }
}

/** `before` counts the live records before each block of 32. */
function renumbered(live: Int32Array, before: Int32Array, state: number): number {
  return before[state >> 5] + countBits(live[state >> 5] & ~(-1 << state));
}

function slideBlocks({ words, shared }: TableHandle, live: Int32Array, before: Int32Array, from: number, to: number): void {
  const { firstRecord, recordWords } = shared;
  for (let block = from, target = firstRecord + before[from] * recordWords; block < to; block++) {
    for (let bits = live[block]; bits !== 0; bits &= bits - 1) {
      let source = firstRecord + (32 * block + 31 - Math.clz32(bits & -bits)) * recordWords;
      for (let word = 1; word < recordWords; word++) words[target++] = words[source++];
      words[target++] = renumbered(live, before, words[source]);
    }
  }
}

/** Slides the records that the `queues` of ranges need down, and renumbers the ranges. Returns how many are left. */
export function* collectGarbage(records: TableHandle, top: number, queues: readonly number[][]): Work<number> {
  const live = new Int32Array((top >> 5) + 1);
  for (const queue of queues) {
    for (let pair = 0; pair < queue.length; pair += 2) {
      const first = queue[pair];
      yield* inSlices(queue[pair + 1] - first, SLICE, (from, to) => markAncestors(records, live, first + from, first + to));
    }
  }
  const before = new Int32Array(live.length + 1);
  for (let block = 0; block < live.length; block++) before[block + 1] = before[block] + countBits(live[block]);
  const blocks = Math.ceil(SLICE / records.shared.recordWords);
  yield* inSlices(live.length, blocks, (from, to) => slideBlocks(records, live, before, from, to));
  for (const queue of queues) for (const [index, state] of queue.entries()) queue[index] = renumbered(live, before, state);
  return before[live.length];
}
