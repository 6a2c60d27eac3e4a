// A weighted sum of slots on the nodes of a diagram. Its range below a node tells where a comparison need not look further.
import type { Term } from "../../lts/counters.js";
import type { Forest, Node } from "../diagrams/forest.js";
import { EMPTY } from "../diagrams/forest.js";
import type { CounterSpace } from "./space.js";

interface Range {
  readonly least: number;
  readonly greatest: number;
  /** The node's rows whose sum is at most the key. */
  parts?: Map<number, Node>;
}

const NOTHING_LEFT: Range = { least: 0, greatest: 0 };

/** It must not be used after a pause, since it does not keep its nodes alive. */
export class SumOnDiagram {
  private readonly forest: Forest;
  /** By level, down to the last that has a term. */
  private readonly weights: Float64Array;
  /** The part of the slots that never change. */
  private readonly fixed: number;
  private readonly ranges = new Map<Node, Range>();

  constructor(
    private readonly space: CounterSpace,
    terms: readonly Term[],
  ) {
    const { diagrams, levelOf, system } = space;
    this.forest = diagrams.forest;
    this.weights = new Float64Array(1 + terms.reduce((last, [slot]) => Math.max(last, levelOf[slot]), -1));
    for (const [slot, weight] of terms) if (levelOf[slot] >= 0) this.weights[levelOf[slot]] = weight;
    this.fixed = terms.reduce((sum, [slot, weight]) => (levelOf[slot] < 0 ? sum + weight * system.initial[slot] : sum), 0);
  }

  /** The set must not be empty. */
  rangeIn(states: Node): [least: number, greatest: number] {
    const { least, greatest } = this.rangeBelow(states, 0);
    return [least + this.fixed, greatest + this.fixed];
  }

  /** The set must not be empty. */
  atMost(states: Node, most: number): Node {
    return this.space.diagrams.keep(this.partOf(states, 0, most - this.fixed));
  }

  private rangeBelow(node: Node, level: number): Range {
    const { forest, weights, ranges } = this;
    if (level === weights.length) return NOTHING_LEFT;
    let range = ranges.get(node);
    if (range) return range;
    forest.step(node);
    let least = Number.POSITIVE_INFINITY;
    let greatest = Number.NEGATIVE_INFINITY;
    for (let at = node + 1, end = forest.endOf(node); at < end; at += 2) {
      const below = this.rangeBelow(forest.nodes[at + 1], level + 1);
      least = Math.min(least, below.least + weights[level] * forest.nodes[at]);
      greatest = Math.max(greatest, below.greatest + weights[level] * forest.nodes[at]);
    }
    range = { least, greatest, parts: undefined };
    ranges.set(node, range);
    return range;
  }

  private partOf(node: Node, level: number, most: number): Node {
    const { forest, weights } = this;
    const range = this.rangeBelow(node, level);
    if (range.greatest <= most) return node;
    if (range.least > most) return EMPTY;
    range.parts ??= new Map();
    let part = range.parts.get(most);
    if (part !== undefined) return part;
    forest.step(node);
    const start = forest.top;
    for (let at = node + 1, end = forest.endOf(node); at < end; at += 2) {
      const value = forest.nodes[at];
      forest.push(value, this.partOf(forest.nodes[at + 1], level + 1, most - weights[level] * value));
    }
    part = forest.make(start);
    range.parts.set(most, part);
    return part;
  }
}
