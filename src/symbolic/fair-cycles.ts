// Fair cycles by nested fixed points (Emerson and Lei 1986), with requests and grants as in Kesten, Pnueli and Raviv (1998).
import type { Work } from "../budget/work.js";
import type { Fairness, LabelSummary } from "../lts/fairness.js";
import type { Node } from "./diagrams/forest.js";
import { EMPTY } from "./diagrams/forest.js";
import type { SetAlgebra } from "./scopes.js";
import type { Row, TransitionRelation } from "./transition-relation.js";

export interface CycleEdge {
  readonly target: Row;
  readonly label: bigint;
}

/** Some states of a product, and the steps among them that a fair cycle may take. From each, these lead on to a fair cycle. */
export interface Core<Relation> {
  readonly states: Node;
  readonly product: Relation;
}

/** The labels on the edges of a relation, whose bits mean what `fairness` says. */
export interface EdgeLabels<Relation> {
  readonly fairness: Fairness;
  /** The bits that some edge may have. */
  readonly used: bigint;
  /** The edges that have a bit, or those that lack it. */
  edgesBy(relation: Relation, bit: bigint, isSet: boolean): Relation;
  /** Drops the edges that make a request from some states. If it drops none but with their states, the relation stays the same. */
  withoutRequests(core: Core<Relation>, request: bigint, sources: Node): Core<Relation>;
  /** The nodes by which a result of `withoutRequests` differs from the whole relation. */
  heldBy(relation: Relation): Node[];
  /** There must be such an edge. */
  edgeFrom(relation: Relation, source: Row, targets: Node): CycleEdge;
}

type PathFinder = (goals: Node) => Work<Row[]>;

export function bitsIn(mask: bigint): bigint[] {
  const bits: bigint[] = [];
  for (let rest = mask; rest > 0n; rest &= rest - 1n) bits.push(rest & -rest);
  return bits;
}

export class FairCycleSearch<Relation extends TransitionRelation = TransitionRelation> {
  private readonly diagrams: SetAlgebra;
  private readonly singles: readonly bigint[];
  private readonly requests: readonly bigint[];

  constructor(
    private readonly product: Relation,
    private readonly labels: EdgeLabels<Relation>,
  ) {
    const { fairness, used } = labels;
    this.diagrams = product.diagrams;
    this.singles = bitsIn(fairness.unmet({ all: used, any: used }));
    this.requests = bitsIn(used & fairness.requests);
  }

  /** The states of a set that have one of these edges to another. */
  private sourcesOf(edges: Relation, states: Node): Node {
    return edges.image("backward", states, states);
  }

  /** `accepting` is a set of the product's states, of which a cycle needs one. */
  private *coreOf(within: Node, accepting: Node, start: Relation = this.product): Work<Core<Relation>> {
    const { diagrams } = this;
    const leave = diagrams.scope();
    let [states, product] = [within, start];
    const bars = (): Node[] => this.labels.heldBy(product);
    const narrow = function* (goals: Node): Work {
      if (goals !== states) states = yield* product.closure("backward", goals, states);
      leave(states, ...bars());
    };
    for (let isStable = false; !isStable && states !== EMPTY; ) {
      const before = [states, ...bars()];
      diagrams.holders.push(() => before);
      yield* narrow(diagrams.intersection(states, accepting));
      for (const bit of this.singles) yield* narrow(this.sourcesOf(this.labels.edgesBy(product, bit, false), states));
      for (const bit of this.requests) {
        ({ states, product } = yield* this.withoutUngranted({ states, product }, bit));
        leave(states, ...bars());
      }
      states = yield* product.trimmed("backward", states);
      diagrams.holders.pop();
      isStable = String(before) === String([states, ...bars()]);
    }
    return { states, product };
  }

  /** Drops the requests after which no grant can come. */
  private *withoutUngranted({ states, product }: Core<Relation>, request: bigint): Work<Core<Relation>> {
    const { diagrams } = this;
    const grants = this.sourcesOf(this.labels.edgesBy(product, request << 1n, true), states);
    const hopeless = diagrams.difference(states, yield* product.closure("backward", grants, states));
    return hopeless === EMPTY ? { states, product } : this.labels.withoutRequests({ states, product }, request, hopeless);
  }

  /** The states from which a fair run stays within a set. */
  *fairlyStayingIn(within: Node): Work<Node> {
    const { states } = yield* this.coreOf(within, within);
    return this.requests.length === 0 ? states : yield* this.product.closure("backward", states, within);
  }

  /** A path to a fair cycle within a set that has an accepting state, and that cycle. `pathTo` gives a path to any of some states. */
  *lasso(pathTo: PathFinder, within: Node, accepting: Node): Work<{ stem: Row[]; cycle: CycleEdge[] } | undefined> {
    const component = yield* this.findComponent(pathTo, within, accepting);
    if (!component) return undefined;
    const stem = yield* pathTo(component.states);
    return { stem, cycle: yield* this.cycleThrough(stem[stem.length - 1], component, accepting) };
  }

  /** A strongly connected core. One with no way out is always fair, so it goes down until it meets a fair one. */
  private *findComponent(pathTo: PathFinder, within: Node, accepting: Node): Work<Core<Relation> | undefined> {
    const { diagrams } = this;
    let { states, product } = yield* this.coreOf(within, accepting);
    if (states === EMPTY) return undefined;
    for (;;) {
      const path = yield* pathTo(diagrams.intersection(states, accepting));
      const start = product.singleton(path[path.length - 1]);
      const ahead = yield* product.closure("forward", start, states);
      const component = yield* product.closure("backward", start, ahead);
      if (component === ahead) return { states: component, product };
      const core = yield* this.coreOf(component, accepting, product);
      if (core.states === component && core.product === product) return core;
      if (core.states === EMPTY) states = diagrams.difference(ahead, component);
      else ({ states, product } = core);
    }
  }

  /** A fair cycle from a state of a component back to it. */
  private *cycleThrough(start: Row, { states, product }: Core<Relation>, accepting: Node): Work<CycleEdge[]> {
    const { diagrams, labels } = this;
    const { fairness } = labels;
    const cycle: CycleEdge[] = [];
    let [last, summary]: [Row, LabelSummary] = [start, { all: -1n, any: 0n }];
    const take = (edges: Relation, targets: Node): void => {
      const edge = labels.edgeFrom(edges, last, targets);
      last = edge.target;
      cycle.push(edge);
      summary = { all: summary.all & edge.label, any: summary.any | edge.label };
    };
    const walkTo = function* (goals: Node): Work {
      const path = yield* product.pathWithin(product.singleton(last), goals, states);
      for (const row of path.slice(1)) take(product, product.singleton(row));
    };
    yield* walkTo(diagrams.intersection(states, accepting));
    for (;;) {
      const single = this.singles.find((bit) => summary.all & bit);
      const request = this.requests.find((bit) => fairness.passedOver(summary) & bit);
      const edges = single
        ? this.labels.edgesBy(product, single, false)
        : request
          ? this.labels.edgesBy(product, request << 1n, true)
          : undefined;
      if (edges || cycle.length === 0) {
        yield* walkTo(this.sourcesOf(edges ?? product, states));
        take(edges ?? product, states);
      } else if (String(last) === String(start)) return cycle;
      else yield* walkTo(product.singleton(start));
    }
  }
}
