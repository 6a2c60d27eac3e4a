// The memory that a store lives in. It is all address space until it is touched, and every thread can be sent it.
import { LimitReached } from "../wasm/limit.js";
import { type MemoryType, memoryModule, PAGE_BYTES } from "../wasm/module.js";
import type { Host } from "./host.js";

/** A 32-bit index reaches every word of this much. */
export const MAX_MEMORY_BYTES = 2 ** 34 - PAGE_BYTES;
export const NARROW_MEMORY_BYTES = 2 ** 32 - PAGE_BYTES;
const MIN_MEMORY_BYTES = 2 ** 22;
export const MAX_STATES = 2 ** 31 - 2 ** 16;
export const MAX_THREADS = 256;

/** The words of `Space.counters`. Only the first two change while lanes work, once a chunk and once a batch. */
export const Counter = {
  top: 0,
  origins: 16,
  capacity: 32,
  tableStart: 33,
  tableSize: 34,
  oldTableSize: 35,
  forkLimit: 36,
} as const;
/** A lane's part of `Space.tallies`. It numbers its new states from `next` up to `limit`. */
export const Tally = { inserted: 0, transitions: 1, next: 2, limit: 3, size: 16 } as const;

export const ORIGIN_WORDS = 4;

export interface Space {
  readonly memory: WebAssembly.Memory;
  readonly type: MemoryType;
  readonly counters: Uint32Array;
  readonly tallies: Float64Array;
  /** For each batch, the range of the new states and the range that their sources lie in. */
  readonly origins: Int32Array;
  /** One of `Region` for each state, if cycles count. */
  readonly regions: Uint8Array;
}

function allocate(bytes: number, host: Host): Space {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  const type = { wide: bytes > NARROW_MEMORY_BYTES, minPages: pages, maxPages: pages };
  const binary = memoryModule(type);
  if (!WebAssembly.validate(binary)) host.enableWideMemory?.();
  if (!WebAssembly.validate(binary)) return allocate(NARROW_MEMORY_BYTES, host);
  return {
    memory: new WebAssembly.Instance(new WebAssembly.Module(binary)).exports.memory as WebAssembly.Memory,
    type,
    counters: new Uint32Array(new SharedArrayBuffer(256)),
    tallies: new Float64Array(new SharedArrayBuffer(8 * Tally.size * MAX_THREADS)),
    origins: new Int32Array(new SharedArrayBuffer((pages * PAGE_BYTES) / 2)),
    regions: new Uint8Array(new SharedArrayBuffer(Math.min(MAX_STATES, (pages * PAGE_BYTES) / 8))),
  };
}

/** Takes less if the system will not promise this much. */
export function asMuchAs<T>(bytes: number, make: (bytes: number) => T): T {
  try {
    return make(Math.max(MIN_MEMORY_BYTES, bytes));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    if (bytes <= MIN_MEMORY_BYTES) throw new LimitReached("out of memory", { cause: error });
    return asMuchAs(bytes / 2, make);
  }
}

export function newSpace(bytes: number, host: Host): Space {
  return asMuchAs(Math.min(bytes, MAX_MEMORY_BYTES), (granted) => allocate(granted, host));
}

/** The parts of a range of numbers that have states. The rest are the unused ends of the lanes' chunks. */
export function filledRanges({ tallies }: Space, from: number, to: number): [from: number, to: number][] {
  const gaps: [number, number][] = [];
  for (let at = 0; at < tallies.length; at += Tally.size) {
    const [next, limit] = [tallies[at + Tally.next], tallies[at + Tally.limit]];
    if (next < limit && next < to && limit > from) gaps.push([next, limit]);
  }
  const ranges: [number, number][] = [];
  let start = from;
  for (const [next, limit] of [...gaps.sort((a, b) => a[0] - b[0]), [to, to]]) {
    if (next > start) ranges.push([start, next]);
    start = limit;
  }
  return ranges;
}
