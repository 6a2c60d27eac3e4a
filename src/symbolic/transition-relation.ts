// A graph whose states come in sets. Paths, fair cycles and CTL need no more than this of a kind of diagram.
import type { Work } from "../budget/work.js";
import type { Node } from "./diagrams/forest.js";
import { EMPTY } from "./diagrams/forest.js";
import type { Direction } from "./moves.js";
import type { SetAlgebra } from "./scopes.js";

/** One state. */
export type Row = readonly number[];

export abstract class TransitionRelation {
  abstract readonly diagrams: SetAlgebra;

  /** The successors or the predecessors of a set that lie within the bound. */
  abstract image(direction: Direction, set: Node, bound: Node): Node;
  /** The set, with the states that any number of steps within the bound lead to or come from. */
  abstract closure(direction: Direction, start: Node, bound: Node): Work<Node>;
  abstract pick(set: Node): Row;
  abstract singleton(row: Row): Node;
  abstract has(set: Node, row: Row): boolean;

  /** The states of a set that endless paths within it lead to, or with `backward` come from. */
  trimmed(direction: Direction, set: Node): Work<Node> {
    return this.diagrams.fixedPoint(set, (left) => this.image(direction, left, left));
  }

  /** Hears which states a search for a path has seen, before it goes back through them. */
  protected beforeRetracing?(seen: Node, bound: Node): void;

  pathWithin(from: Node, goals: Node, bound: Node): Work<Row[]> {
    return this.shortestPath(from, (ring) => this.diagrams.intersection(ring, goals), bound);
  }

  /** A shortest path from a set to a goal, which must be within reach. `goalIn` gives the goals among some states. */
  *shortestPath(from: Node, goalIn: (states: Node) => Node, bound: Node): Work<Row[]> {
    const { diagrams } = this;
    const leaveAll = diagrams.scope();
    const rings = [from];
    let [seen, goals] = [from, goalIn(from)];
    diagrams.holders.push(() => [...rings, seen]);
    for (const leave = diagrams.scope(); goals === EMPTY; leave(goals), yield* diagrams.pause()) {
      const ring = diagrams.difference(this.image("forward", rings[rings.length - 1], bound), seen);
      if (ring === EMPTY) throw new Error("the symbolic search does not reach a state that it found");
      rings.push(ring);
      [seen, goals] = [diagrams.union(seen, ring), goalIn(ring)];
    }
    this.beforeRetracing?.(seen, bound);
    const path = [this.pick(goals)];
    for (rings.pop(); rings.length > 0; rings.pop(), leaveAll(), yield* diagrams.pause())
      path.push(this.pick(this.image("backward", this.singleton(path[path.length - 1]), rings[rings.length - 1])));
    diagrams.holders.pop();
    leaveAll();
    return path.reverse();
  }
}
