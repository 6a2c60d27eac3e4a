// Images and closures under a relation that is one diagram (Brand, Bäck and Laarman 2023), within a bound as in Zhao and Ciardo (2009).
// A closure first takes all the steps that leave the top bit as it is, so a step is only ever applied below the first bit that it changes.
import type { Node } from "../diagrams/forest.js";
import type { Direction } from "../moves.js";
import type { Bdd } from "./bdd.js";
import type { Cache } from "./cache.js";
import { MISSING, OPERATION } from "./cache.js";
import type { Operations } from "./operations.js";
import type { NodeTable } from "./table.js";
import { FALSE, HIGH, LOW, TRUE } from "./table.js";

/** It serves until the next pause. A relation has no inputs, and a bit that it does not name changes freely. */
export class Saturation {
  /** Whether it has run out of work, and so has given a set on the way to the fixed point. */
  isCut = false;
  private readonly table: NodeTable;
  private readonly operations: Operations;
  private readonly cache: Cache;
  private readonly isForward: boolean;
  private readonly imageKey: number;
  private readonly closureKey: number;
  private readonly trimKey: number;
  private readonly mostWork: number;

  constructor({ table, operations }: Bdd, direction: Direction, allowance = Number.POSITIVE_INFINITY) {
    this.table = table;
    this.operations = operations;
    this.cache = operations.cache;
    this.isForward = direction === "forward";
    this.imageKey = this.isForward ? OPERATION.forwardImage : OPERATION.backwardImage;
    this.closureKey = this.isForward ? OPERATION.forwardClosure : OPERATION.backwardClosure;
    this.trimKey = this.isForward ? OPERATION.forwardTrim : OPERATION.backwardTrim;
    this.mostWork = this.cache.work + allowance;
  }

  /** The level of the present value of the top bit. */
  private topOf(set: Node, relation: Node, bound: Node): number {
    const { table } = this;
    return Math.min(table.levelOf(set), table.levelOf(relation), table.levelOf(bound)) & ~1;
  }

  /** The steps that take the bit of a level from one side to another, in the direction of the search. */
  private stepsOf(relation: Node, level: number, from: number, to: number): Node {
    const { table, isForward } = this;
    return table.branch(table.branch(relation, level, isForward ? from : to), level + 1, isForward ? to : from);
  }

  image(set: Node, relation: Node, bound: Node): Node {
    if (set === FALSE || relation === FALSE || bound === FALSE) return FALSE;
    if (relation === TRUE) return bound;
    const { table, cache } = this;
    const known = cache.recall(set, relation, bound | this.imageKey);
    if (known !== MISSING) return known;
    const level = this.topOf(set, relation, bound);
    const setLow = table.branch(set, level, LOW);
    const setHigh = table.branch(set, level, HIGH);
    const low = this.imageOn(LOW, level, setLow, setHigh, relation, table.branch(bound, level, LOW));
    const high = this.imageOn(HIGH, level, setLow, setHigh, relation, table.branch(bound, level, HIGH));
    return cache.remember(set, relation, bound | this.imageKey, table.make(level, low, high));
  }

  private imageOn(side: number, level: number, setLow: Node, setHigh: Node, relation: Node, bound: Node): Node {
    if (bound === FALSE) return FALSE;
    const fromLow = this.image(setLow, this.stepsOf(relation, level, LOW, side), bound);
    return fromLow === bound
      ? bound
      : this.operations.or(fromLow, this.image(setHigh, this.stepsOf(relation, level, HIGH, side), bound));
  }

  /** The set, with all that steps into the bound lead to. */
  closure(set: Node, relation: Node, bound: Node): Node {
    if (set <= TRUE || relation === FALSE || bound === FALSE || set === bound) return set;
    const { table, cache, operations } = this;
    if (relation === TRUE) return operations.or(set, bound);
    const key = bound | this.closureKey;
    const known = cache.recall(set, relation, key);
    if (known !== MISSING) return known;
    const level = this.topOf(set, relation, bound);
    const boundLow = table.branch(bound, level, LOW);
    const boundHigh = table.branch(bound, level, HIGH);
    let low = table.branch(set, level, LOW);
    let high = table.branch(set, level, HIGH);
    // The two halves as they were when they were last closed.
    for (let closedLow = FALSE, closedHigh = FALSE; low !== closedLow || high !== closedHigh; ) {
      if (low !== closedLow) {
        low = closedLow = this.closure(low, this.stepsOf(relation, level, LOW, LOW), boundLow);
        if (this.isCut) break;
        high = operations.or(high, this.image(low, this.stepsOf(relation, level, LOW, HIGH), boundHigh));
      }
      if (high !== closedHigh) {
        high = closedHigh = this.closure(high, this.stepsOf(relation, level, HIGH, HIGH), boundHigh);
        if (this.isCut) break;
        low = operations.or(low, this.image(high, this.stepsOf(relation, level, HIGH, LOW), boundLow));
        this.isCut = low !== closedLow && cache.work > this.mostWork;
        if (this.isCut) break;
      }
    }
    const result = table.make(level, low, high);
    if (this.isCut) return result;
    if (result !== set) cache.remember(result, relation, key, result);
    return cache.remember(set, relation, key, result);
  }

  /** The largest part of a set in which each state is one of `fixed`, or a step leads to it from that part. `fixed` is within the set. */
  trim(set: Node, relation: Node, fixed: Node): Node {
    if (set === fixed || relation === TRUE) return set;
    if (relation === FALSE) return fixed;
    const { table, cache, operations } = this;
    const key = fixed | this.trimKey;
    const known = cache.recall(set, relation, key);
    if (known !== MISSING) return known;
    const level = this.topOf(set, relation, fixed);
    const trimHalf = (side: number, own: Node, other: Node): Node => {
      const entered = this.image(other, this.stepsOf(relation, level, LOW + HIGH - side, side), own);
      const kept = operations.or(entered, operations.and(own, table.branch(fixed, level, side)));
      return this.trim(own, this.stepsOf(relation, level, side, side), kept);
    };
    let high = table.branch(set, level, HIGH);
    let low = trimHalf(LOW, table.branch(set, level, LOW), high);
    while (!this.isCut) {
      const [oldLow, oldHigh] = [low, high];
      high = trimHalf(HIGH, high, low);
      if (high === oldHigh || this.isCut) break;
      low = trimHalf(LOW, low, high);
      if (low === oldLow) break;
      this.isCut ||= cache.work > this.mostWork;
    }
    const result = table.make(level, low, high);
    return this.isCut ? result : cache.remember(set, relation, key, result);
  }
}
