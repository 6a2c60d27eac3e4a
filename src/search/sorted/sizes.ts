// How a sorted search divides its memory.
import { leastPageBytes, type Sizes } from "../../store/sorted/page.js";

/** Small pages waste less in each run's last one, and the heap has an object for each, so their number is bounded too. */
const PAGES = { leastBytes: 2 ** 12, usualBytes: 2 ** 15, fewest: 2 ** 12, most: 2 ** 18 };
/** The state may widen by this factor before a page is too small for it, if the threads' pages then take at most this share. */
const WIDENING = 16;
const WIDE_SHARE = 1 / 8;
const SORTING = { leastBytes: 2 ** 16, mostBytes: 2 ** 24, share: 1 / 32, shareBesideFolder: 1 / 4 };
/** For the cursors of a merge, and for writing. */
const PAGES_PER_THREAD = 128;

const clamped = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

export function sizesFor(words: number, memoryBytes: number, threads: number, hasFolder: boolean): Sizes {
  const usual = clamped(memoryBytes / PAGES.fewest, PAGES.leastBytes, PAGES.usualBytes);
  const least = leastPageBytes(words);
  const wide = clamped((WIDE_SHARE * memoryBytes) / threads / PAGES_PER_THREAD, 2 * least, WIDENING * least);
  const wanted = Math.max(usual, hasFolder ? 0 : memoryBytes / PAGES.most, wide);
  const share = hasFolder ? SORTING.shareBesideFolder : SORTING.share;
  return {
    pageBytes: 2 ** Math.floor(Math.log2(wanted)),
    sortBytes: Math.floor(clamped((share * memoryBytes) / threads, SORTING.leastBytes, SORTING.mostBytes)),
  };
}

/** What it needs besides its pages. */
export function workspaceBytes({ pageBytes, sortBytes }: Sizes, threads: number): number {
  return threads * (sortBytes + PAGES_PER_THREAD * pageBytes);
}
