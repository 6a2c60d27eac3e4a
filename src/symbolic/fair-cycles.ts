// Fair cycles by nested fixed points (Emerson and Lei 1986), with requests and grants as in Kesten, Pnueli and Raviv (1998).
// Labels are on edges. Each condition becomes a choice of steps and of their sources, so the rules stay as they were learnt.
import type { Work } from "../budget/work.js";
import type { LabelSummary } from "../lts/fairness.js";
import { Fairness } from "../lts/fairness.js";
import type { Diagrams } from "./diagrams/diagrams.js";
import type { Node } from "./diagrams/forest.js";
import { EMPTY } from "./diagrams/forest.js";
import type { Step } from "./moves.js";
import type { Product, ProductRow } from "./product.js";

export interface CycleEdge {
  readonly target: ProductRow;
  readonly label: bigint;
}

/** Some states of a product, and the steps among them that a fair cycle may take. From each, these lead on to a fair cycle. */
interface Core {
  readonly states: Node;
  readonly product: Product;
}

type PathFinder = (goals: Node) => Work<ProductRow[]>;

function bitsIn(mask: bigint): bigint[] {
  const bits: bigint[] = [];
  for (let rest = mask; rest > 0n; rest &= rest - 1n) bits.push(rest & -rest);
  return bits;
}

export class FairCycleSearch {
  private readonly diagrams: Diagrams;
  /** By bit: the states in which some move offers it. */
  private readonly offering = new Map<bigint, Node>();
  private readonly singles: readonly bigint[];
  private readonly requests: readonly bigint[];

  /** `conditions` has, by bit, the states whose edges all have it. The caller keeps those alive, and this scope open. */
  constructor(
    private readonly product: Product,
    reachable: Node,
    private readonly fairness: Fairness = new Fairness(),
    private readonly conditions: ReadonlyMap<bigint, Node> = new Map(),
  ) {
    const { diagrams, moves, steps } = product;
    this.diagrams = diagrams;
    for (const step of steps) {
      for (const bit of bitsIn(step.label.offers)) {
        const sources = diagrams.matching(moves.restricted(step, reachable).sources, step.relation);
        this.offering.set(bit, diagrams.union(this.offering.get(bit) ?? EMPTY, sources));
      }
    }
    const used = [...conditions.keys(), ...steps.map(({ label }) => label.set | label.offers)].reduce(
      (all, bits) => all | bits,
      0n,
    );
    this.singles = bitsIn(fairness.unmet({ all: used, any: used }));
    this.requests = bitsIn(used & fairness.requests);
  }

  /** The states from which an edge has a bit, unless its move sets it or serves it. */
  private demanding(bit: bigint): Node {
    return this.diagrams.union(this.conditions.get(bit) ?? EMPTY, this.offering.get(bit) ?? EMPTY);
  }

  /** The edges that have a bit, or those that lack it. */
  private edgesBy({ steps, moves }: Product, bit: bigint, isSet: boolean): Step[] {
    return steps.flatMap((step) => {
      if (step.label.set & bit) return isSet ? [step] : [];
      const having = step.label.serves & bit ? (this.conditions.get(bit) ?? EMPTY) : this.demanding(bit);
      if (having === EMPTY) return isSet ? [] : [step];
      return [isSet ? moves.restricted(step, having) : moves.avoiding(step, having)];
    });
  }

  /** The states of a set that have one of these edges to another. */
  private sourcesOf(product: Product, edges: readonly Step[], states: Node): Node {
    return product.withSteps(edges).image("backward", states, states);
  }

  /** `accepting` is a set of the product's states, of which a cycle needs one. */
  private *coreOf(within: Node, accepting: Node, start: Product = this.product): Work<Core> {
    const { diagrams } = this;
    const leave = diagrams.scope();
    let [states, product] = [within, start];
    const bars = (): Node[] => product.steps.map(({ barred = EMPTY }) => barred);
    const narrow = function* (goals: Node): Work {
      if (goals !== states) states = yield* product.closure("backward", goals, states);
      leave(states, ...bars());
    };
    for (let isStable = false; !isStable && states !== EMPTY; ) {
      const before = [states, ...bars()];
      diagrams.holders.push(() => before);
      yield* narrow(diagrams.intersection(states, accepting));
      for (const bit of this.singles) yield* narrow(this.sourcesOf(product, this.edgesBy(product, bit, false), states));
      for (const bit of this.requests) {
        ({ states, product } = yield* this.withoutUngranted({ states, product }, bit));
        leave(states, ...bars());
      }
      states = yield* diagrams.fixedPoint(states, (left) => product.image("backward", left, left));
      diagrams.holders.pop();
      isStable = String(before) === String([states, ...bars()]);
    }
    return { states, product };
  }

