// A partitioned relation as the fixed points see it, and the fairness labels of its edges. A row has the value of each bit.
import type { Work } from "../../budget/work.js";
import { Fairness } from "../../lts/fairness.js";
import type { Node } from "../diagrams/forest.js";
import type { Core, CycleEdge, EdgeLabels } from "../fair-cycles.js";
import type { Direction } from "../moves.js";
import type { Row } from "../transition-relation.js";
import { TransitionRelation } from "../transition-relation.js";
import type { Bdd } from "./bdd.js";
import { next, not, now } from "./bdd.js";
import type { Partition } from "./partition.js";
import { shortestPathBetween } from "./paths.js";
import { Race } from "./race.js";
import { Saturation } from "./saturation.js";
import type { Saturate, Search } from "./searches.js";
import { ChainedSearch, RepeatedSearch, SaturatingSearch } from "./searches.js";
import { FALSE, TRUE } from "./table.js";

export class BinaryRelation extends TransitionRelation {
  readonly diagrams: Bdd;

  /** Only the edges from `sources` count, and of those the ones on which `guard` is true. */
  constructor(
    readonly partition: Partition,
    readonly sources: Node = TRUE,
    readonly guard: Node = TRUE,
  ) {
    super();
    this.diagrams = partition.bdd;
  }

  /** Whether a condition depends on nothing but the source of an edge. */
  isOnStates(condition: Node): boolean {
    const { inputBits } = this.partition;
    return [...this.diagrams.supportOf(condition)].every((variable) => variable % 2 === 0 && !inputBits.includes(variable >> 1));
  }

  where(condition: Node): BinaryRelation {
    const { diagrams, partition, sources, guard } = this;
    return this.isOnStates(condition)
      ? new BinaryRelation(partition, diagrams.intersection(sources, condition), guard)
      : new BinaryRelation(partition, sources, diagrams.intersection(guard, condition));
  }

  image(direction: Direction, set: Node, bound: Node): Node {
    const { diagrams, partition, sources, guard } = this;
    if (set === FALSE || bound === FALSE) return FALSE;
    const [from, to] =
      direction === "forward" ? [diagrams.intersection(set, sources), bound] : [set, diagrams.intersection(bound, sources)];
    const whole = guard === TRUE ? partition.whole.forImages : undefined;
    if (whole !== undefined) return diagrams.keep(new Saturation(diagrams, direction).image(from, whole, to));
    return diagrams.intersection(partition.image(direction, from, guard), to);
  }

  /** Saturation knows only the whole relation. */
  private racing(steps: Search, direction: Direction, saturate: Saturate, grows = true): Search {
    const { diagrams, partition, sources, guard } = this;
    if (sources !== TRUE || guard !== TRUE) return steps;
    return new Race(
      diagrams,
      partition.whole,
      steps,
      new SaturatingSearch(diagrams, partition.whole, direction, saturate, steps.states),
      grows,
    );
  }

  private *finish(search: Search): Work<Node> {
    const { diagrams } = this;
    const leave = diagrams.scope();
    while (!search.isDone) {
      search.advance();
      leave(...search.nodes);
      yield* diagrams.pause();
    }
    leave(search.states);
    return search.states;
  }

  /** The search for a `closure`. The caller keeps the bound alive. */
  searchFrom(direction: Direction, start: Node, bound: Node): Search {
    const { diagrams, partition, sources, guard } = this;
    const processes =
      partition.processes.length > 0 ? partition.processes.map((own) => new BinaryRelation(own, sources, guard)) : [this];
    const images = processes.map((process) => (set: Node) => process.image(direction, set, bound));
    const steps = new ChainedSearch(diagrams, images, start, bound);
    return this.racing(steps, direction, (saturation, states, whole) => saturation.closure(states, whole, bound));
  }

  closure(direction: Direction, start: Node, bound: Node): Work<Node> {
    return this.finish(this.searchFrom(direction, start, bound));
  }

