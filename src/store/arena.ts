// Memory that threads share, which grows in place as it is needed.
import { type Budget, LIMITS, LimitReached } from "../budget/budget.js";
import { inSlices, type Work } from "../budget/work.js";
import { growTo, type MemoryType, memoryModule, PAGE_BYTES } from "../wasm/module.js";

/** A 32-bit index reaches every word of this much. */
export const MAX_MEMORY_BYTES = 2 ** 34 - PAGE_BYTES;
const NARROW_BYTES = 2 ** 32 - PAGE_BYTES;
/** An arena that may pass 4 GiB moves to a 64-bit memory at this share of its limit, while the copy is cheap. */
const WIDENING_SHARE = 1 / 8;
export const COPIED_WORDS = 2 ** 22;
/** Up to this size an array grows by copying, which is cheaper than a WebAssembly memory. */
const COPIED_ARRAY_BYTES = 2 ** 20;

export interface Platform {
  /** Called if WebAssembly does not take 64-bit memories yet. */
  enableWideMemory?(): void;
  /** The most that a 32-bit memory may hold. Tests lower it. */
  readonly narrowBytes?: number;
}

function memoryOf(type: MemoryType): WebAssembly.Memory {
  return new WebAssembly.Instance(new WebAssembly.Module(memoryModule(type))).exports.memory as WebAssembly.Memory;
}

export class Arena {
  type: MemoryType;
  memory: WebAssembly.Memory;
  /** What it holds of the budget. That never falls, since pages cannot be given back. */
  reservedBytes = 0;
  private wideBytes: number;
  private readonly narrowBytes: number;

  /** It may use up to `limitBytes`, spread over twice as many addresses. */
  constructor(
    private readonly budget: Budget,
    private readonly limitBytes: number,
    private readonly platform: Platform,
  ) {
    const { narrowBytes = NARROW_BYTES } = platform;
    this.narrowBytes = narrowBytes;
    this.wideBytes = limitBytes > narrowBytes ? Math.min(2 * limitBytes, MAX_MEMORY_BYTES) : 0;
    const maxPages = Math.ceil(Math.min(2 * limitBytes + COPIED_ARRAY_BYTES, narrowBytes) / PAGE_BYTES);
    this.type = { wide: false, minPages: 0, maxPages };
    budget.checkAddresses(maxPages * PAGE_BYTES);
    this.memory = budget.allocate(0, () => memoryOf(this.type));
  }

  /** The end of its addresses. */
  get maxBytes(): number {
    return Math.max(this.wideBytes, this.type.maxPages * PAGE_BYTES);
  }

  /** How much it could hold in all. */
  get roomBytes(): number {
    return Math.min(this.maxBytes, this.limitBytes, this.reservedBytes + this.budget.availableBytes);
  }

  /** Makes the addresses below `endBytes` usable, of which `usedBytes` may be touched. `memory` and `type` may change. */
  *grow(endBytes: number, usedBytes: number = endBytes): Work {
    if (this.wideBytes > 0 && endBytes > Math.min(WIDENING_SHARE * this.limitBytes, this.narrowBytes / 2)) yield* this.widen();
    if (endBytes > this.maxBytes) throw new LimitReached(LIMITS.memory);
    this.budget.allocate(Math.max(0, usedBytes - this.reservedBytes), () => growTo(this.memory, endBytes));
    this.reservedBytes = Math.max(usedBytes, this.reservedBytes);
  }

  /** Node 20 cannot grow a 64-bit memory, so it has its whole size at once. If the system refuses that, a smaller one is tried. */
  private newWideMemory(bytes: number): [MemoryType, WebAssembly.Memory] | undefined {
    if (bytes <= this.narrowBytes) return undefined;
    const pages = Math.floor(bytes / PAGE_BYTES);
    const type = { wide: true, minPages: pages, maxPages: pages };
    if (!WebAssembly.validate(memoryModule(type))) this.platform.enableWideMemory?.();
    if (!WebAssembly.validate(memoryModule(type))) return undefined;
    try {
      return [type, memoryOf(type)];
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return this.newWideMemory(0.75 * bytes);
    }
  }

  private *widen(): Work {
    const old = new Int32Array(this.memory.buffer);
    const wide = old.byteLength < this.budget.availableBytes ? this.newWideMemory(this.wideBytes) : undefined;
    this.wideBytes = 0;
    if (!wide) return;
    // Workers keep the old memory alive, so its reservation stays in the budget.
    this.budget.reserve(old.byteLength);
    this.reservedBytes = old.byteLength;
    const words = new Int32Array(wide[1].buffer);
    yield* inSlices(old.length, COPIED_WORDS, (from, to) => words.set(old.subarray(from, to), from));
    [this.type, this.memory] = wide;
  }
}

/** A typed array that threads share, whose new cells are zero. They must be sent its new buffer after it has grown. */
export class SharedArray<Values extends Int32Array | Uint8Array> {
  private arena?: Arena;
  /** How much of the arena an earlier search has written to. */
  private staleBytes = 0;

  constructor(
    public values: Values,
    private readonly newArena: () => Arena,
  ) {}

  *grow(length: number): Work {
    const { values } = this;
    if (length <= values.length) return;
    const bytes = length * values.BYTES_PER_ELEMENT;
    const isInPlace = this.arena !== undefined;
    if (bytes > COPIED_ARRAY_BYTES && !this.arena) {
      this.arena = this.newArena();
      this.staleBytes = this.arena.reservedBytes;
    }
    if (this.arena) yield* this.arena.grow(bytes);
    const buffer = this.arena?.memory.buffer ?? new SharedArrayBuffer(bytes);
    this.values = new (values.constructor as new (buffer: ArrayBufferLike, offset: number, length: number) => Values)(
      buffer,
      0,
      length,
    );
    this.values.fill(0, values.length, this.staleBytes / values.BYTES_PER_ELEMENT);
    if (!isInPlace) this.values.set(values);
  }
}
