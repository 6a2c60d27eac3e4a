import type { Budget } from "./budget.js";

const CHUNK_ITEMS = 2 ** 16;
const ITEM_BYTES = 8;

/** Gathers millions of items within a budget. An array that grew by itself would take several times their size on the way. */
export class LongList<Item> {
  length = 0;
  private readonly full: Item[][] = [];
  private last: Item[] = [];

  constructor(private readonly budget: Budget) {}

  push(item: Item): void {
    this.length++;
    if (this.last.push(item) < CHUNK_ITEMS) return;
    this.budget.reserve(ITEM_BYTES * CHUNK_ITEMS);
    // The copy has no spare room.
    this.full.push(this.last.slice());
    this.last = [];
  }

  /** Call it once. The array takes the list's place in the budget. */
  toArray(): Item[] {
    const bytes = ITEM_BYTES * CHUNK_ITEMS * this.full.length;
    const items = this.budget.allocate(bytes, () => ([] as Item[]).concat(...this.full.splice(0), this.last));
    this.budget.release(bytes);
    return items;
  }
}
