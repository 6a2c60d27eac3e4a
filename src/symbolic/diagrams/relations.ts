// A relation is a set of rules, and a rule is a row, so relations are diagrams too and their union is that of sets.
// A rule names each level that it touches, from the top. A level that it reads is `readKey(level), from, to`, and one that it only
// writes is `writeKey(level), to`. `END` closes it. It leaves every other level as it is, so rules of any support can be mixed.
import { NOT_CACHED } from "./cache.js";
import type { Forest, Node } from "./forest.js";
import { EMPTY, UNIT } from "./forest.js";
import type { Sets } from "./sets.js";
import { Operation } from "./sets.js";

export const END = 2 ** 30;
/** Making a node of so many words again costs no more than looking it up. */
const FEW_WORDS = 8;

export function readKey(level: number): number {
  return 2 * level;
}

export function writeKey(level: number): number {
  return 2 * level + 1;
}

export function levelOfKey(key: number): number {
  return key >> 1;
}

export class Relations {
  private readonly forest: Forest;

  constructor(private readonly sets: Sets) {
    this.forest = sets.forest;
  }

  /** The rules that touch nothing down to this level. None may touch a level above it. */
  below(relation: Node, level: number): Node {
    const { forest } = this;
    const { nodes } = forest;
    const end = forest.endOf(relation);
    let at = relation + 1;
    while (at < end && levelOfKey(nodes[at]) <= level) at += 2;
    if (at === relation + 1) return relation;
    if (at === end) return EMPTY;
    const cached = end - at > FEW_WORDS ? this.sets.cache.get(relation, EMPTY, Operation.below) : NOT_CACHED;
    if (cached !== NOT_CACHED) return cached;
    const [start, isLong] = [forest.top, end - at > FEW_WORDS];
    for (; at < end; at += 2) forest.push(nodes[at], nodes[at + 1]);
    return isLong ? this.sets.cache.set(relation, EMPTY, Operation.below, forest.make(start)) : forest.make(start);
  }

  /** The rules by the first level that they touch. Those that touch none are left out. */
  byTopLevel(relation: Node, levels: number): Int32Array {
    const parts = new Int32Array(levels);
    for (const [key, child] of this.forest.edgesOf(relation)) {
      if (key !== END) parts[levelOfKey(key)] = this.sets.union(parts[levelOfKey(key)], this.forest.single(key, child));
    }
    return parts;
  }

  /** The rows of a set, which starts at this level, that no rule applies to. */
  without(set: Node, relation: Node, level = 0): Node {
    const { forest } = this;
    if (set === EMPTY || relation === EMPTY) return set;
    if (forest.nodes[forest.endOf(relation) - 2] === END) return EMPTY;
    const cached = this.sets.cache.get(set, relation, Operation.without);
    if (cached !== NOT_CACHED) return cached;
    forest.step(set);
    const reads = forest.childOf(relation, readKey(level));
    const writes = forest.childOf(relation, writeKey(level));
    const rest = this.below(relation, level);
    const start = forest.top;
    for (let at = set + 1, end = forest.endOf(set); at < end; at += 2) {
      const value = forest.nodes[at];
      const unread = this.withoutAny(forest.nodes[at + 1], forest.childOf(reads, value), level + 1);
      forest.push(value, this.without(this.withoutAny(unread, writes, level + 1), rest, level + 1));
    }
    return this.sets.cache.set(set, relation, Operation.without, forest.make(start));
  }

  private withoutAny(set: Node, targets: Node, level: number): Node {
    const { forest } = this;
    let left = set;
    for (let at = targets + 2, end = forest.endOf(targets); at < end; at += 2) left = this.without(left, forest.nodes[at], level);
    return left;
  }

  /**
   * The rows of a set that some rule of `pattern` applies to, cut down to the levels that the rules touch.
   * All rules must touch the same levels. What they write makes no difference.
   */
  projection(set: Node, pattern: Node, level: number): Node {
    const { forest, sets } = this;
    if (set === EMPTY || pattern === EMPTY) return EMPTY;
    const firstKey = forest.nodes[pattern + 1];
    if (firstKey === END) return UNIT;
    const cached = sets.cache.get(set, pattern, Operation.projection);
    if (cached !== NOT_CACHED) return cached;
    forest.step(set);
    const end = forest.endOf(set);
    let result = EMPTY;
    if (levelOfKey(firstKey) > level) {
      for (let at = set + 2; at < end; at += 2)
        result = sets.union(result, this.projection(forest.nodes[at], pattern, level + 1));
    } else {
      const reads = forest.childOf(pattern, readKey(level));
      const writes = forest.childOf(pattern, writeKey(level));
      const start = forest.top;
      for (let at = set + 1; at < end; at += 2) {
        const value = forest.nodes[at];
        const child = forest.nodes[at + 1];
        const read = this.projectionOfAny(child, forest.childOf(reads, value), level + 1);
        forest.push(value, sets.union(read, this.projectionOfAny(child, writes, level + 1)));
      }
      result = forest.make(start);
    }
    return sets.cache.set(set, pattern, Operation.projection, result);
  }

  private projectionOfAny(set: Node, targets: Node, level: number): Node {
    const { forest } = this;
    let result = EMPTY;
    for (let at = targets + 2, end = forest.endOf(targets); at < end; at += 2)
      result = this.sets.union(result, this.projection(set, forest.nodes[at], level));
    return result;
  }

  /** The same pattern with one more level, at which any value will do. */
  touching(pattern: Node, level: number, known = new Map<Node, Node>()): Node {
    const { forest } = this;
    const cached = known.get(pattern);
    if (cached !== undefined) return cached;
    forest.step(pattern);
    const deeper = (node: Node, depth: number): Node =>
      depth === 0
        ? this.touching(node, level, known)
        : forest.fromEdges(forest.edgesOf(node).map(([value, child]) => [value, deeper(child, depth - 1)]));
    const result =
      levelOfKey(forest.nodes[pattern + 1]) > level
        ? forest.single(writeKey(level), forest.single(0, pattern))
        : forest.fromEdges(
            forest.edgesOf(pattern).map(([key, child]) => [key, deeper(child, key === readKey(levelOfKey(key)) ? 2 : 1)]),
          );
    known.set(pattern, result);
    return result;
  }

  /** The rules that lead back. A level that is written unread goes back to each value of its domain. */
  inverse(relation: Node, domains: readonly (readonly number[])[], known = new Map<Node, Node>()): Node {
    const { forest, sets } = this;
    const cached = known.get(relation);
    if (cached !== undefined) return cached;
    forest.step(relation);
    const parts = forest.edgesOf(relation).map(([key, child]) => {
      if (key === END) return forest.single(END, UNIT);
      const level = levelOfKey(key);
      const sources = key === readKey(level) ? forest.edgesOf(child) : domains[level].map((value) => [value, child] as const);
      const byTarget = new Map<number, (readonly [from: number, rest: Node])[]>();
      for (const [from, targets] of sources) {
        for (const [to, rest] of forest.edgesOf(targets)) {
          if (!byTarget.has(to)) byTarget.set(to, []);
          byTarget.get(to)?.push([from, this.inverse(rest, domains, known)]);
        }
      }
      const reversed = [...byTarget].map(([to, edges]) => [to, forest.fromEdges(edges)] as const);
      return forest.single(readKey(level), forest.fromEdges(reversed.sort(([first], [second]) => first - second)));
    });
    const result = parts.reduce((all, part) => sets.union(all, part), EMPTY);
    known.set(relation, result);
    return result;
  }
}
