// The states inside one large or looping macro step. It joins the paths that meet, and finds the loops that have no way out,
// with the path-based algorithm for strongly connected components (Gabow 2000).
import type { Budget } from "../../budget/budget.js";
import { copyWords, sameWords } from "../../lts/vectors.js";

/** What `enter` returns for a state that it has met before. A `loop` leads back to a state on the current path. */
export const Met = { elsewhere: -1, loop: -2 } as const;

/** The words of a node, which its state follows. `open` is one more than its index among the open nodes, or 0. */
const Node = { length: 0, hash: 1, open: 2, depth: 3, state: 4 } as const;
/** A component is its first index among the open nodes, above these bits. */
const Flag = { hasExit: 1, hasCycle: 2, bits: 2 } as const;
const FIRST_WORDS = 256;

class Stack {
  length = 0;
  values = new Int32Array(FIRST_WORDS);

  constructor(private readonly budget: Budget) {}

  get top(): number {
    return this.values[this.length - 1];
  }

  set top(value: number) {
    this.values[this.length - 1] = value;
  }

  /** Returns where the new words start. */
  extend(words: number): number {
    if (this.length + words > this.values.length) this.values = this.budget.withRoom(this.values, this.length + words);
    this.length += words;
    return this.length - words;
  }

  push(value: number): void {
    this.extend(1);
    this.top = value;
  }

  pop(): number {
    return this.values[--this.length];
  }
}

export class StepGraph {
  /** Set when it has left a loop that has no way out. The last `Met.loop` was in that loop. */
  foundEndless = false;
  private readonly nodes: Stack;
  private readonly path: Stack;
  private readonly open: Stack;
  private readonly components: Stack;
  /** By hash: a node plus one. */
  private table = new Int32Array(FIRST_WORDS);
  private count = 0;
  private lastSlot = 0;
  /** How many states in a row have been all that came of their parents. */
  private chain = 0;

  constructor(private readonly budget: Budget) {
    [this.nodes, this.path, this.open, this.components] = Array.from({ length: 4 }, () => new Stack(budget));
  }

  /** Follows an edge from the node at `depth` on the path. Returns the depth of the state if it is new, or else one of `Met`. */
  enter(words: Int32Array, from: number, length: number, depth: number, isOnly: boolean): number {
    const { nodes, path, open, components } = this;
    this.backtrackTo(depth);
    this.chain = isOnly ? this.chain + 1 : 0;
    // Of a sequence without a choice it keeps the states at the powers of two, which is enough to notice a loop.
    if ((this.chain & (this.chain - 1)) !== 0) this.forgetLast();
    if (2 * this.count >= this.table.length) this.rehash();
    let hash = length;
    for (let word = from; word < from + length; word++) hash = Math.imul(hash ^ (hash >>> 15) ^ words[word], 0x9e3779b1);
    const { table } = this;
    let slot = this.firstSlot(hash);
    for (; table[slot] !== 0; slot = (slot + 1) & (table.length - 1)) {
      const [node, { values }] = [table[slot] - 1, nodes];
      const isSame = values[node + Node.hash] === hash && values[node + Node.length] === length;
      if (isSame && sameWords(values, node + Node.state, words, from, length)) return this.meet(node);
    }
    const node = nodes.extend(Node.state + length);
    path.push(node);
    components.push(open.length << Flag.bits);
    open.push(node);
    const { values } = nodes;
    values[node + Node.length] = length;
    values[node + Node.hash] = hash;
    values[node + Node.open] = open.length;
    values[node + Node.depth] = path.length;
    copyWords(words, from, values, node + Node.state, length);
    table[slot] = node + 1;
    this.lastSlot = slot;
    this.count++;
    return path.length;
  }

  /** Notes that the step can end straight from the node at this depth. */
  exitFrom(depth: number): void {
    this.backtrackTo(depth);
    this.components.top |= Flag.hasExit;
  }

  backtrackTo(depth: number): void {
    const { nodes, path, open, components } = this;
    while (path.length > depth) {
      const first = nodes.values[path.pop() + Node.open] - 1;
      if (components.top >>> Flag.bits !== first) continue;
      if ((components.pop() & (Flag.hasExit | Flag.hasCycle)) === Flag.hasCycle) this.foundEndless = true;
      while (open.length > first) nodes.values[open.pop() + Node.open] = 0;
      if (components.length > 0) components.top |= Flag.hasExit;
    }
  }

  /** Gives its memory back to the budget. */
  release(): void {
    for (const { values } of [this.nodes, this.path, this.open, this.components]) this.budget.releaseArray(values);
    this.budget.releaseArray(this.table);
  }

  private firstSlot(hash: number): number {
    return hash >>> Math.clz32(this.table.length - 1);
  }

  private meet(node: number): number {
    const { components, path } = this;
    const { values } = this.nodes;
    if (values[node + Node.open] === 0) {
      components.top |= Flag.hasExit;
      return Met.elsewhere;
    }
    let flags: number = Flag.hasCycle;
    while (components.top >>> Flag.bits >= values[node + Node.open]) flags |= components.pop() & Flag.hasExit;
    components.top |= flags;
    const depth = values[node + Node.depth];
    return depth <= path.length && path.values[depth - 1] === node ? Met.loop : Met.elsewhere;
  }

  /** The last node is the end of the path, and has no edge yet. No other node's place in the table depends on it. */
  private forgetLast(): void {
    this.nodes.length = this.path.pop();
    this.open.pop();
    this.components.pop();
    this.table[this.lastSlot] = 0;
    this.count--;
  }

  private rehash(): void {
    const { budget, nodes } = this;
    const table = budget.withRoom(new Int32Array(0), 2 * this.table.length);
    budget.releaseArray(this.table);
    this.table = table;
    for (let node = 0; node < nodes.length; node += Node.state + nodes.values[node + Node.length]) {
      let slot = this.firstSlot(nodes.values[node + Node.hash]);
      while (table[slot] !== 0) slot = (slot + 1) & (table.length - 1);
      table[slot] = node + 1;
    }
  }
}
