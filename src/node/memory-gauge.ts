// How much memory this process holds.

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { MemoryGauge } from "../budget/budget.js";
import { addressesFor, BOUNDS_CHECKS } from "./address-space.js";
import { addressHeadroom } from "./limits.js";

/** V8 slows down and then gives up well before its heap is full. */
const USABLE_HEAP_SHARE = 0.75;
/** Those that are free at the start, if Node was started for `ulimit -v`. */
const ADDRESSES = process.execArgv.includes(BOUNDS_CHECKS) ? addressHeadroom() : undefined;

let collector: (() => void) | undefined;

export const GAUGE: MemoryGauge = {
  residentBytes: () => process.memoryUsage.rss(),
  spareHeapBytes() {
    const heap = getHeapStatistics();
    return USABLE_HEAP_SHARE * heap.heap_size_limit - heap.used_heap_size;
  },
  collectGarbage() {
    if (!collector) {
      setFlagsFromString("--expose-gc");
      collector = runInNewContext("gc");
      setFlagsFromString("--no-expose-gc");
    }
    // The second waits for the first to give its memory back.
    collector?.();
    collector?.();
  },
  ...(ADDRESSES !== undefined && { hasAddressesFor: (bytes: number) => addressHeadroom() >= addressesFor(bytes, ADDRESSES) }),
};
