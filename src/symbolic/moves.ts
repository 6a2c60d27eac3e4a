// The moves of a model as relations, forwards and backwards. All of their rules have been learnt.
import type { Work } from "../budget/work.js";
import type { MoveLabel } from "../lts/transition-groups.js";
import type { Diagrams } from "./diagrams/diagrams.js";
import type { Node } from "./diagrams/forest.js";
import { EMPTY } from "./diagrams/forest.js";
import type { Saturation } from "./diagrams/saturation.js";
import { UNBOUNDED } from "./diagrams/saturation.js";
import type { StateSpace } from "./state-space.js";

export type Direction = "forward" | "backward";

/** The moves that have one label. Only those from its `sources` count, unless that is `UNBOUNDED`. */
export interface Step {
  readonly relation: Node;
  readonly label: MoveLabel;
  readonly sources: Node;
  /** States of a product from which it is not taken. */
  readonly barred?: Node;
}

/** States whose rules were given, not learnt. Whoever makes it keeps its nodes alive. */
export interface DeclaredSpace {
  readonly diagrams: Diagrams;
  readonly reachable: Node;
  readonly steps: readonly Step[];
}

function learntSteps({ learner, applying }: StateSpace): Step[] {
  return [...learner.byRank].flatMap(([rank, { byLabel }]) => {
    const sources = rank === 0 ? UNBOUNDED : (applying.get(rank) ?? EMPTY);
    return [...byLabel].map(([label, relation]) => ({ relation, label, sources }));
  });
}

export class Moves {
  readonly diagrams: Diagrams;
  readonly steps: readonly Step[];
  /** The values of each level in the states that a preimage may lead to. */
  private domains?: readonly (readonly number[])[];
  private readonly inverses = new Map<Node, Node>();
  private readonly saturations = new Map<string, Saturation>();
  private readonly held: Node[] = [];

  constructor(private readonly space: StateSpace | DeclaredSpace) {
    this.diagrams = space.diagrams;
    this.steps = "steps" in space ? space.steps : learntSteps(space);
    this.diagrams.holders.push(() => [...this.inverses.keys(), ...this.inverses.values(), ...this.held]);
  }

  /** Lets preimages lead to these states, which need not be among those that the search has kept. */
  widenTo(states: Node): void {
    this.domains = this.diagrams.sets.domainsOf(states);
    this.inverses.clear();
  }

  /** The same step, only from these states. */
  restricted(step: Step, states: Node): Step {
    return { ...step, sources: step.sources === UNBOUNDED ? states : this.diagrams.intersection(step.sources, states) };
  }

  /** The same step, but not from these states. */
  avoiding(step: Step, states: Node): Step {
    return states === EMPTY ? step : this.restricted(step, this.diagrams.difference(this.space.reachable, states));
  }

  private relationOf({ relation }: Step, direction: Direction): Node {
    if (direction === "forward") return relation;
    const { relations, sets } = this.diagrams;
    this.domains ??= sets.domainsOf(this.space.reachable);
    return relations.inverse(relation, this.domains, this.inverses);
  }

  /** One relation for each set of sources. */
  private merged(steps: readonly Step[], direction: Direction): Map<Node, Node> {
    const bySources = new Map<Node, Node>();
    for (const step of steps)
      bySources.set(step.sources, this.diagrams.union(bySources.get(step.sources) ?? EMPTY, this.relationOf(step, direction)));
    return bySources;
  }

  /** The successors or the predecessors of a set that lie within the bound. Only going forward can do without one. */
  image(steps: readonly Step[], direction: Direction, set: Node, bound: Node): Node {
    const { diagrams } = this;
    if (set === EMPTY || bound === EMPTY) return EMPTY;
    const parts = [...this.merged(steps, direction)].map(([sources, relation]) => {
      if (sources === UNBOUNDED) return diagrams.image(set, relation, bound);
      return direction === "forward"
        ? diagrams.image(diagrams.intersection(set, sources), relation, bound)
        : diagrams.image(set, relation, diagrams.intersection(bound, sources));
    });
    return diagrams.union(...parts);
  }

  /** The set, with the states that any number of steps within the bound lead to or come from. */
  *closure(steps: readonly Step[], direction: Direction, set: Node, bound: Node): Work<Node> {
    const { diagrams, saturations } = this;
    const free = this.merged(steps, direction).get(UNBOUNDED) ?? EMPTY;
    const saturation = saturations.get(`${direction} ${free}`) ?? diagrams.saturationOf(free);
    if (!saturations.has(`${direction} ${free}`)) this.held.push(free);
    saturations.set(`${direction} ${free}`, saturation);
    const others = steps.filter(({ sources }) => sources !== UNBOUNDED);
    if (others.length === 0) return yield* diagrams.closure(saturation, set, bound);
    const withOthers = (closed: Node): Node => diagrams.union(closed, this.image(others, direction, closed, bound));
    return yield* diagrams.fixedPoint(set, function* (soFar) {
      return withOthers(yield* diagrams.closure(saturation, soFar, bound));
    });
  }
}
