// The operations on diagrams as the algorithms use them.
// Garbage is only collected between operations, so those need not protect what they are building.
import type { Budget } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import { Scopes } from "../scopes.js";
import type { Node } from "./forest.js";
import { EMPTY, Forest, UNIT } from "./forest.js";
import { Relations } from "./relations.js";
import type { OnNode } from "./saturation.js";
import { Saturation, UNBOUNDED } from "./saturation.js";
import { Sets } from "./sets.js";

export interface DiagramTuning {
  /** Saturation pauses after about this many operations at first, and after more as the work goes on. */
  readonly sliceWork: number;
  /** With fewer nodes than this, no garbage is collected while memory lasts. */
  readonly collectionNodes: number;
}

/** The longest slice, as a multiple of the first. */
const MAX_SLICE = 64;
/** Garbage is collected early once the diagrams have taken this share of their memory. */
const TIGHT_SHARE = 1 / 4;

export class Diagrams extends Scopes {
  readonly forest: Forest;
  readonly sets: Sets;
  readonly relations: Relations;
  private readonly saturations = new Set<Saturation>();
  private readonly plain: Saturation;
  private survivors = 0;

  constructor(
    budget: Budget,
    readonly levels: number,
    private readonly tuning: DiagramTuning,
  ) {
    super();
    this.forest = new Forest(budget);
    this.sets = new Sets(this.forest);
    this.relations = new Relations(this.sets);
    this.plain = this.saturationOf(EMPTY);
  }

  union(...sets: Node[]): Node {
    return this.keep(sets.reduce((all, set) => this.sets.union(all, set), EMPTY));
  }

  intersection(first: Node, second: Node): Node {
    return this.keep(this.sets.intersection(first, second));
  }

  difference(set: Node, removed: Node): Node {
    return this.keep(this.sets.difference(set, removed));
  }

  singleton(row: readonly number[]): Node {
    return this.keep(this.sets.fromRows([row]));
  }

  /** The rows that no rule applies to. */
  without(set: Node, relation: Node): Node {
    return this.keep(this.relations.without(set, relation));
  }

  matching(set: Node, relation: Node): Node {
    return this.difference(set, this.without(set, relation));
  }

  image(set: Node, relation: Node, bound: Node = UNBOUNDED): Node {
    return this.keep(this.plain.fire(set, relation, bound));
  }

  /** It holds its rules and its cache until it is dropped. */
  saturationOf(relation: Node, onNode?: OnNode): Saturation {
    const saturation = new Saturation(this.sets, this.relations, this.relations.byTopLevel(relation, this.levels), onNode);
    this.saturations.add(saturation);
    return saturation;
  }

  drop(saturation: Saturation): void {
    this.saturations.delete(saturation);
    saturation.release();
  }

  /** Saturates a set in slices. `onSlice` sees the rows so far after each, and ends the work by returning true. */
  *closure(saturation: Saturation, start: Node, bound: Node, onSlice?: (soFar: Node) => boolean): Work<Node> {
    const { forest, tuning } = this;
    const leave = this.scope();
    for (let set = start, boost = 1; ; ) {
      const slice = Math.min(MAX_SLICE * tuning.sliceWork, Math.max(tuning.sliceWork, forest.work / 2));
      saturation.workLimit = forest.work + boost * slice;
      const next = saturation.saturate(set, bound);
      const isDone = !saturation.hasStopped;
      leave(next);
      if (onSlice?.(next) || isDone) return next;
      if (next === set) boost *= 2;
      set = next;
      yield* this.pause();
    }
  }

  /** Collects garbage if that is due, and yields. */
  *pause(): Work {
    const { forest } = this;
    const isTight = (): boolean => forest.bytes > TIGHT_SHARE * (forest.bytes + forest.availableBytes);
    if (forest.count > 2 * this.survivors && (forest.count > this.tuning.collectionNodes || isTight())) this.collect();
    yield;
  }

  private collect(): void {
    const { forest, saturations } = this;
    const ruleSets = [...saturations].map(({ rules }) => rules);
    for (const roots of [[EMPTY, UNIT], this.kept, ...ruleSets, ...this.holders.map((holder) => holder())])
      for (const root of roots) forest.mark(root);
    for (const { cache } of [this.sets, ...saturations]) cache.sweep();
    forest.sweep();
    this.survivors = forest.count;
  }
}
