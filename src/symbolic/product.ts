// The product of a model with an automaton that observes it. A set of its states is a diagram with the location as an extra top level.
// The guards are sets of the model's states, so the model's rules keep their small supports, and saturate within a guard.
import type { Work } from "../budget/work.js";
import type { Diagrams } from "./diagrams/diagrams.js";
import type { Node } from "./diagrams/forest.js";
import { EMPTY } from "./diagrams/forest.js";
import { UNBOUNDED } from "./diagrams/saturation.js";
import type { Direction, Moves, Step } from "./moves.js";
import { TransitionRelation } from "./transition-relation.js";

/** A location, then the value of each level. */
export type ProductRow = readonly number[];

/** Its `guard` is a set of the model's states, or `UNBOUNDED`. */
export interface GuardedEdge {
  readonly source: number;
  readonly guard: Node;
  readonly target: number;
}

/** The automaton that accepts anything. */
export const NO_OBSERVER: readonly GuardedEdge[] = [{ source: 0, guard: UNBOUNDED, target: 0 }];

export class Product extends TransitionRelation {
  readonly diagrams: Diagrams;

  /** The caller keeps the guards and the steps' sources alive. There is at most one edge between two locations. */
  constructor(
    readonly moves: Moves,
    private readonly edges: readonly GuardedEdge[],
    readonly steps: readonly Step[] = moves.steps,
  ) {
    super();
    this.diagrams = moves.diagrams;
  }

  withSteps(steps: readonly Step[]): Product {
    return new Product(this.moves, this.edges, steps);
  }

  at(location: number, states: Node): Node {
    return this.diagrams.keep(this.diagrams.forest.single(location, states));
  }

  /** Applies a function to the model's states at each location. */
  map(set: Node, change: (states: Node, location: number) => Node): Node {
    const { diagrams } = this;
    const edges = diagrams.forest.edgesOf(set).map(([location, states]) => [location, change(states, location)] as const);
    return diagrams.keep(diagrams.forest.fromEdges(edges));
  }

  pick(set: Node): ProductRow {
    return this.diagrams.sets.rowsOf(set, 1)[0];
  }

  singleton(row: ProductRow): Node {
    return this.diagrams.singleton(row);
  }

  has(set: Node, row: ProductRow): boolean {
    return this.diagrams.sets.has(set, row);
  }

  private partOf(set: Node, location: number): Node {
    return set === UNBOUNDED ? set : this.diagrams.forest.childOf(set, location);
  }

  private guarded(states: Node, guard: Node): Node {
    return guard === UNBOUNDED ? states : this.diagrams.intersection(states, guard);
  }

  /** The same step, but not from these states of the product. */
  avoiding(step: Step, states: Node): Step {
    const barred = this.diagrams.union(step.barred ?? EMPTY, states);
    return barred === step.barred ? step : { ...step, barred };
  }

  private stepsFrom(location: number): readonly Step[] {
    return this.steps.map((step) => (step.barred ? this.moves.avoiding(step, this.partOf(step.barred, location)) : step));
  }

  private across({ source, guard, target }: GuardedEdge, direction: Direction, set: Node, bound: Node): Node {
    const { moves } = this;
    const steps = this.stepsFrom(source);
    return direction === "forward"
      ? this.at(target, moves.image(steps, direction, this.guarded(this.partOf(set, source), guard), this.partOf(bound, target)))
      : this.at(source, moves.image(steps, direction, this.partOf(set, target), this.guarded(this.partOf(bound, source), guard)));
  }

  /** Only going forward can do without a bound. */
  image(direction: Direction, set: Node, bound: Node): Node {
    return this.diagrams.union(...this.edges.map((edge) => this.across(edge, direction, set, bound)));
  }

  /** The set, with the states that any number of steps within the bound lead to or come from. */
  *closure(direction: Direction, start: Node, bound: Node): Work<Node> {
    const { diagrams, moves, edges } = this;
    const leave = diagrams.scope();
    let set = start;
    const waiting = new Set(diagrams.forest.edgesOf(start).map(([location]) => location));
    for (const location of waiting) {
      waiting.delete(location);
      const own = edges.filter(({ source, target }) => (direction === "forward" ? source : target) === location);
      const loop = own.find(({ source, target }) => source === target);
      if (loop) {
        const [states, within] = [this.partOf(set, location), this.guarded(this.partOf(bound, location), loop.guard)];
        const seeds = direction === "forward" ? this.guarded(states, loop.guard) : states;
        const closed = seeds === within ? seeds : yield* moves.closure(this.stepsFrom(location), direction, seeds, within);
        set = diagrams.union(set, this.at(location, closed));
        // The last step of a loop may end where its guard is false.
        if (direction === "forward" && loop.guard !== UNBOUNDED)
          set = diagrams.union(set, this.across(loop, direction, set, bound));
      }
      for (const edge of own.filter((other) => other !== loop)) {
        const wider = diagrams.union(set, this.across(edge, direction, set, bound));
        if (wider !== set) waiting.add(direction === "forward" ? edge.target : edge.source);
        set = wider;
      }
      leave(set);
      yield* diagrams.pause();
    }
    return set;
  }

  protected override beforeRetracing(seen: Node, bound: Node): void {
    const { diagrams } = this;
    if (bound === UNBOUNDED) this.moves.widenTo(diagrams.union(...diagrams.forest.edgesOf(seen).map(([, states]) => states)));
  }
}
