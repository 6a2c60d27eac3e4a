// Sets of states as the fixed points use them, on any kind of decision diagram.
import type { Work } from "../budget/work.js";
import type { Node } from "./diagrams/forest.js";

/** A result stays alive until the scope that made it is left. Garbage is only collected in `pause`. */
export abstract class Scopes {
  /** Each gives the nodes that some object needs for as long as the diagrams last. */
  readonly holders: (() => Iterable<Node>)[] = [];
  protected readonly kept: Node[] = [];

  /** Collects garbage if that is due, and yields. */
  abstract pause(): Work;

  keep(node: Node): Node {
    this.kept.push(node);
    return node;
  }

  /** Starts a scope. The function that it gives drops all that has been made since, but for its arguments. */
  scope(): (...survivors: Node[]) => void {
    const { kept } = this;
    const { length } = kept;
    return (...survivors) => {
      kept.length = length;
      kept.push(...survivors);
    };
  }

  /** Applies `step` until the set stays the same. */
  *fixedPoint(start: Node, step: (set: Node) => Node | Work<Node>): Work<Node> {
    const leave = this.scope();
    for (let set = start; ; ) {
      const stepped = step(set);
      const next = typeof stepped === "number" ? stepped : yield* stepped;
      leave(next);
      if (next === set) return next;
      set = next;
      yield* this.pause();
    }
  }
}

/** Equal sets are the same node, and the empty set is `EMPTY`. */
export interface SetAlgebra extends Pick<Scopes, "holders" | "scope" | "fixedPoint" | "pause"> {
  union(...sets: Node[]): Node;
  intersection(first: Node, second: Node): Node;
  difference(set: Node, removed: Node): Node;
}
