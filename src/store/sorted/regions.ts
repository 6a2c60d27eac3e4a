// Where things lie in the memory of a `Workspace`. All is in bytes, and nothing depends on the width of a state.
import { Change, MAX_CHANGES, type Sizes } from "./page.js";

export const MOST_DIGIT_BITS = 16;
/** The most runs that can be united at once. */
export const MOST_INPUTS = 128;
/** A larger filter would catch more repeats, and lose as much time to cache misses. */
const FILTER = { share: 1 / 8, mostBytes: 2 ** 21 };
const LEAST_BATCH_BYTES = 2 ** 14;
/** Regions start a cache line apart, which also lets vectors read past the end of one. */
const GAP = 64;

/** A writer's first words. All but `states` and `blockRoom` are lengths in bytes. A block ends when it has no room left. */
export const Writer = { states: 0, dictionary: 4, tokens: 8, seconds: 12, blocks: 16, blockRoom: 20, previous: 32 } as const;

/** A cursor's first words. All but `leaf`, its place in the tournament, are addresses. */
export const Cursor = { token: 0, blockEnd: 4, nextBlock: 8, blocksEnd: 12, tokens: 16, leaf: 20, record: 32 } as const;

export interface Regions {
  readonly pageBytes: number;
  readonly batchBytes: number;
  readonly counts: number;
  readonly tournament: number;
  /** A state that bounds a read. */
  readonly bound: number;
  /** The records that have been read, those that are to be sorted, those that have been, and the changes among those being written. */
  readonly batch: number;
  readonly incoming: number;
  readonly outgoing: number;
  readonly changes: number;
  /** The first one takes what is sorted. */
  readonly writers: readonly number[];
  /** From a writer's start. Its `table` finds a change in its dictionary. A block's second bytes wait below `seconds`. */
  readonly writer: Readonly<Record<"page" | "tokens" | "seconds" | "blocks" | "table" | "tableBits", number>>;
  readonly filter: number;
  readonly filterBytes: number;
  readonly sorting: number;
  readonly sortingBytes: number;
  /** The first cursor. They follow one another, as many as are needed. */
  readonly cursors: number;
  readonly cursor: Readonly<Record<"page" | "bytes", number>>;
}

function allocator(start: number): (bytes: number) => number {
  let end = start;
  return (bytes) => {
    const at = end;
    end += GAP * (1 + Math.ceil(bytes / GAP));
    return at;
  };
}

export function regionsOf({ pageBytes, sortBytes }: Sizes): Regions {
  // By `leastPageBytes`, a block's start takes less.
  const recordBytes = pageBytes / 8;
  const batchBytes = Math.max(LEAST_BATCH_BYTES, pageBytes / 2);
  const tableBits = Math.ceil(Math.log2(1.5 * Math.min(MAX_CHANGES, pageBytes / Change.bytes)));
  const inWriter = allocator(Writer.previous + recordBytes);
  const [page, tokens, blocks] = [inWriter(pageBytes), inWriter(pageBytes), inWriter(pageBytes)];
  const writer = {
    page,
    tokens,
    seconds: inWriter(pageBytes) + pageBytes,
    blocks,
    table: inWriter(2 * 2 ** tableBits),
    tableBits,
  };
  const writerBytes = inWriter(0);
  const inCursor = allocator(Cursor.record + recordBytes);
  const cursor = { page: inCursor(pageBytes + recordBytes), bytes: inCursor(0) };
  const filterBytes = Math.max(pageBytes / 2, Math.min(FILTER.mostBytes, Math.floor(FILTER.share * sortBytes)));
  const sortingBytes = Math.max(pageBytes, sortBytes - filterBytes);
  const take = allocator(0);
  return {
    pageBytes,
    batchBytes,
    counts: take(4 * 2 ** MOST_DIGIT_BITS),
    tournament: take(8 * MOST_INPUTS),
    bound: take(recordBytes),
    batch: take(batchBytes),
    incoming: take(batchBytes),
    outgoing: take(batchBytes),
    changes: take((Change.bytes / 4) * batchBytes),
    writers: [take(writerBytes), take(writerBytes)],
    writer,
    filter: take(filterBytes),
    filterBytes,
    sorting: take(sortingBytes),
    sortingBytes,
    cursors: take(0),
    cursor,
  };
}
