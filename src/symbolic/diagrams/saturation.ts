// Images and their fixed points, by saturation (Ciardo, Lüttgen and Siminiceanu 2001) within a bound (Zhao and Ciardo 2009).
// A node is saturated when the rules that start at its level or below add nothing to it. With no such rules, `fire` is a plain image.
// Unlike theirs it can stop at any time. It then returns the rows found so far, and a later call goes on from those.
import { NOT_CACHED, OperationCache } from "./cache.js";
import type { Forest, Node } from "./forest.js";
import { EMPTY, Flag } from "./forest.js";
import type { Relations } from "./relations.js";
import { END, levelOfKey, readKey, writeKey } from "./relations.js";
import type { Sets } from "./sets.js";

/** In place of a bound. */
export const UNBOUNDED = -1;

/** Sees each node before it counts as saturated, and may add rules at its level or above. Only one per forest may have it. */
export type OnNode = (level: number, node: Node) => void;

export class Saturation {
  readonly cache: OperationCache;
  /** It stops once the forest's work has reached this. */
  workLimit = Number.POSITIVE_INFINITY;
  private readonly forest: Forest;
  /** Beside each edge on the forest's stack, the child that its level's rules were last fired on. */
  private fired: Int32Array;

  /** `rules` has a relation for each level, whose rules touch nothing above it. */
  constructor(
    private readonly sets: Sets,
    private readonly relations: Relations,
    readonly rules: Int32Array,
    private readonly onNode?: OnNode,
  ) {
    this.forest = sets.forest;
    this.cache = new OperationCache(this.forest);
    this.fired = new Int32Array(0);
  }

  get hasStopped(): boolean {
    return this.forest.work >= this.workLimit;
  }

  /** The set with all that the rules lead to from it, by steps that end within the bound. */
  saturate(set: Node, bound: Node, level = 0): Node {
    const { forest } = this;
    if (set === EMPTY || bound === EMPTY || level === this.rules.length || this.hasStopped) return set;
    if (this.onNode && forest.nodes[set] & Flag.saturated) return set;
    const cached = this.cache.get(set, EMPTY, bound);
    if (cached !== NOT_CACHED) return cached;
    forest.step(set);
    const start = forest.top;
    for (let at = set + 1, end = forest.endOf(set); at < end; at += 2) {
      const value = forest.nodes[at];
      forest.push(value, this.saturate(forest.nodes[at + 1], this.boundAt(bound, value), level + 1));
    }
    const result = this.close(level, start, bound);
    return this.hasStopped ? result : this.cache.set(set, EMPTY, bound, result);
  }

  /** The saturated image of a set. The set itself must be saturated if there is no bound. */
  fire(set: Node, relation: Node, bound: Node, level = 0): Node {
    const { forest } = this;
    if (set === EMPTY || relation === EMPTY || bound === EMPTY) return EMPTY;
    const firstKey = forest.nodes[relation + 1];
    if (firstKey === END) return bound === UNBOUNDED ? set : this.saturate(this.sets.intersection(set, bound), bound, level);
    const cached = this.cache.get(set, relation, bound);
    if (cached !== NOT_CACHED) return cached;
    if (this.hasStopped) return EMPTY;
    forest.step(set);
    const start = forest.top;
    const end = forest.endOf(set);
    if (levelOfKey(firstKey) > level) {
      for (let at = set + 1; at < end; at += 2) {
        const value = forest.nodes[at];
        forest.push(value, this.fire(forest.nodes[at + 1], relation, this.boundAt(bound, value), level + 1));
      }
    } else {
      const reads = forest.childOf(relation, readKey(level));
      const writes = forest.childOf(relation, writeKey(level));
      const rest = this.relations.below(relation, level);
      for (let at = set + 1; at < end; at += 2)
        this.fireEdge(level, start, bound, forest.nodes[at], forest.nodes[at + 1], reads, writes, rest);
    }
    const result = this.close(level, start, bound);
    return this.hasStopped ? result : this.cache.set(set, relation, bound, result);
  }

  private boundAt(bound: Node, value: number): Node {
    return bound === UNBOUNDED ? bound : this.forest.childOf(bound, value);
  }

