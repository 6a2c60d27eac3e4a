// The limits on time and memory. Every long loop calls `check` or yields to `run`, and every large allocation calls `reserve`.
import type { Work } from "./work.js";

/** The work cannot go on, through no fault of the model. The message is the reason for an `incomplete` result. */
export class LimitReached extends Error {}

export const LIMITS = { memory: "out of memory", time: "out of time", interrupted: "interrupted" } as const;

const CHECK_MILLISECONDS = 5;
/** No process touches new pages faster than this. */
const FASTEST_BYTES_PER_MILLISECOND = 2 ** 24;
const PAUSE_MILLISECONDS = 50;
/**
 * What the process may grow by beyond the memory limit: its heap, its code and its threads. Of the 150 MB that are promised,
 * Node starts with about 50, and the rest is for growth between two checks.
 */
const OVERHEAD_BYTES = 68 * 2 ** 20;
/** A garbage collection copies objects before it frees any, so a heap that has grown needs room for that. */
const COLLECTION = { share: 1 / 5, mostBytes: 2 ** 26 };
/** An array below this size counts towards the overhead, so that a trail can still be worked out when memory is full. */
const SMALL_BYTES = 2 ** 20;

/** What a platform can tell about the memory of the process. */
export interface MemoryGauge {
  residentBytes(): number;
  /** How far the JavaScript heap can grow before the engine ends the process. */
  spareHeapBytes(): number;
  collectGarbage(): void;
  /** Whether the heap could still grow beside a new WebAssembly memory of at most this size. Absent if addresses abound. */
  readonly hasAddressesFor?: (bytes: number) => boolean;
}

export interface Limits {
  readonly memoryBytes?: number;
  readonly seconds?: number;
  readonly signal?: { readonly aborted: boolean };
  readonly gauge?: MemoryGauge;
  /** The size of the process from which the memory counts. By default its size now. */
  readonly baseBytes?: number;
  /** Hears how long the event loop has had no turn, during which no signal can arrive. It may throw. */
  readonly onBusy?: (milliseconds: number) => void;
}

/** Times are those of `performance.now()`. */
export class Budget {
  readonly memoryBytes: number;
  /** When the time for all work is up. */
  readonly end: number;
  reservedBytes = 0;
  private deadline: number;
  private grace = 0;
  private interruptedAt?: number;
  private lastTurn = performance.now();
  private nextCheck = 0;
  private mostResidentBytes: number;
  private residentAfterCollection = 0;
  private mostSpareHeapBytes = 0;
  private reading = { time: 0, spareBytes: 0, spareHeapBytes: 0 };

  constructor(private limits: Limits = {}) {
    const { memoryBytes = Number.POSITIVE_INFINITY, seconds = Number.POSITIVE_INFINITY, gauge } = limits;
    this.memoryBytes = memoryBytes;
    this.end = this.deadline = this.lastTurn + 1000 * seconds;
    this.mostResidentBytes = (limits.baseBytes ?? gauge?.residentBytes() ?? 0) + memoryBytes + OVERHEAD_BYTES;
  }

  /** Sets the deadline for what comes next, which may go on for `grace` milliseconds after that or after an interruption. */
  until(deadline: number, grace = 0): this {
    this.deadline = deadline;
    this.grace = grace;
    return this;
  }

  /** Removes the limits, for code that a report keeps and runs later. */
  lift(): void {
    this.limits = {};
    this.deadline = this.mostResidentBytes = Number.POSITIVE_INFINITY;
    this.interruptedAt = undefined;
  }

  get reasonToStop(): string | undefined {
    const now = performance.now();
    if (this.limits.signal?.aborted) this.interruptedAt ??= now;
    if (now >= (this.interruptedAt ?? Number.POSITIVE_INFINITY) + this.grace) return LIMITS.interrupted;
    return now > this.deadline + this.grace ? LIMITS.time : undefined;
  }

  /** Throws a `LimitReached` once a limit is passed. It is cheap enough to call every few microseconds. */
  readonly check = (): void => {
    const now = performance.now();
    if (now < this.nextCheck) return;
    const reason = this.reasonToStop ?? (this.fitsInProcess(0) ? undefined : LIMITS.memory);
    if (reason) throw new LimitReached(reason);
    this.limits.onBusy?.(now - this.lastTurn);
    this.nextCheck = now + CHECK_MILLISECONDS;
  };

  private get isPauseDue(): boolean {
    return performance.now() >= this.lastTurn + PAUSE_MILLISECONDS;
  }

  /** Gives the event loop a turn, unless it has just had one. Call it between two long synchronous phases. */
  async pause(): Promise<void> {
    if (!this.isPauseDue) return;
    await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
    this.lastTurn = performance.now();
  }

