// The nodes of multi-valued decision diagrams. A node is a list of edges, each a value and a child, sorted by value.
// It stands for a set of rows. No level is skipped and no edge leads to the empty set, so equal sets are the same node.
import type { Budget } from "../../budget/budget.js";
import { LIMITS, LimitReached } from "../../budget/budget.js";

/** The index of a node's header in `Forest.nodes`. Its edges follow. */
export type Node = number;

export const EMPTY: Node = 0;
/** The set whose one row has no values. */
export const UNIT: Node = 1;

/** A header is the number of words in the node's edges, above these bits. */
export const Flag = { saturated: 1, live: 2, bits: 2 } as const;

const FIRST_WORDS = 2 ** 14;
const MAX_WORDS = 2 ** 31 - 1;
/** Two to this many words of edges count as one more operation. */
const EDGE_WORK_BITS = 4;
const WORK_PER_CHECK = 2 ** 12;

export function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export class Forest {
  /** It is replaced when it grows, which any call that makes a node may cause. So is `stack`. */
  nodes: Int32Array;
  /** The edges of the nodes that are being built, up to `top`. */
  stack: Int32Array;
  top = 0;
  count = 0;
  /** The operations that were not answered from a cache. */
  work = 0;
  bytes = 0;
  /** What it may still take, if that is less than the budget has. */
  spareBytes = (): number => Number.POSITIVE_INFINITY;
  /** Pairs of a hash and a node, with linear probing. */
  private table: Int32Array;
  private nextCheck = 0;
  private end = UNIT + 1;
  /** By size, the first of a list of dead nodes. */
  private readonly free: number[] = [];

  constructor(readonly budget: Budget) {
    [this.nodes, this.stack, this.table] = Array.from({ length: 3 }, () => this.allocate(FIRST_WORDS));
  }

  get availableBytes(): number {
    return Math.min(this.spareBytes(), this.budget.availableBytes);
  }

  /** Counts one operation on a node, which costs more if that has many edges. Throws if a limit has been passed. */
  step(node: Node = EMPTY): void {
    this.work += 1 + (this.nodes[node] >>> (Flag.bits + EDGE_WORK_BITS));
    if (this.work < this.nextCheck) return;
    this.nextCheck = this.work + WORK_PER_CHECK;
    this.budget.check();
  }

  /** Where the edges of a node end. They start one word after it. */
  endOf(node: Node): number {
    return node + 1 + (this.nodes[node] >>> Flag.bits);
  }

  childOf(node: Node, value: number): Node {
    const { nodes } = this;
    let low = 0;
    let high = nodes[node] >>> (Flag.bits + 1);
    while (low < high) {
      const middle = (low + high) >> 1;
      const found = nodes[node + 1 + 2 * middle];
      if (found === value) return nodes[node + 2 + 2 * middle];
      if (found < value) low = middle + 1;
      else high = middle;
    }
    return EMPTY;
  }

  edgesOf(node: Node): [value: number, child: Node][] {
    const edges: [number, Node][] = [];
    for (let at = node + 1; at < this.endOf(node); at += 2) edges.push([this.nodes[at], this.nodes[at + 1]]);
    return edges;
  }

  /** Adds an edge to the node that is being built. Values must rise. */
  push(value: number, child: Node): void {
    if (child === EMPTY) return;
    if (this.top === this.stack.length) this.stack = this.longer(this.stack, 2 * this.top);
    this.stack[this.top++] = value;
    this.stack[this.top++] = child;
  }

  /** The node whose edges are those on the stack from `start`, which it takes off. */
  make(start: number): Node {
    const { stack, table, nodes } = this;
    const size = this.top - start;
    this.top = start;
    if (size === 0) return EMPTY;
    let hash = size;
    for (let at = start; at < start + size; at += 2) hash = mix(hash + Math.imul(stack[at], 0x85ebca6b), stack[at + 1]);
    const mask = table.length - 2;
    let slot = hash & mask;
    for (; table[slot + 1] !== EMPTY; slot = (slot + 2) & mask) {
      const node = table[slot + 1];
      if (table[slot] !== hash || nodes[node] >>> Flag.bits !== size) continue;
      let word = 0;
      while (word < size && nodes[node + 1 + word] === stack[start + word]) word++;
      if (word === size) return node;
    }
    const node = this.add(start, size);
    table[slot] = hash;
    table[slot + 1] = node;
    if (++this.count > (table.length >> 4) * 5) this.rehash(2 * table.length);
    return node;
  }

  /** Their values must rise. */
  fromEdges(edges: readonly (readonly [value: number, child: Node])[]): Node {
    const start = this.top;
    for (const [value, child] of edges) this.push(value, child);
    return this.make(start);
  }

  single(value: number, child: Node): Node {
    return this.fromEdges([[value, child]]);
  }

  private add(start: number, size: number): Node {
    let node = size < this.free.length ? this.free[size] : EMPTY;
    if (node) this.free[size] = this.nodes[node + 1];
    else {
      node = this.end;
      const needed = node + 1 + size;
      if (needed > this.nodes.length) this.nodes = this.longer(this.nodes, Math.max(needed, Math.min(MAX_WORDS, 2 * node)));
      this.end = needed;
    }
    const { nodes, stack } = this;
    nodes[node] = size << Flag.bits;
    for (let word = 0; word < size; word++) nodes[node + 1 + word] = stack[start + word];
    return node;
  }

  /** Zeroed memory that counts against the limits. */
  allocate(words: number): Int32Array<ArrayBuffer> {
    if (words > MAX_WORDS || 4 * words > this.spareBytes()) throw new LimitReached(LIMITS.memory);
    const array = this.budget.allocate(4 * words, () => new Int32Array(words));
    this.bytes += 4 * words;
    return array;
  }

  discard({ length }: Int32Array): void {
    this.budget.release(4 * length);
    this.bytes -= 4 * length;
  }

  /** Gives all of its memory back to the budget. It must not be used again. */
  release(): void {
    this.budget.release(this.bytes);
    this.bytes = 0;
  }

  longer(array: Int32Array, words: number): Int32Array<ArrayBuffer> {
    const longer = this.allocate(words);
    longer.set(array);
    this.discard(array);
    return longer;
  }

  private rehash(words: number): void {
    const old = this.table;
    this.table = this.allocate(words);
    for (let from = 0; from < old.length; from += 2) if (old[from + 1] !== EMPTY) this.enter(old[from], old[from + 1]);
    this.discard(old);
  }

  private enter(hash: number, node: Node): void {
    const { table } = this;
    let slot = hash & (table.length - 2);
    while (table[slot + 1] !== EMPTY) slot = (slot + 2) & (table.length - 2);
    table[slot] = hash;
    table[slot + 1] = node;
  }

  /** Marks what a node leads to as live. */
  mark(node: Node): void {
    const { nodes } = this;
    if (nodes[node] & Flag.live) return;
    nodes[node] |= Flag.live;
    for (let at = node + 2, end = this.endOf(node); at < end; at += 2) this.mark(nodes[at]);
  }

  /** Frees the nodes that are not marked, and clears the marks. */
  sweep(): void {
    const { table, nodes, free } = this;
    let first = 0;
    while (table[first + 1] !== EMPTY) first += 2;
    // From a gap on, each entry can only move back towards its own place, over entries that are done.
    for (let offset = 0; offset < table.length; offset += 2) {
      const slot = (first + offset) & (table.length - 2);
      const node = table[slot + 1];
      if (node === EMPTY) continue;
      table[slot + 1] = EMPTY;
      if (nodes[node] & Flag.live) {
        nodes[node] ^= Flag.live;
        this.enter(table[slot], node);
        continue;
      }
      const size = nodes[node] >>> Flag.bits;
      while (free.length <= size) free.push(EMPTY);
      nodes[node + 1] = free[size];
      free[size] = node;
      this.count--;
    }
  }
}
