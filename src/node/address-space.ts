// What `ulimit -v` and `ulimit -d` leave a search. V8 surrounds every WebAssembly memory with up to 10 GiB of addresses, unless Node is started
// with bounds checks in the code instead. A memory then takes the addresses for its largest size.

import { MAX_MEMORY_BYTES } from "../store/arena.js";
import { PAGE_BYTES } from "../wasm/module.js";

export const BOUNDS_CHECKS = "--disable-wasm-trap-handler";

/** A store, its parts, its edges and the probe each reserve a multiple of what the search may use. */
const ADDRESSES_PER_BYTE = 20;
/** For a kernel's memory, a heap, its code and the allocator's arena, with room to spare. */
const ADDRESSES_PER_WORKER = 2 ** 32;
/** Enough for the fixed buffers of a stepper or a kernel. */
const LEAST_MEMORY_BYTES = 2 ** 27;
/** No memory may take these. They are for the heap's growth, and for the code and the heap of a worker that starts later. */
const KEPT_FREE = { heap: 2 ** 27, worker: 2 ** 28 };

/** With less, V8 may find no room for its heap, and then ends the process. */
export const LEAST_ADDRESSES = 6 * LEAST_MEMORY_BYTES;

/** Writable but mostly untouched: the fixed buffers of the steppers and kernels of one check. */
const FIXED_DATA_BYTES = 2 ** 28;
/** The rest is for the heap, the workers, and the gap below a table. */
const SHARE_OF_DATA = { least: 1 / 8, most: 3 / 4 };
/** A worker's fixed buffers, heap and stack take about an eighth of this. */
const DATA_PER_WORKER = 2 ** 29;

export function memoryWithinData(data: number): number {
  return Math.floor(Math.max(SHARE_OF_DATA.least * data, SHARE_OF_DATA.most * (data - FIXED_DATA_BYTES)));
}

export function threadsWithinData(data: number): number {
  return 1 + Math.floor(data / DATA_PER_WORKER);
}

export function memoryWithin(addresses: number): number {
  return Math.floor(addresses / ADDRESSES_PER_BYTE);
}

export function threadsWithin(addresses: number): number {
  return 1 + Math.floor(addresses / ADDRESSES_PER_WORKER);
}

function largestMemory(addresses: number): number {
  return Math.max(LEAST_MEMORY_BYTES, 2 * Math.min(memoryWithin(addresses), MAX_MEMORY_BYTES));
}

/** Node's flags for so many addresses. Without the second, the first memories would take all the addresses. */
export function flagsWithin(addresses: number): string[] {
  return [BOUNDS_CHECKS, `--wasm-max-mem-pages=${Math.ceil(largestMemory(addresses) / PAGE_BYTES)}`];
}

/** How many of the addresses that Node started with must be free before a memory is made that may grow to this size. */
export function addressesFor(bytes: number, addresses: number): number {
  return Math.min(bytes, largestMemory(addresses)) + KEPT_FREE.heap + KEPT_FREE.worker * (threadsWithin(addresses) - 1);
}
