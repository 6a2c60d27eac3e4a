// The nodes of binary decision diagrams with complement edges (Brace, Rudell and Bryant 1990).
// A `Node` is twice a node's index, plus one if it is negated. The low edge of a stored node is never negated.
import type { Budget } from "../../budget/budget.js";
import type { Node } from "../diagrams/forest.js";

export const FALSE: Node = 0;
export const TRUE: Node = 1;

/** A node has four cells: its level, these three. */
export const LOW = 1;
export const HIGH = 2;
export const NEXT = 3;

export const TERMINAL_LEVEL = 2 ** 30 - 1;
const UNUSED = -1;
const FIRST_CAPACITY = 2 ** 12;
/** Cell numbers must stay within 31 bits. */
const MOST_NODES = 2 ** 28;
/** The bits that a `Node` can have. */
export const NODE_BITS = 29;

/** Where a node's cells start. */
export const cellOf = (node: Node): number => (node >> 1) << 2;

export function hash(first: number, second: number, third: number): number {
  const mixed = Math.imul(first, 0x9e3779b1) + Math.imul(second, 0x85ebca6b) + Math.imul(third, 0xc2b2ae35);
  return mixed ^ (mixed >>> 15);
}

export class NodeTable {
  cells = new Int32Array(0);
  /** The nodes in use, garbage included. */
  count = 1;
  /** Cells from here on have never been used. */
  end = 4;
  bytes = 0;
  /** The first cell of each hash chain. */
  private buckets = new Int32Array(0);
  private free = 0;

  constructor(readonly budget: Budget) {
    this.grow();
    this.cells[0] = TERMINAL_LEVEL;
  }

  get capacity(): number {
    return this.buckets.length;
  }

  /** An array that counts towards the budget until it is given back. */
  allocate(length: number): Int32Array<ArrayBuffer> {
    const array = this.budget.allocate(4 * length, () => new Int32Array(length));
    this.bytes += array.byteLength;
    return array;
  }

  giveBack({ byteLength }: { readonly byteLength: number }): void {
    this.budget.release(byteLength);
    this.bytes -= byteLength;
  }

  private grow(): void {
    const capacity = Math.max(FIRST_CAPACITY, 2 * this.capacity);
    const cells = this.allocate(capacity > MOST_NODES ? Number.MAX_SAFE_INTEGER : 4 * capacity);
    cells.set(this.cells);
    this.giveBack(this.cells);
    this.cells = cells;
    const buckets = this.allocate(capacity);
    this.giveBack(this.buckets);
    this.buckets = buckets;
    this.rehash();
  }

  make(level: number, low: Node, high: Node): Node {
    if (low === high) return low;
    const sign = low & 1;
    const plainLow = low ^ sign;
    const plainHigh = high ^ sign;
    const { cells, buckets } = this;
    const bucket = hash(level, plainLow, plainHigh) & (buckets.length - 1);
    for (let cell = buckets[bucket]; cell !== 0; cell = cells[cell + NEXT]) {
      if (cells[cell + LOW] === plainLow && cells[cell + HIGH] === plainHigh && cells[cell] === level) return (cell >> 1) | sign;
    }
    const cell = this.add(level, plainLow, plainHigh);
    if (cells !== this.cells) this.link(cell);
    else {
      cells[cell + NEXT] = buckets[bucket];
      buckets[bucket] = cell;
    }
    return (cell >> 1) | sign;
  }

  /** Gives the cell of a new node, which is in no hash chain. The table may grow. */
  add(level: number, low: Node, high: Node): number {
    let cell = this.free;
    if (cell !== 0) this.free = this.cells[cell + NEXT];
    else {
      if (this.end === this.cells.length) this.grow();
      cell = this.end;
      this.end += 4;
    }
    const { cells } = this;
    cells[cell] = level;
    cells[cell + LOW] = low;
    cells[cell + HIGH] = high;
    this.count++;
    return cell;
  }

  levelOf(node: Node): number {
    return this.cells[cellOf(node)];
  }

  /** The function where the variable of a level is false (`LOW`) or true (`HIGH`). The node is not above that level. */
  branch(node: Node, level: number, side: number): Node {
    const { cells } = this;
    const cell = cellOf(node);
    return cells[cell] === level ? cells[cell + side] ^ (node & 1) : node;
  }

  private link(cell: number): void {
    const { cells, buckets } = this;
    const bucket = hash(cells[cell], cells[cell + LOW], cells[cell + HIGH]) & (buckets.length - 1);
    cells[cell + NEXT] = buckets[bucket];
    buckets[bucket] = cell;
  }

  isUsed(cell: number): boolean {
    return this.cells[cell] !== UNUSED;
  }

  /** The hash chains must be built again before the next `make`. */
  discard(cell: number): void {
    this.cells[cell] = UNUSED;
    this.cells[cell + NEXT] = this.free;
    this.free = cell;
    this.count--;
  }

  rehash(): void {
    this.buckets.fill(0);
    for (let cell = 4; cell < this.end; cell += 4) if (this.isUsed(cell)) this.link(cell);
  }

  /** Moves each node to the level that `levels` has for its own. Each must stay above its children. */
  relevel(levels: readonly number[]): void {
    const { cells } = this;
    for (let cell = 4; cell < this.end; cell += 4) if (this.isUsed(cell)) cells[cell] = levels[cells[cell]];
    this.rehash();
  }

  /** Gives a bit for each node: whether the roots lead to it. The caller gives the array back. */
  mark(roots: readonly Node[]): Int32Array {
    const { cells } = this;
    const live = this.allocate(this.capacity >> 5);
    live[0] = 1;
    const visit = (root: Node): void => {
      for (let index = root >> 1; !((live[index >> 5] >> index) & 1); index = cells[4 * index + HIGH] >> 1) {
        live[index >> 5] |= 1 << index;
        visit(cells[4 * index + LOW]);
      }
    };
    for (const root of roots) visit(root);
    return live;
  }

  /** Frees every node that is not marked. */
  sweep(live: Int32Array): void {
    this.buckets.fill(0);
    this.free = 0;
    this.count = this.end >> 2;
    for (let index = this.count - 1; index > 0; index--) {
      if ((live[index >> 5] >> index) & 1) this.link(4 * index);
      else this.discard(4 * index);
    }
  }
}
