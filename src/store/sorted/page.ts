// A run is a set of states in rising order, each with its depth, and is stored as pages that can each be read alone.
// States compare word by word, as unsigned numbers. A record is a state and then its depth.
//
// Neighbours differ in few words, and the same differences recur. So a page has a dictionary of changes, each to one word, and a
// state is a token for each word in which it differs from the one before. Every block of states starts with a record in full, so
// that a reader can skip. A page is its `Header`, its dictionary, its tokens, and for each block a record and its first token.

/** The byte offsets of the words that start a page. Those give the offsets at which its parts start or end. */
export const Header = { tokens: 0, tokensEnd: 4, bytes: 8 } as const;

/** A change is two words: these fields, and the bits that flip. The last change of a state also moves the depth. */
export const Change = { isLast: 1, depthShift: 1, depthBits: 9, offsetShift: 10, bytes: 8 } as const;

/**
 * The first changes of a dictionary have a token of one byte, and the others of two. The second bytes lie at the end of their block,
 * in reverse, so that a reader finds each token without waiting for the one before.
 */
export const SHORT_TOKENS = 192;
export const MAX_CHANGES = SHORT_TOKENS + 256 * (256 - SHORT_TOKENS);

/** A new change takes two words and a token. */
export const MOST_BYTES_PER_WORD = Change.bytes + 2;

/** A page must have room for a few states, however much they differ. */
export const leastPageBytes = (words: number): number => 4 * MOST_BYTES_PER_WORD * (words + 2);

export interface Sizes {
  readonly pageBytes: number;
  /** What each thread has for sorting. */
  readonly sortBytes: number;
}

export interface FilePlace {
  readonly file: string;
  readonly offset: number;
  readonly checksum: number;
}

/** Plain data. */
export interface Page {
  readonly first: readonly number[];
  readonly states: number;
  readonly bytes: number;
  /** A number stands for a slot in memory, from which a page may move to a file. */
  place: number | FilePlace;
}

export type Run = readonly Page[];

export interface PageStorage {
  put(bytes: Uint8Array): Page["place"];
  get(page: Page, into: Uint8Array): void;
}

export const statesIn = (run: Run): number => run.reduce((sum, { states }) => sum + states, 0);

/** How many of these, from the first on, pass a test that they pass up to some point. */
export function countWhile(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Negative if the first state comes before the second. */
export function compareKeys(first: readonly number[], second: ArrayLike<number>): number {
  const word = first.findIndex((value, index) => value !== second[index]);
  return word < 0 ? 0 : (first[word] >>> 0) - (second[word] >>> 0);
}

/** The index of the page that would hold a state, or 0 if it comes before all. */
export function pageOf(run: Run, state: ArrayLike<number>): number {
  return Math.max(0, countWhile(run.length, (page) => compareKeys(run[page].first, state) <= 0) - 1);
}

/** The pages that may hold states from `from` on and below `to`. */
export function pagesBetween(run: Run, from?: readonly number[], to?: readonly number[]): Run {
  return run.slice(from && pageOf(run, from), to && countWhile(run.length, (page) => compareKeys(run[page].first, to) < 0));
}
