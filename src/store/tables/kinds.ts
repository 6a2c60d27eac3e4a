// The three kinds of table: how large each is for a number of states, and what it may lose.

import type { Module } from "../../wasm/module.js";
import type { TableExports } from "./batch-code.js";
import { buildTableCode, LINE_WORDS } from "./batch-code.js";
import { BitstateCode, LINE_BITS } from "./bitstate-code.js";
import { CompactCode, ENTRIES_PER_LINE, SEGMENTS } from "./compact-code.js";
import { ExactCode } from "./exact-code.js";
import type { TableKind, TableSize } from "./table.js";
import { type Estimate, estimateOf } from "./table.js";

/** Up to here a table grows fast, as its memory hardly matters and every growth rehashes. */
const SMALL_WORDS = 2 ** 22;
const EXACT = { firstEntries: 2 ** 16, maxEntries: 2 ** 31, load: 0.8125, lastLoad: 0.9375, fractions: 8 };
const COMPACT = { firstLines: 32, growth: 1.3, load: 0.88, shareOfRoom: 0.9 };
const ESTIMATE_STEPS = 200;

/** The small searches of one process mostly share a few shapes. */
const exactCodes = new Map<string, Module<TableExports>>();
const KEPT_CODES = 64;

export const EXACT_TABLE: TableKind = {
  name: "exact",
  compile(shape) {
    const key = JSON.stringify(shape);
    const code = exactCodes.get(key) ?? buildTableCode(shape, (...args) => new ExactCode(shape, ...args));
    if (exactCodes.size >= KEPT_CODES) exactCodes.clear();
    exactCodes.set(key, code);
    return code;
  },
  estimate: () => undefined,
  sizeFor(states, wordsPerState, room) {
    const withLoad = (size: number, load: number): TableSize => {
      const fitting = size > EXACT.maxEntries ? 0 : Math.floor((room - size) / wordsPerState);
      return { size, words: size, states: Math.min(size * load, fitting), segments: 1, segmentWords: size };
    };
    let size = EXACT.firstEntries;
    let smaller = size;
    while (size * EXACT.load <= states) [smaller, size] = [size, size * (size < SMALL_WORDS ? 4 : 2)];
    let best = withLoad(size, EXACT.load);
    if (best.states === size * EXACT.load) return best;
    // When memory is short, a smaller and fuller table leaves more room for the states. The sizes are few, as each costs a rebuild.
    for (let less = size; less >= smaller; less -= size / EXACT.fractions) {
      const crowded = withLoad(less, EXACT.lastLoad);
      if (crowded.states > best.states) best = crowded;
    }
    return best.states > states ? best : undefined;
  },
};

export function compactTable(threads: number): TableKind {
  // Each thread has a spare segment to rebuild in.
  const wordsPerLine = (SEGMENTS + threads) * LINE_WORDS;
  const withLines = (lines: number): TableSize => {
    const entries = lines * ENTRIES_PER_LINE;
    // Some segment is always a few standard deviations fuller than the mean.
    const states = Math.floor(SEGMENTS * Math.min(entries * COMPACT.load, entries - 6 * Math.sqrt(entries)));
    return { size: lines, words: lines * wordsPerLine, states, segments: SEGMENTS, segmentWords: lines * LINE_WORDS };
  };
  return {
    name: "compact",
    compile: (shape) => buildTableCode(shape, (...args) => new CompactCode(shape, ...args)),
    estimate: (stored) => estimateOf((stored * (stored - 1)) / 2 ** 65),
    sizeFor(states, _, room) {
      const most = Math.floor((COMPACT.shareOfRoom * room) / wordsPerLine);
      let lines = Math.min(most, COMPACT.firstLines);
      while (withLines(lines).states <= states && lines < most)
        lines = Math.min(most, Math.ceil(lines * (withLines(lines).words < SMALL_WORDS ? 2 : COMPACT.growth)));
      return withLines(lines).states > states ? withLines(lines) : undefined;
    },
  };
}

/** The chance that a new state finds all its bits set, when a line holds `mean` states on average (so a Poisson number). */
function collisionChance(mean: number, hashes: number): number {
  // The bits within a line come from one 32-bit seed, so two states with the same seed collide however many bits they set.
  let chance = mean / 2 ** 32;
  let logWeight = -mean;
  for (let states = 1; states < mean + 10 * Math.sqrt(mean) + 20; states++) {
    logWeight += Math.log(mean / states);
    chance += Math.exp(logWeight) * (1 - (1 - 1 / LINE_BITS) ** (hashes * states)) ** hashes;
  }
  return chance;
}

export function bitstateEstimate(stored: number, tableBits: number, hashes: number): Estimate {
  // Omitted states count towards the load too: they would have set bits that happened to be set already.
  let omitted = 0;
  for (let step = 0.5; step < ESTIMATE_STEPS; step++) {
    const met = Math.min(8 * tableBits, (stored * step) / ESTIMATE_STEPS + omitted);
    const chance = Math.min(0.999, collisionChance((met * LINE_BITS) / tableBits, hashes));
    omitted += ((stored / ESTIMATE_STEPS) * chance) / (1 - chance);
  }
  return { ...estimateOf(omitted), hashFactor: tableBits / stored, tableBits, hashes };
}

export function bitstateTable(bits: number, hashes: number): TableKind {
  const lines = Math.ceil(bits / LINE_BITS);
  const words = lines * LINE_WORDS;
  return {
    name: "bitstate",
    compile: (shape) => buildTableCode(shape, (...args) => new BitstateCode(shape, ...args, hashes)),
    sizeFor: (_, __, room) =>
      words < room ? { size: lines, words, states: Number.POSITIVE_INFINITY, segments: 1, segmentWords: words } : undefined,
    estimate: (stored) => bitstateEstimate(stored, lines * LINE_BITS, hashes),
  };
}
