// The labels on the edges of a product. Each condition becomes a choice of steps and of their sources, so the rules stay as learnt.
import { Fairness } from "../lts/fairness.js";
import type { Diagrams } from "./diagrams/diagrams.js";
import type { Node } from "./diagrams/forest.js";
import { EMPTY } from "./diagrams/forest.js";
import type { Core, CycleEdge, EdgeLabels } from "./fair-cycles.js";
import { bitsIn } from "./fair-cycles.js";
import type { Step } from "./moves.js";
import type { Product, ProductRow } from "./product.js";

export class ProductLabels implements EdgeLabels<Product> {
  readonly used: bigint;
  private readonly diagrams: Diagrams;
  /** By bit: the states in which some move offers it. */
  private readonly offering = new Map<bigint, Node>();

  /** `conditions` has, by bit, the states whose edges all have it. The caller keeps those alive, and this scope open. */
  constructor(
    { diagrams, moves, steps }: Product,
    reachable: Node,
    readonly fairness: Fairness = new Fairness(),
    private readonly conditions: ReadonlyMap<bigint, Node> = new Map(),
  ) {
    this.diagrams = diagrams;
    for (const step of steps) {
      for (const bit of bitsIn(step.label.offers)) {
        const sources = diagrams.matching(moves.restricted(step, reachable).sources, step.relation);
        this.offering.set(bit, diagrams.union(this.offering.get(bit) ?? EMPTY, sources));
      }
    }
    this.used = [...conditions.keys(), ...steps.map(({ label }) => label.set | label.offers)].reduce(
      (all, bits) => all | bits,
      0n,
    );
  }

  /** The states from which an edge has a bit, unless its move sets it or serves it. */
  private demanding(bit: bigint): Node {
    return this.diagrams.union(this.conditions.get(bit) ?? EMPTY, this.offering.get(bit) ?? EMPTY);
  }

  edgesBy(product: Product, bit: bigint, isSet: boolean): Product {
    const { moves } = product;
    const steps = product.steps.flatMap((step) => {
      if (step.label.set & bit) return isSet ? [step] : [];
      const having = step.label.serves & bit ? (this.conditions.get(bit) ?? EMPTY) : this.demanding(bit);
      if (having === EMPTY) return isSet ? [] : [step];
      return [isSet ? moves.restricted(step, having) : moves.avoiding(step, having)];
    });
    return product.withSteps(steps);
  }

  withoutRequests({ states, product }: Core<Product>, request: bigint, hopeless: Node): Core<Product> {
    const { diagrams } = this;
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

  heldBy({ steps }: Product): Node[] {
    return steps.map(({ barred = EMPTY }) => barred);
  }

  private labelOf([, ...row]: ProductRow, { label }: Step): bigint {
    const bitsAt = (sets: ReadonlyMap<bigint, Node>): bigint =>
      [...sets].reduce((bits, [bit, states]) => (this.diagrams.sets.has(states, row) ? bits | bit : bits), 0n);
    return label.set | bitsAt(this.conditions) | (bitsAt(this.offering) & ~label.serves);
  }

  edgeFrom(product: Product, source: ProductRow, targets: Node): CycleEdge {
    for (const step of product.steps) {
      const reached = product.withSteps([step]).image("forward", product.singleton(source), targets);
      if (reached !== EMPTY) return { target: product.pick(reached), label: this.labelOf(source, step) };
    }
    throw new Error("no step joins two states of a symbolic path");
  }
}
