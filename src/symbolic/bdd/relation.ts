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
    return direction === "forward"
      ? diagrams.intersection(partition.image(direction, diagrams.intersection(set, sources), guard), bound)
      : diagrams.intersection(partition.image(direction, set, guard), diagrams.intersection(bound, sources));
  }

  *closure(direction: Direction, start: Node, bound: Node): Work<Node> {
    const { diagrams } = this;
    const leave = diagrams.scope();
    const search = new ChainedSearch(this, direction, start, bound);
    while (!search.isDone) {
      search.advance();
      leave(...search.nodes);
      yield* diagrams.pause();
    }
    return search.seen;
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

/** A process keeps its turn for at most so many steps. */
const LONGEST_TURN = 64;

/** Finds what a set leads to. Processes take turns, each from all that is found so far (Roig, Cortadella and Pastor 1995). */
export class ChainedSearch {
  seen: Node;
  /** The states that the last step has found. */
  fresh: Node;
  private readonly processes: readonly BinaryRelation[];
  /** By process: the states from which it has taken its steps. */
  private readonly expanded: Node[];
  private turn = { process: 0, steps: 0 };

  constructor(
    { partition, sources, guard }: BinaryRelation,
    private readonly direction: Direction,
    start: Node,
    private readonly bound: Node,
  ) {
    this.seen = this.fresh = start;
    this.processes = (partition.processes.length > 0 ? partition.processes : [partition]).map(
      (own) => new BinaryRelation(own, sources, guard),
    );
    this.expanded = this.processes.map(() => FALSE);
  }

  get nodes(): Node[] {
    return [this.seen, this.fresh, ...this.expanded];
  }

  get isDone(): boolean {
    return this.seen === this.bound || this.expanded.every((states) => states === this.seen);
  }

  advance(): void {
    const { seen, expanded, turn, processes } = this;
    const relation = processes[turn.process];
    const { diagrams } = relation;
    const from = turn.steps > 0 ? this.fresh : diagrams.difference(seen, expanded[turn.process]);
    this.fresh = diagrams.difference(relation.image(this.direction, from, this.bound), seen);
    this.seen = diagrams.union(seen, this.fresh);
    expanded[turn.process] = seen;
    if (this.fresh === FALSE || ++turn.steps === LONGEST_TURN)
      this.turn = { process: (turn.process + 1) % processes.length, steps: 0 };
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