  /** Adds the image of one edge to the node that is being built from `start`. The relation comes in its three parts. */
  private fireEdge(
    level: number,
    start: number,
    bound: Node,
    value: number,
    child: Node,
    reads: Node,
    writes: Node,
    rest: Node,
  ): void {
    this.fireTowards(level, start, bound, child, this.forest.childOf(reads, value));
    if (writes !== EMPTY) this.fireTowards(level, start, bound, child, writes);
    if (rest !== EMPTY) this.unite(start, value, this.fire(child, rest, this.boundAt(bound, value), level + 1));
  }

  private fireTowards(level: number, start: number, bound: Node, child: Node, targets: Node): void {
    const { forest } = this;
    for (let at = targets + 1, end = forest.endOf(targets); at < end; at += 2) {
      const to = forest.nodes[at];
      this.unite(start, to, this.fire(child, forest.nodes[at + 1], this.boundAt(bound, to), level + 1));
    }
  }

  /** Adds rows below one value of the node that is being built. */
  private unite(start: number, value: number, child: Node): void {
    if (child === EMPTY) return;
    const { forest } = this;
    const at = this.placeAfter(start, value);
    if (at > start && forest.stack[at - 2] === value) {
      const united = this.sets.union(forest.stack[at - 1], child);
      forest.stack[at - 1] = united;
      return;
    }
    forest.push(value, child);
    const { stack, top } = forest;
    const fired = this.firedMarks();
    for (let moved = top - 2; moved > at; moved -= 2) {
      stack[moved] = stack[moved - 2];
      stack[moved + 1] = stack[moved - 1];
      fired[moved] = fired[moved - 2];
    }
    stack[at] = value;
    stack[at + 1] = child;
    fired[at] = EMPTY;
  }

  /** Where the edges from `start` whose values are at most this one end. */
  private placeAfter(start: number, value: number): number {
    const { stack, top } = this.forest;
    let low = start;
    let high = top;
    while (low < high) {
      const middle = low + (((high - low) >> 2) << 1);
      if (stack[middle] <= value) low = middle + 2;
      else high = middle;
    }
    return low;
  }

  private firedMarks(): Int32Array {
    const { forest } = this;
    if (this.fired.length < forest.stack.length) this.fired = forest.longer(this.fired, forest.stack.length);
    return this.fired;
  }

  /** Saturates the node that is being built from `start`, whose children are saturated, and takes it off the stack. */
  private close(level: number, start: number, bound: Node): Node {
    const { forest, onNode, rules } = this;
    if (forest.top === start) return EMPTY;
    for (;;) {
      const relation = rules[level];
      if (relation !== EMPTY) this.fireUntilStable(level, start, bound, relation);
      const node = forest.make(start);
      if (!onNode || this.hasStopped || forest.nodes[node] & Flag.saturated) return node;
      onNode(level, node);
      if (this.hasStopped) return node;
      if (rules[level] === relation) {
        forest.nodes[node] |= Flag.saturated;
        return node;
      }
      for (let at = node + 1, end = forest.endOf(node); at < end; at += 2) forest.push(forest.nodes[at], forest.nodes[at + 1]);
    }
  }

  private fireUntilStable(level: number, start: number, bound: Node, relation: Node): void {
    const { forest } = this;
    const reads = forest.childOf(relation, readKey(level));
    const writes = forest.childOf(relation, writeKey(level));
    const rest = this.relations.below(relation, level);
    const fired = this.firedMarks();
    for (let at = start; at < forest.top; at += 2) fired[at] = EMPTY;
    for (let isStable = false; !isStable && !this.hasStopped; ) {
      isStable = true;
      for (let at = start; at < forest.top; at += 2) {
        const child = forest.stack[at + 1];
        if (child === this.fired[at]) continue;
        this.fired[at] = child;
        isStable = false;
        this.fireEdge(level, start, bound, forest.stack[at], child, reads, writes, rest);
      }
      forest.step(reads);
    }
  }

  release(): void {
    this.cache.release();
    this.forest.discard(this.fired);
  }
}
