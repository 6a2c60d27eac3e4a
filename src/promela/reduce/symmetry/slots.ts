// The places that hold or take a value, joined where values flow between them. Those that are joined have the same ids.

import { memoize } from "../../../text/memoize.js";
import { readBy } from "../../model/liveness.js";
import type { ChannelType, Variable } from "../../model/model.js";
import { expressionsOf, writtenBy } from "../../model/traverse.js";
import type { Context } from "./context.js";
import type { CountingLoop } from "./counting-loops.js";
import type { Edge, Node } from "./flow-graph.js";

/** A set in a union-find structure. Its values are those of its root, plus an offset. */
export class Slot {
  private parent?: Slot;
  private offset = 0;

  find(): readonly [root: Slot, offset: number] {
    let root: Slot = this;
    let offset = 0;
    for (; root.parent; root = root.parent) offset += root.offset;
    if (root !== this) [this.parent, this.offset] = [root, offset];
    return [root, offset];
  }

  /** Says that its values are those of `other` plus `offset`, unless the two are joined already. */
  join(other: Slot, offset = 0): void {
    const [[mine, above], [theirs, base]] = [this.find(), other.find()];
    if (mine !== theirs) [mine.parent, mine.offset] = [theirs, base + offset - above];
  }
}

export function lengthsOf({ path }: Variable): number[] {
  return path.flatMap(({ length }) => length ?? []);
}

export class Slots {
  readonly pids = new Slot();
  readonly channels = new Slot();
  /** Its values are the ids of global variables. */
  readonly names = new Slot();
  readonly valuesOf = memoize((_: Variable) => new Slot());
  readonly indexesOf = memoize((variable: Variable) => lengthsOf(variable).map(() => new Slot()));
  readonly fieldsOf = memoize(({ fields }: ChannelType) => fields.map(() => new Slot()));
}

/** The slots of the variables in one automaton. A private variable has one for each of its live ranges. */
export class LiveRanges {
  private readonly rangesOf = memoize((variable: Variable) => this.split(variable));

  /** The counter of each of the `loops` has a live range of its own there. */
  constructor(
    private readonly context: Context,
    private readonly slots: Slots,
    private readonly graph: readonly Node[],
    private readonly loops: readonly CountingLoop[],
  ) {}

  /** There is none where a private variable is dead. */
  at(variable: Variable, node: Node): Slot | undefined {
    return this.context.isPrivate(variable) ? this.rangesOf(variable)[node.index] : this.slots.valuesOf(variable);
  }

  /** The slot of what the edge stores. The first value of a loop's counter is only a number. */
  after(variable: Variable, edge: Edge): Slot | undefined {
    return this.isBorder(variable, edge) ? new Slot() : this.at(variable, edge.target);
  }

  /** The slot in a stored state. There a loop has not begun, or is over. */
  atRest(variable: Variable, node: Node): Slot | undefined {
    return this.loops.some(({ counter, head }) => counter === variable && head === node) ? undefined : this.at(variable, node);
  }

  private isBorder(variable: Variable, { source, target }: Edge): boolean {
    return this.loops.some(
      ({ counter, nodes, choice }) =>
        counter === variable && (nodes.has(source) ? !nodes.has(target) && !choice : nodes.has(target)),
    );
  }

  private split(variable: Variable): (Slot | undefined)[] {
    const ranges = this.graph.map((node) => (this.context.isLive(variable, node) ? new Slot() : undefined));
    for (const edge of this.graph.flatMap((node) => (ranges[node.index] ? node.edges : []))) {
      const overwrites = writtenBy(edge.action).includes(variable) && !readBy(expressionsOf(edge.action)).includes(variable);
      if (!overwrites && !this.isBorder(variable, edge)) ranges[edge.target.index]?.join(ranges[edge.source.index] as Slot);
    }
    return ranges;
  }
}
