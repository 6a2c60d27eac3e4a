// Shortest paths, by breadth-first rings from both ends.
import type { Work } from "../../budget/work.js";
import type { Node } from "../diagrams/forest.js";
import type { Direction } from "../moves.js";
import type { Row, TransitionRelation } from "../transition-relation.js";
import type { Bdd } from "./bdd.js";
import { FALSE } from "./table.js";

interface End {
  readonly direction: Direction;
  readonly rings: Node[];
  seen: Node;
  /** What its rings have taken. */
  work: number;
}

const outermost = ({ rings }: End): Node => rings[rings.length - 1];

/** Some goal must be within reach. */
export function* shortestPathBetween(bdd: Bdd, relation: TransitionRelation, from: Node, goals: Node, bound: Node): Work<Row[]> {
  const leaveAll = bdd.scope();
  const within = bdd.union(bound, from);
  const endAt = (direction: Direction, seen: Node): End => ({ direction, rings: [seen], seen, work: 0 });
  const [start, end] = [endAt("forward", from), endAt("backward", bdd.intersection(goals, within))];
  bdd.holders.push(() => [start.seen, end.seen, ...start.rings, ...end.rings]);
  const leave = bdd.scope();
  let met = bdd.intersection(from, goals);
  for (; met === FALSE; leave(met), yield* bdd.pause()) {
    const side = end.work + bdd.tuning.headStart < start.work ? end : start;
    const before = bdd.operations.work;
    const image = (): Node => relation.image(side.direction, outermost(side), within);
    // The goals may be far harder than the start, so going back is given up when it takes more than all the way forward has.
    const reached = side === start ? image() : bdd.operations.cache.within(start.work, image);
    if (reached !== undefined) {
      const ring = bdd.difference(reached, side.seen);
      if (ring === FALSE) throw new Error("the symbolic search does not reach a state that it found");
      side.rings.push(ring);
      side.seen = bdd.union(side.seen, ring);
      met = bdd.intersection(outermost(start), outermost(end));
    }
    side.work += bdd.operations.work - before + 1;
  }
  const middle = relation.pick(met);
  const halves: Row[][] = [];
  for (const { direction, rings } of [start, end]) {
    const rows = [middle];
    const back = direction === "forward" ? "backward" : "forward";
    for (rings.pop(); rings.length > 0; rings.pop(), leave(), yield* bdd.pause())
      rows.push(relation.pick(relation.image(back, relation.singleton(rows[rows.length - 1]), rings[rings.length - 1])));
    halves.push(rows);
  }
  bdd.holders.pop();
  leaveAll();
  return [...halves[0].reverse(), ...halves[1].slice(1)];
}
