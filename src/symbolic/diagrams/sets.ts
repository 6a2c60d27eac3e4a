// Operations on sets of rows. The rows of two operands have one length, or at least none is the start of another.
import { NOT_CACHED, OperationCache } from "./cache.js";
import type { Forest, Node } from "./forest.js";
import { EMPTY, Flag, UNIT } from "./forest.js";

/** The tags of the operations that share a cache. */
export const Operation = { union: -1, intersection: -2, difference: -3, without: -4, projection: -5, below: -6 } as const;

export type Row = ArrayLike<number>;

function compareRows(first: Row, second: Row): number {
  for (let at = 0; at < first.length; at++) if (first[at] !== second[at]) return first[at] - second[at];
  return 0;
}

export class Sets {
  readonly cache: OperationCache;

  constructor(readonly forest: Forest) {
    this.cache = new OperationCache(forest);
  }

  union(one: Node, other: Node): Node {
    if (one === other || other === EMPTY) return one;
    if (one === EMPTY) return other;
    const first = one < other ? one : other;
    const second = one < other ? other : one;
    const cached = this.cache.get(first, second, Operation.union);
    return cached === NOT_CACHED ? this.cache.set(first, second, Operation.union, this.merge(first, second)) : cached;
  }

  private merge(first: Node, second: Node): Node {
    const { forest } = this;
    forest.step(forest.nodes[first] > forest.nodes[second] ? first : second);
    const start = forest.top;
    const leftEnd = forest.endOf(first);
    const rightEnd = forest.endOf(second);
    let left = first + 1;
    let right = second + 1;
    let isFirst = true;
    let isSecond = true;
    while (left < leftEnd || right < rightEnd) {
      const { nodes } = forest;
      const fromLeft = left < leftEnd && (right === rightEnd || nodes[left] <= nodes[right]);
      const fromRight = right < rightEnd && (left === leftEnd || nodes[right] <= nodes[left]);
      const leftChild = fromLeft ? nodes[left + 1] : EMPTY;
      const rightChild = fromRight ? nodes[right + 1] : EMPTY;
      const child = this.union(leftChild, rightChild);
      forest.push(nodes[fromLeft ? left : right], child);
      if (child !== leftChild) isFirst = false;
      if (child !== rightChild) isSecond = false;
      if (fromLeft) left += 2;
      if (fromRight) right += 2;
    }
    if (isFirst || isSecond) {
      forest.top = start;
      return isFirst ? first : second;
    }
    const result = forest.make(start);
    forest.nodes[result] |= forest.nodes[first] & forest.nodes[second] & Flag.saturated;
    return result;
  }

  intersection(one: Node, other: Node): Node {
    if (one === other) return one;
    if (one === EMPTY || other === EMPTY) return EMPTY;
    return this.filter(Math.min(one, other), Math.max(one, other), Operation.intersection);
  }

  difference(set: Node, removed: Node): Node {
    if (set === removed || set === EMPTY) return EMPTY;
    return removed === EMPTY ? set : this.filter(set, removed, Operation.difference);
  }

  private filter(set: Node, other: Node, operation: number): Node {
    const cached = this.cache.get(set, other, operation);
    if (cached !== NOT_CACHED) return cached;
    const { forest } = this;
    forest.step(set);
    const start = forest.top;
    const otherEnd = forest.endOf(other);
    for (let at = set + 1, end = forest.endOf(set), match = other + 1; at < end; at += 2) {
      const { nodes } = forest;
      while (match < otherEnd && nodes[match] < nodes[at]) match += 2;
      const own = nodes[at + 1];
      const theirs = match < otherEnd && nodes[match] === nodes[at] ? nodes[match + 1] : EMPTY;
      forest.push(nodes[at], operation === Operation.difference ? this.difference(own, theirs) : this.intersection(own, theirs));
    }
    return this.cache.set(set, other, operation, forest.make(start));
  }

  /** It sorts the list. */
  fromRows(rows: Row[]): Node {
    const { forest } = this;
    const build = (from: number, to: number, depth: number): Node => {
      if (depth === rows[from].length) return UNIT;
      forest.step();
      const start = forest.top;
      for (let first = from, next = from; first < to; first = next) {
        while (next < to && rows[next][depth] === rows[first][depth]) next++;
        forest.push(rows[first][depth], build(first, next, depth + 1));
      }
      return forest.make(start);
    };
    return rows.length === 0 ? EMPTY : build(0, rows.sort(compareRows).length, 0);
  }

  /** The first rows in order, up to `most`. */
  rowsOf(set: Node, most: number): number[][] {
    const { forest } = this;
    const rows: number[][] = [];
    const row: number[] = [];
    const visit = (node: Node): void => {
      if (node === UNIT) rows.push(row.slice());
      for (let at = node + 1, end = forest.endOf(node); at < end && rows.length < most; at += 2) {
        row.push(forest.nodes[at]);
        visit(forest.nodes[at + 1]);
        row.pop();
      }
    };
    visit(set);
    return rows;
  }

  has(set: Node, row: readonly number[]): boolean {
    return row.reduce((node, value) => this.forest.childOf(node, value), set) === UNIT;
  }

  /** Works out a value for each node from those of its children. */
  private fold<T>(set: Node, none: T, one: T, add: (sum: T, more: T) => T): T {
    const { forest } = this;
    const known = new Map<Node, T>([[UNIT, one]]);
    const visit = (node: Node): T => {
      let sum = known.get(node);
      if (sum !== undefined) return sum;
      forest.step(node);
      sum = none;
      for (let at = node + 2, end = forest.endOf(node); at < end; at += 2) sum = add(sum, visit(forest.nodes[at]));
      known.set(node, sum);
      return sum;
    };
    return visit(set);
  }

  /** The number of rows, which is rounded above 2^53. */
  size(set: Node): number {
    return this.fold(set, 0, 1, (sum, more) => sum + more);
  }

  exactSize(set: Node): bigint {
    const size = this.size(set);
    return Number.isSafeInteger(size) ? BigInt(size) : this.fold(set, 0n, 1n, (sum, more) => sum + more);
  }

  /** The values that occur at each level, in order. */
  domainsOf(set: Node): number[][] {
    const { forest } = this;
    const domains: number[][] = [];
    for (let level = new Set([set]); level.size > 0 && !level.has(UNIT); ) {
      const [values, below] = [new Set<number>(), new Set<Node>()];
      for (const node of level) {
        forest.step(node);
        for (let at = node + 1, end = forest.endOf(node); at < end; at += 2) {
          values.add(forest.nodes[at]);
          below.add(forest.nodes[at + 1]);
        }
      }
      domains.push([...values].sort((first, second) => first - second));
      level = below;
    }
    return domains;
  }
}
