// Looks for a violation among the reachable states: a failure, a violating edge of the observer, or a fair accepting cycle.
import type { Work } from "../budget/work.js";
import type { FairCycles, ObserverLocation, StateFormula } from "../lts/transition-groups.js";
import type { Node } from "./diagrams/forest.js";
import { EMPTY } from "./diagrams/forest.js";
import { UNBOUNDED } from "./diagrams/saturation.js";
import type { CycleEdge } from "./fair-cycles.js";
import { FairCycleSearch } from "./fair-cycles.js";
import { Moves } from "./moves.js";
import type { GuardedEdge, ProductRow } from "./product.js";
import { NO_OBSERVER, Product } from "./product.js";
import { ProductLabels } from "./product-labels.js";
import type { StateSpace } from "./state-space.js";

/** A path from the initial state. It ends at a state with a violation, or where `cycle` starts and ends. */
export interface SymbolicRun {
  readonly stem: readonly ProductRow[];
  readonly cycle?: readonly CycleEdge[];
}

/** For a space that has stopped at a failure. */
export function* pathToFailure(space: StateSpace): Work<SymbolicRun> {
  const product = new Product(new Moves(space), NO_OBSERVER);
  const goalIn = (ring: Node): Node => product.map(ring, (states) => space.where(states, "failing"));
  return { stem: yield* product.shortestPath(product.at(0, space.initial), goalIn, UNBOUNDED) };
}

/** A complete space, as one observer sees it. It keeps its sets in the scope in which it is used. */
export class ObservedSpace {
  /** The reachable states of the product. */
  reachable = EMPTY;
  product: Product;
  /** Whether the observer can take an edge in the initial state. */
  starts = true;
  private readonly conditions = new Map<bigint, Node>();
  private failing = EMPTY;

  constructor(
    readonly space: StateSpace,
    private readonly observer: readonly ObserverLocation[],
    private readonly cycles?: FairCycles,
  ) {
    this.product = new Product(new Moves(space), NO_OBSERVER);
  }

  get initial(): Node {
    return this.product.at(0, this.space.initial);
  }

  /** Builds the product. */
  *explore(): Work {
    const { space, observer, conditions } = this;
    const { diagrams, reachable } = space;
    let stepFails = space.where(reachable, "failing");
    for (const [bit, formula] of this.cycles?.conditions ?? []) {
      const { holding, failing } = yield* space.evaluate(formula, reachable);
      conditions.set(bit, holding);
      stepFails = diagrams.union(stepFails, failing);
    }
    const edges: GuardedEdge[] = [];
    for (const [source, location] of observer.entries()) {
      const guards = new Map<number | undefined, Node>();
      let fails = EMPTY;
      for (const { guard, target } of location.edges) {
        const { holding, failing } = yield* space.evaluate(guard, reachable);
        guards.set(target, diagrams.union(guards.get(target) ?? EMPTY, holding));
        fails = diagrams.union(fails, failing, target === undefined ? holding : diagrams.intersection(holding, stepFails));
      }
      this.failing = diagrams.union(this.failing, this.product.at(source, fails));
      for (const [target, guard] of guards) {
        if (target !== undefined && guard !== EMPTY)
          edges.push({ source, guard: guard === reachable ? UNBOUNDED : guard, target });
      }
    }
    const product = new Product(this.product.moves, edges);
    this.product = product;
    const first = edges.filter(({ source }) => source === 0);
    this.starts = first.some(({ guard }) => guard === UNBOUNDED || diagrams.intersection(guard, space.initial) !== EMPTY);
    const waits = first.some(({ guard, target }) => target === 0 && guard === UNBOUNDED);
    const everything = diagrams.union(...observer.map((_, location) => product.at(location, reachable)));
    this.reachable = yield* product.closure("forward", waits ? product.at(0, reachable) : this.initial, everything);
  }

  pathTo(goals: Node): Work<ProductRow[]> {
    return this.product.pathWithin(this.initial, goals, this.reachable);
  }

  /** The states of the product in which a formula, which may depend on the location, is true and in which it fails. */
  *statesWhere(
    formulaAt: (location: number) => StateFormula,
    states: Node = this.reachable,
  ): Work<[holding: Node, failing: Node]> {
    const { space, product } = this;
    const { diagrams } = space;
    let [holding, failing] = [EMPTY, EMPTY];
    for (const [location, own] of diagrams.forest.edgesOf(states)) {
      const truth = yield* space.evaluate(formulaAt(location), own);
      holding = diagrams.union(holding, product.at(location, truth.holding));
      failing = diagrams.union(failing, product.at(location, truth.failing));
    }
    return [holding, failing];
  }

  cycleSearch(): FairCycleSearch<Product> {
    const { product, space, cycles, conditions } = this;
    return new FairCycleSearch(product, new ProductLabels(product, space.reachable, cycles?.fairness, conditions));
  }

  /** The reachable states in which the observer or the model fails. */
  get failingStates(): Node {
    return this.space.diagrams.intersection(this.reachable, this.failing);
  }

  *runTo(goals: Node): Work<SymbolicRun> {
    return { stem: yield* this.pathTo(goals) };
  }

  /** `onFound` hears that there is one, before the way to it is sought. */
  *findCycle(onFound: () => void): Work<SymbolicRun | undefined> {
    const { observer } = this;
    const [inside] = yield* this.statesWhere((location) => observer[location].inside);
    const [accepting] = yield* this.statesWhere((location) => observer[location].accepting, inside);
    if (accepting === EMPTY) return undefined;
    const pathTo = (goals: Node): Work<ProductRow[]> => {
      onFound();
      return this.pathTo(goals);
    };
    return yield* this.cycleSearch().lasso(pathTo, inside, accepting);
  }
}
