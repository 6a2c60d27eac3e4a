// Reorders the levels by sifting (Rudell 1993). The two levels of a bit move together, and every node keeps its number and meaning.
import type { Work } from "../../budget/work.js";
import type { Node } from "../diagrams/forest.js";
import type { NodeTable } from "./table.js";
import { cellOf, HIGH, hash, LOW } from "./table.js";

/** A bit goes no further in one direction once the diagrams have grown by this factor. */
const MOST_GROWTH = 1.1;
const WORK_PER_YIELD = 2 ** 13;

/** While it works, a node's first cell has its variable, which is the level that it had at the start. */
export class Sifting {
  /** In nodes looked at. */
  work = 0;
  /** For each place from the top, the place that its bit had at the start. */
  readonly order: number[];
  private yieldedAt = 0;
  private references: Int32Array;
  /** A hash table of one variable's cells, which stays in the processor's cache. The node table's chains are stale until the end. */
  private slots = new Int32Array(0);
  private mask = 0;
  /** By variable: its nodes' cells. */
  private readonly nodesOf: number[][];

  /** The table must have no garbage. */
  constructor(
    private readonly table: NodeTable,
    roots: readonly Node[],
    bits: number,
  ) {
    const { cells } = table;
    this.order = Array.from({ length: bits }, (_, place) => place);
    this.nodesOf = Array.from({ length: 2 * bits }, () => []);
    this.references = table.allocate(table.capacity);
    for (const root of roots) this.references[root >> 1]++;
    for (let cell = 4; cell < table.end; cell += 4) {
      if (!table.isUsed(cell)) continue;
      this.nodesOf[cells[cell]].push(cell);
      this.references[cells[cell + LOW] >> 1]++;
      this.references[cells[cell + HIGH] >> 1]++;
    }
  }

  /** Sifts the bits with most nodes first, for as long as `mayGoOn` says. It skips those in `done`, and adds to them. */
  *run(done: Set<number>, mayGoOn: () => boolean): Work {
    const { order, nodesOf } = this;
    const sizeOf = (bit: number): number => nodesOf[2 * bit].length + nodesOf[2 * bit + 1].length;
    for (const bit of order.toSorted((first, second) => sizeOf(second) - sizeOf(first))) {
      if (done.has(bit)) continue;
      if (!mayGoOn()) break;
      if (sizeOf(bit) > 0) {
        for (const place of this.swapsFor(order.indexOf(bit), mayGoOn)) {
          this.swapBits(place);
          if (this.work < this.yieldedAt + WORK_PER_YIELD) continue;
          this.yieldedAt = this.work;
          yield;
        }
      }
      done.add(bit);
    }
  }

  /** Makes the table usable again, in the order that has been reached. It must be called even if the run is dropped. */
  finish(): void {
    const { table, order } = this;
    const levels = new Array<number>(2 * order.length).fill(0);
    for (const [place, bit] of order.entries()) for (const side of [0, 1]) levels[2 * bit + side] = 2 * place + side;
    table.relevel(levels);
    table.giveBack(this.references);
    table.giveBack(this.slots);
  }

  /** The upper place of each swap that takes a bit up and down, and then to its best place. The caller makes each swap at once. */
  private *swapsFor(start: number, mayGoOn: () => boolean): Generator<number> {
    const { table, order } = this;
    let [place, best, least] = [start, start, table.count];
    const move = (direction: number): number => {
      place += direction;
      return Math.min(place, place - direction);
    };
    for (const direction of 2 * start < order.length ? [-1, 1] : [1, -1]) {
      while (place !== start && mayGoOn()) yield move(direction);
      while (order[place + direction] !== undefined && mayGoOn()) {
        yield move(direction);
        if (table.count < least) [best, least] = [place, table.count];
        else if (table.count > MOST_GROWTH * least) break;
      }
    }
    while (place !== best) yield move(Math.sign(best - place));
  }