  /** Runs work under the limits. About twenty times a second it calls `onPause` and gives the event loop a turn. */
  async run<Result>(work: Work<Result>, onPause?: () => void): Promise<Result> {
    try {
      for (;;) {
        const step = work.next();
        if (step.done) return step.value;
        if (this.isPauseDue) {
          onPause?.();
          await this.pause();
        }
        this.check();
      }
    } finally {
      // Work that is dropped gets to run its `finally` blocks.
      work.return(undefined as Result);
    }
  }

  /** Runs work under the limits, without a pause. */
  finish<Result>(work: Work<Result>): Result {
    for (; ; this.check()) {
      const step = work.next();
      if (step.done) return step.value;
    }
  }

  /** This covers what nobody reserves: the heap, threads, and garbage. */
  private fitsInProcess(moreBytes: number): boolean {
    const { gauge } = this.limits;
    if (!gauge) return true;
    const fits = (): boolean => moreBytes <= this.spareResidentBytes(moreBytes) && this.reading.spareHeapBytes > 0;
    if (fits()) return true;
    if (Math.abs(gauge.residentBytes() - this.residentAfterCollection) < SMALL_BYTES) return false;
    gauge.collectGarbage();
    this.residentAfterCollection = gauge.residentBytes();
    return fits();
  }

  /** A reading takes a tenth of a millisecond, so the last one serves while even the fastest growth since would leave `wanted`. */
  private spareResidentBytes(wanted: number): number {
    const { gauge } = this.limits;
    if (!gauge) return Number.POSITIVE_INFINITY;
    const now = performance.now();
    const growth = (now - this.reading.time) * FASTEST_BYTES_PER_MILLISECOND;
    if (this.reading.spareBytes - growth > wanted && this.reading.spareHeapBytes > growth)
      return this.reading.spareBytes - growth;
    const spareHeapBytes = gauge.spareHeapBytes();
    this.mostSpareHeapBytes = Math.max(this.mostSpareHeapBytes, spareHeapBytes);
    const copied = Math.min(COLLECTION.mostBytes, COLLECTION.share * (this.mostSpareHeapBytes - spareHeapBytes));
    this.reading = { time: now, spareBytes: this.mostResidentBytes - gauge.residentBytes() - copied, spareHeapBytes };
    return this.reading.spareBytes;
  }

  get availableBytes(): number {
    const unreserved = this.memoryBytes - this.reservedBytes;
    const spare = this.spareResidentBytes(unreserved) - OVERHEAD_BYTES / 8;
    return Math.max(0, Math.min(unreserved, spare));
  }

  reserve(bytes: number): void {
    if (bytes > this.memoryBytes - this.reservedBytes || (bytes >= SMALL_BYTES && !this.fitsInProcess(bytes)))
      throw new LimitReached(LIMITS.memory);
    this.reservedBytes += bytes;
  }

  /** Reserves the memory and allocates it. The system may refuse what the budget allows. */
  allocate<Allocated>(bytes: number, make: () => Allocated): Allocated {
    this.reserve(bytes);
    try {
      return make();
    } catch (error) {
      this.reservedBytes -= bytes;
      throw error instanceof RangeError ? new LimitReached(LIMITS.memory, { cause: error }) : error;
    }
  }

  /** Call it before making a WebAssembly memory that may grow to this size. V8 ends the process if its heap finds no addresses. */
  checkAddresses(bytes: number): void {
    const { gauge } = this.limits;
    if (!gauge?.hasAddressesFor || gauge.hasAddressesFor(bytes)) return;
    gauge.collectGarbage();
    if (!gauge.hasAddressesFor(bytes)) throw new LimitReached(LIMITS.memory);
  }

  release(bytes: number): void {
    this.reservedBytes -= bytes;
  }

  /** Gives back the memory of an array from `withRoom`. */
  releaseArray({ byteLength }: Int32Array | Uint8Array): void {
    if (byteLength >= SMALL_BYTES) this.reservedBytes -= byteLength;
  }

  /** The same array if it has this length, or else a longer copy that takes its place in the budget. */
  withRoom<T extends Int32Array | Uint8Array>(array: T, length: number): T {
    if (length <= array.length) return array;
    const most = array.byteLength < SMALL_BYTES ? 2 * array.length : Math.floor(this.availableBytes / array.BYTES_PER_ELEMENT);
    const wanted = Math.max(length, Math.min(2 * array.length, most));
    const bytes = wanted * array.BYTES_PER_ELEMENT;
    const longer = this.allocate(
      bytes < SMALL_BYTES ? 0 : bytes,
      () => new (array.constructor as new (length: number) => T)(wanted),
    );
    longer.set(array);
    this.releaseArray(array);
    return longer;
  }
}
