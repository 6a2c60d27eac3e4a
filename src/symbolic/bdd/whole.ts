// A partitioned relation as one diagram without inputs, which saturation needs. It may be too large ever to be built.
import type { Node } from "../diagrams/forest.js";
import type { Bdd, BitVariable } from "./bdd.js";
import { FALSE, TRUE } from "./table.js";

/** It is small if it has at most so many nodes for each node of the clusters. */
const SMALL_RATIO = 3;

export class WholeRelation {
  node?: Node;
  /** Whether saturation has won the last race, or else the diagram is small. */
  isFavoured = false;
  /** The work that the next try at building it is likely to take. */
  cost = 0;
  private isSmall = false;

  /** The relation is the union of some conjunctions, which the caller keeps alive. */
  constructor(
    private readonly bdd: Bdd,
    private readonly conjunctions: readonly (readonly Node[])[],
    private readonly inputs: readonly BitVariable[],
  ) {}

  /** The diagram, if single images should use it. */
  get forImages(): Node | undefined {
    return this.isFavoured || this.isSmall ? this.node : undefined;
  }

  private joined(clusters: readonly Node[]): Node {
    const { bdd, inputs } = this;
    const lastUses = new Map<BitVariable, number>();
    if (inputs.length > 0)
      for (const [index, cluster] of clusters.entries())
        for (const variable of bdd.supportOf(cluster)) lastUses.set(variable, index);
    return clusters.reduce(
      (all, cluster, index) =>
        bdd.operations.andExists(all, cluster, bdd.cube(inputs.filter((input) => lastUses.get(input) === index))),
      TRUE,
    );
  }

  /** It may be given up for its work. */
  build(): void {
    const { bdd, conjunctions } = this;
    const { operations } = bdd;
    const before = operations.work;
    try {
      this.node = conjunctions.reduce((all, clusters) => operations.or(all, this.joined(clusters)), FALSE);
    } finally {
      this.cost = Math.max(this.cost, operations.work - before);
    }
    const nodes = conjunctions.flat().reduce((sum, cluster) => sum + bdd.sizeOf(cluster), 0);
    this.isFavoured = this.isSmall = bdd.sizeOf(this.node) <= SMALL_RATIO * nodes;
  }

  /** A large diagram that has lost is dropped, since it would slow every collection and draw the order its own way. */
  hearOfRace(hasWon: boolean): void {
    this.isFavoured = hasWon;
    if (!hasWon && !this.isSmall) this.node = undefined;
  }
}
