// Collapse compression (Holzmann 1997), as a tree of two levels: a wide state is cut into equal parts, each distinct part
// is stored once in a table of its own, and the state's record holds their numbers.

import { copyWords } from "../lts/vectors.js";
import type { TableHandle } from "./table-handle.js";

const MIN_STATE_WORDS = 7;
/** With fewer, one part tends to hold all that varies. */
const MIN_PARTS = 4;
const PART_WORDS = 16;
const JUDGED_WORDS = 2 ** 24;
/** What a part costs besides its words: its share of the table. */
const PART_OVERHEAD_WORDS = 2;
/** Looking up the parts takes time, so a smaller saving is not worth it. */
const WORTHWHILE_SHARE = 0.75;

export interface Cut {
  readonly partWords: number;
  /** Where each part starts. The last may overlap the one before it. */
  readonly offsets: readonly number[];
}

export function cutOf(stateWords: number): Cut {
  const count = Math.max(MIN_PARTS, Math.ceil(stateWords / PART_WORDS));
  const partWords = Math.ceil(stateWords / count);
  return { partWords, offsets: Array.from({ length: count }, (_, part) => Math.min(part * partWords, stateWords - partWords)) };
}

export function mayPay(stateWords: number): boolean {
  return stateWords >= MIN_STATE_WORDS;
}

/** Judges by the distinct parts of the newest records in these ranges, which it estimates by linear counting. */
export function pays(records: TableHandle, stored: readonly (readonly [number, number])[]): boolean {
  const { words } = records;
  const stateWords = records.shared.recordWords;
  const { partWords, offsets } = cutOf(stateWords);
  const oldest = (stored.at(-1)?.[1] ?? 0) - Math.ceil(JUDGED_WORDS / stateWords);
  const ranges = stored.filter(([, to]) => to > oldest).map(([from, to]) => [Math.max(from, oldest), to]);
  const states = ranges.reduce((sum, [from, to]) => sum + to - from, 0);
  const bits = Math.min(30, Math.ceil(Math.log2(2 * states * offsets.length)));
  const seen = new Uint8Array(2 ** bits);
  let filled = 0;
  for (const [from, to] of ranges) {
    for (let record = records.recordOf(from); record < records.recordOf(to); record += stateWords) {
      for (const offset of offsets) {
        let hash = 0;
        for (let word = record + offset; word < record + offset + partWords; word++)
          hash = Math.imul(hash ^ (hash >>> 15) ^ words[word], 0x9e3779b1);
        filled += 1 - seen[hash >>> (32 - bits)];
        seen[hash >>> (32 - bits)] = 1;
      }
    }
  }
  const distinct = -seen.length * Math.log1p(-filled / seen.length);
  return offsets.length + (distinct / states) * (partWords + PART_OVERHEAD_WORDS) <= WORTHWHILE_SHARE * stateWords;
}

/** Turns `count` states at the start of the parts' scratch space into records in `roots`. Gives whether there was room. */
export function split(
  parts: TableHandle,
  { offsets }: Cut,
  count: number,
  stride: number,
  roots: Int32Array,
  target: number,
): boolean {
  const { words, results } = parts;
  const width = offsets.length;
  for (let part = 0; part < width; part++) {
    for (let done = 0; done < count; ) {
      const piece = Math.min(count - done, parts.room());
      if (piece === 0) return false;
      parts.next = parts.lookUp(piece, done * stride + offsets[part], 0);
      for (let index = 0, at = target + done * width + part; index < piece; index++, at += width)
        roots[at] = words[results + index];
      done += piece;
    }
  }
  return true;
}

/** Writes out the states of `count` records, one after the other. */
export function join(
  parts: TableHandle,
  { partWords, offsets }: Cut,
  roots: Int32Array,
  source: number,
  count: number,
  to: Int32Array,
  target: number,
): void {
  const width = offsets.length;
  const stateWords = offsets[width - 1] + partWords;
  for (let state = 0; state < count; state++) {
    for (let part = 0; part < width; part++) {
      copyWords(
        parts.words,
        parts.recordOf(roots[source + state * width + part]),
        to,
        target + state * stateWords + offsets[part],
        partWords,
      );
    }
  }
}