  /** Drops the requests after which no grant can come. */
  private *withoutUngranted({ states, product }: Core, request: bigint): Work<Core> {
    const { diagrams } = this;
    const grants = this.sourcesOf(product, this.edgesBy(product, request << 1n, true), states);
    const hopeless = diagrams.difference(states, yield* product.closure("backward", grants, states));
    if (hopeless === EMPTY) return { states, product };
    // An edge that serves the request would grant it, so all the edges that are left in such a state have the request.
    const demanding = this.demanding(request);
    const dropped = product.map(hopeless, (own) => diagrams.intersection(own, demanding));
    const left = diagrams.difference(states, dropped);
    const steps = product.steps.map((step) => (step.label.set & request ? product.avoiding(step, hopeless) : step));
    return {
      states: left,
      product: steps.every((step, index) => step === product.steps[index]) ? product : product.withSteps(steps),
    };
  }

  /** The states from which a fair run stays within a set. */
  *fairlyStayingIn(within: Node): Work<Node> {
    const { states } = yield* this.coreOf(within, within);
    return this.requests.length === 0 ? states : yield* this.product.closure("backward", states, within);
  }

  /** A path to a fair cycle within a set that has an accepting state, and that cycle. `pathTo` gives a path to any of some states. */
  *lasso(pathTo: PathFinder, within: Node, accepting: Node): Work<{ stem: ProductRow[]; cycle: CycleEdge[] } | undefined> {
    const component = yield* this.findComponent(pathTo, within, accepting);
    if (!component) return undefined;
    const stem = yield* pathTo(component.states);
    return { stem, cycle: yield* this.cycleThrough(stem[stem.length - 1], component, accepting) };
  }

  /** A strongly connected core. One with no way out is always fair, so it goes down until it meets a fair one. */
  private *findComponent(pathTo: PathFinder, within: Node, accepting: Node): Work<Core | undefined> {
    const { diagrams } = this;
    let { states, product } = yield* this.coreOf(within, accepting);
    if (states === EMPTY) return undefined;
    for (;;) {
      const path = yield* pathTo(diagrams.intersection(states, accepting));
      const start = diagrams.singleton(path[path.length - 1]);
      const ahead = yield* product.closure("forward", start, states);
      const component = yield* product.closure("backward", start, ahead);
      if (component === ahead) return { states: component, product };
      const core = yield* this.coreOf(component, accepting, product);
      if (core.states === component && core.product === product) return core;
      if (core.states === EMPTY) states = diagrams.difference(ahead, component);
      else ({ states, product } = core);
    }
  }

  private labelOf([, ...row]: ProductRow, { label }: Step): bigint {
    const bitsAt = (sets: ReadonlyMap<bigint, Node>): bigint =>
      [...sets].reduce((bits, [bit, states]) => (this.diagrams.sets.has(states, row) ? bits | bit : bits), 0n);
    return label.set | bitsAt(this.conditions) | (bitsAt(this.offering) & ~label.serves);
  }

  /** A fair cycle from a state of a component back to it. */
  private *cycleThrough(start: ProductRow, { states, product }: Core, accepting: Node): Work<CycleEdge[]> {
    const { diagrams, fairness } = this;
    const cycle: CycleEdge[] = [];
    let [last, summary]: [ProductRow, LabelSummary] = [start, { all: -1n, any: 0n }];
    const take = (steps: readonly Step[], targets: Node): void => {
      for (const step of steps) {
        const reached = product.withSteps([step]).image("forward", diagrams.singleton(last), targets);
        if (reached === EMPTY) continue;
        const label = this.labelOf(last, step);
        last = product.pick(reached);
        cycle.push({ target: last, label });
        summary = { all: summary.all & label, any: summary.any | label };
        return;
      }
      throw new Error("no step joins two states of a symbolic path");
    };
    const walkTo = function* (goals: Node): Work {
      const path = yield* product.pathWithin(diagrams.singleton(last), goals, states);
      for (const row of path.slice(1)) take(product.steps, diagrams.singleton(row));
    };
    yield* walkTo(diagrams.intersection(states, accepting));
    for (;;) {
      const single = this.singles.find((bit) => summary.all & bit);
      const request = this.requests.find((bit) => fairness.passedOver(summary) & bit);
      const edges = single
        ? this.edgesBy(product, single, false)
        : request
          ? this.edgesBy(product, request << 1n, true)
          : undefined;
      if (edges || cycle.length === 0) {
        yield* walkTo(this.sourcesOf(product, edges ?? product.steps, states));
        take(edges ?? product.steps, states);
      } else if (String(last) === String(start)) return cycle;
      else yield* walkTo(diagrams.singleton(start));
    }
  }
}
