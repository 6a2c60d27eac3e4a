// The results of recent operations, by their operands. It also counts the work: one unit for each result that it did not have.
import type { Node } from "../diagrams/forest.js";
import type { NodeTable } from "./table.js";
import { FALSE, hash, NODE_BITS, TRUE } from "./table.js";

export const MISSING = -1;

/** A key is three nodes, of which the last has one of these above its bits. An operation on fewer nodes has a terminal there, as no cube is. */
export const OPERATION = {
  andExists: 0,
  and: FALSE,
  xor: TRUE,
  restrict: (1 << NODE_BITS) | FALSE,
  shift: (1 << NODE_BITS) | TRUE,
  forwardImage: 2 << NODE_BITS,
  backwardImage: 3 << NODE_BITS,
  forwardClosure: 4 << NODE_BITS,
  backwardClosure: 5 << NODE_BITS,
  forwardTrim: 6 << NODE_BITS,
  backwardTrim: 7 << NODE_BITS,
} as const;

const NODE_MASK = 2 ** NODE_BITS - 1;
const MOST_ENTRIES = 2 ** 22;
const WORK_PER_CHECK = 2 ** 12;

class WorkSpent extends Error {}

export class Cache {
  /** The work at which the budget is checked next, and how much is left until then. */
  private checkedAt = WORK_PER_CHECK;
  private workLeft = WORK_PER_CHECK;
  private mostWork = Number.POSITIVE_INFINITY;
  /** Entries of four cells: a key and its result. */
  private entries: Int32Array;

  constructor(private readonly table: NodeTable) {
    this.entries = table.allocate(4 * table.capacity);
  }

  get work(): number {
    return this.checkedAt - this.workLeft;
  }

  /** Gives up on an operation that takes more than this work. */
  within<Result>(allowance: number, operation: () => Result): Result | undefined {
    const outer = this.mostWork;
    this.mostWork = Math.min(outer, this.work + allowance);
    this.scheduleCheck();
    try {
      return operation();
    } catch (error) {
      if (error instanceof WorkSpent && this.work <= outer) return undefined;
      throw error;
    } finally {
      this.mostWork = outer;
    }
  }

  forget(): void {
    this.entries.fill(0);
  }

  /** Drops the entries that name a node which has been freed. `live` has a bit for each node that has not. */
  sweep(live: Int32Array): void {
    const { entries } = this;
    for (let at = 0; at < entries.length; at += 4) {
      const first = entries[at] >> 1;
      const second = entries[at + 1] >> 1;
      const third = (entries[at + 2] & NODE_MASK) >> 1;
      const result = entries[at + 3] >> 1;
      const isLive =
        (live[first >> 5] >> first) &
        (live[second >> 5] >> second) &
        (live[third >> 5] >> third) &
        (live[result >> 5] >> result) &
        1;
      // No key starts with two zeros.
      entries[at] &= -isLive;
      entries[at + 1] &= -isLive;
    }
  }

  recall(first: Node, second: Node, third: number): Node {
    const { entries } = this;
    const at = (hash(first, second, third) << 2) & (entries.length - 1);
    return entries[at] === first && entries[at + 1] === second && entries[at + 2] === third ? entries[at + 3] : MISSING;
  }

  remember(first: Node, second: Node, third: number, result: Node): Node {
    if (--this.workLeft === 0) this.check();
    const { entries } = this;
    const at = (hash(first, second, third) << 2) & (entries.length - 1);
    entries[at] = first;
    entries[at + 1] = second;
    entries[at + 2] = third;
    entries[at + 3] = result;
    return result;
  }

  private scheduleCheck(): void {
    const { work } = this;
    // An earlier check stays, or many short operations could put it off for ever.
    this.workLeft = Math.max(1, Math.min(this.workLeft || WORK_PER_CHECK, Math.floor(this.mostWork - work) + 1)) | 0;
    this.checkedAt = work + this.workLeft;
  }

  private check(): void {
    const { table, entries } = this;
    this.scheduleCheck();
    table.budget.check();
    if (this.work > this.mostWork) throw new WorkSpent();
    // Much work on few nodes also calls for a larger cache.
    const wanted = Math.min(MOST_ENTRIES, Math.max(table.capacity, Math.min(this.work / 4, 2 ** 18)));
    if (2 * entries.length > 4 * wanted || 16 * entries.byteLength > table.budget.availableBytes) return;
    this.entries = table.allocate(2 * entries.length);
    this.entries.set(entries);
    this.entries.set(entries, entries.length);
    table.giveBack(entries);
  }
}