  private swapBits(place: number): void {
    const { order } = this;
    const [upper, lower] = [order[place], order[place + 1]];
    this.swap(2 * upper + 1, 2 * lower);
    this.swap(2 * upper, 2 * lower);
    this.swap(2 * upper + 1, 2 * lower + 1);
    this.swap(2 * upper, 2 * lower + 1);
    [order[place], order[place + 1]] = [lower, upper];
  }

  /** Makes room for so many nodes of one variable, and enters those that it has. */
  private index(nodes: readonly number[], most: number): void {
    const { table } = this;
    const size = 4 << (31 - Math.clz32(most));
    if (size > this.slots.length) {
      const larger = table.allocate(size);
      table.giveBack(this.slots);
      this.slots = larger;
    } else this.slots.fill(0, 0, size);
    const { slots } = this;
    const { cells } = table;
    const mask = size - 1;
    this.mask = mask;
    for (let index = 0; index < nodes.length; index++) {
      const cell = nodes[index];
      let slot = hash(cells[cell + LOW], cells[cell + HIGH], 0) & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = cell;
    }
  }

  /** Gives a node of the indexed variable with one more reference. */
  private make(variable: number, low: Node, high: Node): Node {
    if (low === high) {
      this.references[low >> 1]++;
      return low;
    }
    const { table, slots, mask } = this;
    const { cells } = table;
    const sign = low & 1;
    const plainLow = low ^ sign;
    const plainHigh = high ^ sign;
    let slot = hash(plainLow, plainHigh, 0) & mask;
    let cell = slots[slot];
    while (cell !== 0 && (cells[cell + LOW] !== plainLow || cells[cell + HIGH] !== plainHigh)) {
      slot = (slot + 1) & mask;
      cell = slots[slot];
    }
    if (cell === 0) {
      cell = slots[slot] = table.add(variable, plainLow, plainHigh);
      if (cell >> 2 >= this.references.length) this.growReferences();
      this.references[low >> 1]++;
      this.references[high >> 1]++;
      this.nodesOf[variable].push(cell);
    }
    this.references[cell >> 2]++;
    return (cell >> 1) | sign;
  }

  private growReferences(): void {
    const { table } = this;
    const references = table.allocate(table.capacity);
    references.set(this.references);
    table.giveBack(this.references);
    this.references = references;
  }

  /** Exchanges two variables that lie next to each other. */
  private swap(upper: number, lower: number): void {
    const { table, nodesOf } = this;
    const uppers = nodesOf[upper];
    this.work++;
    if (uppers.length === 0 || nodesOf[lower].length === 0) return;
    const moving: number[] = [];
    let staying = 0;
    for (let index = 0, { cells } = table; index < uppers.length; index++) {
      const cell = uppers[index];
      if (cells[cellOf(cells[cell + LOW])] === lower || cells[cellOf(cells[cell + HIGH])] === lower) moving.push(cell);
      else uppers[staying++] = cell;
    }
    this.work += uppers.length / 8 + 2 * moving.length;
    if (moving.length === 0) return;
    uppers.length = staying;
    this.index(uppers, staying + 2 * moving.length);
    for (const cell of moving) this.rewrite(cell, upper, lower);
    const { cells } = table;
    const { references } = this;
    // Only nodes of the lower variable can die, since the new nodes refer to their children.
    for (const cell of nodesOf[lower]) {
      if (references[cell >> 2] > 0) moving.push(cell);
      else {
        references[cells[cell + LOW] >> 1]--;
        references[cells[cell + HIGH] >> 1]--;
        table.discard(cell);
      }
    }
    nodesOf[lower] = moving;
  }

  private rewrite(cell: number, upper: number, lower: number): void {
    const { table } = this;
    const low = table.cells[cell + LOW];
    const high = table.cells[cell + HIGH];
    const newLow = this.make(upper, table.branch(low, lower, LOW), table.branch(high, lower, LOW));
    const newHigh = this.make(upper, table.branch(low, lower, HIGH), table.branch(high, lower, HIGH));
    this.references[low >> 1]--;
    this.references[high >> 1]--;
    table.cells[cell] = lower;
    table.cells[cell + LOW] = newLow;
    table.cells[cell + HIGH] = newHigh;
  }
}