  override trimmed(direction: Direction, set: Node): Work<Node> {
    const steps = new RepeatedSearch((left) => this.image(direction, left, left), set);
    return this.finish(
      this.racing(steps, direction, (saturation, states, whole) => saturation.trim(states, whole, FALSE), false),
    );
  }

  override pathWithin(from: Node, goals: Node, bound: Node): Work<Row[]> {
    return shortestPathBetween(this.diagrams, this, from, goals, bound);
  }

  pick(set: Node): Row {
    const values = this.diagrams.satisfying(set);
    return Array.from({ length: values.length / 2 }, (_, bit) => values[now(bit)]);
  }

  singleton(row: Row): Node {
    return this.diagrams.cube(this.partition.stateBits.map(now), (variable) => row[variable >> 1] === 1);
  }

  has(set: Node, row: Row): boolean {
    return this.diagrams.evaluate(set, (variable) => row[variable >> 1] === 1);
  }

  /** The values of all variables, inputs included, on an edge between two states. */
  edgeBetween(source: Row, target: Row): Uint8Array {
    const { diagrams, partition } = this;
    const variables = partition.stateBits.flatMap((bit) => [now(bit), next(bit)]);
    const ends = diagrams.cube(variables, (variable) => (variable & 1 ? target : source)[variable >> 1] === 1);
    const edge = partition.edgeAmong(diagrams.intersection(ends, this.guard));
    if (!edge) throw new Error("no step joins two states of a symbolic path");
    return edge;
  }
}

/** Conditions on edges. A fair cycle has each of `justice`, and of each pair in `compassion` the second if it has the first. */
export interface FairnessConditions {
  readonly justice: readonly Node[];
  readonly compassion: readonly (readonly [Node, Node])[];
}

export class BinaryLabels implements EdgeLabels<BinaryRelation> {
  readonly fairness: Fairness;
  readonly used: bigint;
  /** By bit: the edges that have it. */
  private readonly edges: ReadonlyMap<bigint, Node>;

  /** The caller keeps the conditions alive. */
  constructor({ justice, compassion }: FairnessConditions) {
    this.edges = new Map([...compassion.flat(), ...justice.map(not)].map((edges, index) => [1n << BigInt(index), edges]));
    this.used = (1n << BigInt(this.edges.size)) - 1n;
    this.fairness = new Fairness(compassion.reduce((requests) => (requests << 2n) | 1n, 0n));
  }

  private conditionOf(bit: bigint, isSet: boolean): Node {
    const edges = this.edges.get(bit) ?? FALSE;
    return isSet ? edges : not(edges);
  }

  edgesBy(relation: BinaryRelation, bit: bigint, isSet: boolean): BinaryRelation {
    return relation.where(this.conditionOf(bit, isSet));
  }

  withLabel(relation: BinaryRelation, label: bigint): BinaryRelation {
    return [...this.edges.keys()].reduce((left, bit) => this.edgesBy(left, bit, (label & bit) !== 0n), relation);
  }

  withoutRequests({ states, product }: Core<BinaryRelation>, request: bigint, sources: Node): Core<BinaryRelation> {
    const { diagrams, partition } = product;
    const requests = this.conditionOf(request, true);
    const dropped = diagrams.intersection(sources, requests);
    if (product.isOnStates(requests)) return { states: diagrams.difference(states, dropped), product };
    const guard = diagrams.difference(product.guard, dropped);
    return { states, product: guard === product.guard ? product : new BinaryRelation(partition, product.sources, guard) };
  }

  heldBy({ guard }: BinaryRelation): Node[] {
    return [guard];
  }

  edgeFrom(relation: BinaryRelation, source: Row, targets: Node): CycleEdge {
    const target = relation.pick(relation.image("forward", relation.singleton(source), targets));
    const values = relation.edgeBetween(source, target);
    let label = 0n;
    for (const [bit, edges] of this.edges)
      if (relation.diagrams.evaluate(edges, (variable) => values[variable] === 1)) label |= bit;
    return { target, label };
  }
}
