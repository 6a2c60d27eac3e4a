// Pages in memory that threads share. A slot is first touched when it is first used, and freed slots are used before new ones.
import { LIMITS, LimitReached } from "../../budget/budget.js";
import { countWhile, type Page, type PageStorage } from "./page.js";

/** V8 copies shared memory a byte at a time unless both places are aligned. */
const ALIGNMENT = 8;

/** Memory that a pool may have. */
export interface Slab {
  readonly buffer: ArrayBufferLike;
  readonly offset: number;
  readonly bytes: number;
}

/** Plain data, from which another thread makes the same pool. */
export interface SharedPool {
  readonly pageBytes: number;
  /** Each with the number of its first slot. */
  readonly slabs: (Slab & { readonly firstSlot: number })[];
  /** How many slots are free, and then those, as a stack. Any thread takes from it, and only the main one gives back, between steps. */
  readonly free: Int32Array;
}

export class PagePool implements PageStorage {
  private slots = 0;

  constructor(readonly shared: SharedPool) {}

  /** Its slabs may come to `mostBytes`. */
  static empty(pageBytes: number, mostBytes: number): PagePool {
    const free = new Int32Array(new SharedArrayBuffer(4 * (1 + Math.ceil(mostBytes / pageBytes))));
    return new PagePool({ pageBytes, slabs: [], free });
  }

  get freeBytes(): number {
    return Math.max(0, this.shared.free[0]) * this.shared.pageBytes;
  }

  get usedBytes(): number {
    return this.slots * this.shared.pageBytes - this.freeBytes;
  }

  add(slab: Slab): void {
    const { slabs, pageBytes, free } = this.shared;
    const offset = ALIGNMENT * Math.ceil(slab.offset / ALIGNMENT);
    const count = Math.min(Math.floor((slab.offset + slab.bytes - offset) / pageBytes), free.length - 1 - this.slots);
    if (count <= 0) return;
    slabs.push({ ...slab, offset, firstSlot: this.slots });
    free.copyWithin(1 + count, 1, 1 + free[0]);
    for (let index = 0; index < count; index++) free[count - index] = this.slots++;
    free[0] += count;
  }

  private viewOf(slot: number, bytes: number): Uint8Array {
    const { slabs, pageBytes } = this.shared;
    const { buffer, offset, firstSlot } = slabs[countWhile(slabs.length, (index) => slabs[index].firstSlot <= slot) - 1];
    return new Uint8Array(buffer, offset + (slot - firstSlot) * pageBytes, bytes);
  }

  put(bytes: Uint8Array): number {
    const { free } = this.shared;
    const top = Atomics.sub(free, 0, 1);
    if (top <= 0) {
      Atomics.add(free, 0, 1);
      throw new LimitReached(LIMITS.memory);
    }
    this.viewOf(free[top], bytes.length).set(bytes);
    return free[top];
  }

  get({ place, bytes }: Page, into: Uint8Array): void {
    into.set(this.viewOf(place as number, bytes));
  }

  /** Gives a function that frees all slots taken since. None may be added or released in between. */
  mark(): () => void {
    const { free } = this.shared;
    const [count] = free;
    return () => {
      free[0] = count;
    };
  }

  /** It ignores a page that is in a file. */
  release({ place }: Page): void {
    const { free } = this.shared;
    if (typeof place === "number") free[++free[0]] = place;
  }
}
