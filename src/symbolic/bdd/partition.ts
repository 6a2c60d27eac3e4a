// A relation as a conjunction of clusters, with each variable quantified as soon as no later cluster has it
// (Burch, Clarke and Long 1991; the order of the clusters is after Ranjan et al. 1995).
import type { Work } from "../../budget/work.js";
import type { Node } from "../diagrams/forest.js";
import type { Direction } from "../moves.js";
import type { Bdd, BitVariable } from "./bdd.js";
import { next, now } from "./bdd.js";
import { FALSE, TRUE } from "./table.js";
import { WholeRelation } from "./whole.js";

const MOST_CLUSTER_NODES = 2500;

/** Joins neighbours while the result stays small. */
export function* clustered(bdd: Bdd, parts: readonly Node[]): Work<Node[]> {
  const leave = bdd.scope();
  const clusters = [TRUE];
  let size = 0;
  for (const part of parts) {
    const own = bdd.sizeOf(part);
    const joined = Math.max(size, own) > MOST_CLUSTER_NODES ? undefined : bdd.intersection(clusters[clusters.length - 1], part);
    size = joined === undefined ? Number.POSITIVE_INFINITY : bdd.sizeOf(joined);
    if (joined !== undefined && size <= MOST_CLUSTER_NODES) clusters[clusters.length - 1] = joined;
    else {
      clusters.push(part);
      size = own;
    }
    leave(...clusters);
    yield* bdd.pause();
  }
  return clusters.filter((cluster) => cluster !== TRUE);
}

interface Schedule {
  /** The variables to quantify that no cluster has. */
  readonly unused: Node;
  readonly stages: readonly { readonly cluster: Node; readonly cube: Node }[];
}

/** It lives as long as the scope that made it, or as long as its `nodes` are held. */
export class Partition {
  readonly whole: WholeRelation;
  private readonly schedules: Record<Direction, Schedule>;

  /** Inputs have no next value, and are no part of a state. */
  constructor(
    readonly bdd: Bdd,
    readonly clusters: readonly Node[],
    readonly stateBits: readonly number[],
    readonly inputBits: readonly number[],
    /** In an asynchronous system: relations with few clusters, one for each process, whose union is this one. */
    readonly processes: readonly Partition[] = [],
  ) {
    const supports = new Map(clusters.map((cluster) => [cluster, [...bdd.supportOf(cluster)]]));
    const inputs = inputBits.map(now);
    this.whole = new WholeRelation(bdd, processes.length > 0 ? processes.map((own) => own.clusters) : [clusters], inputs);
    this.schedules = {
      forward: this.schedule(supports, stateBits.map(now), inputs),
      backward: this.schedule(supports, stateBits.map(next), inputs),
    };
  }

  get nodes(): Node[] {
    const cubes = Object.values(this.schedules).flatMap(({ unused, stages }) => [unused, ...stages.map(({ cube }) => cube)]);
    return [this.whole.node ?? FALSE, ...this.clusters, ...cubes, ...this.processes.flatMap(({ nodes }) => nodes)];
  }

  /** In step with another relation, which adds some bits. */
  along(clusters: readonly Node[], bits: readonly number[]): Partition {
    const processes = this.processes.map((process) => process.along(clusters, bits));
    return new Partition(this.bdd, [...this.clusters, ...clusters], [...this.stateBits, ...bits], this.inputBits, processes);
  }

  private schedule(
    supports: ReadonlyMap<Node, BitVariable[]>,
    given: readonly BitVariable[],
    inputs: readonly BitVariable[],
  ): Schedule {
    const waiting = new Map(supports);
    const present = new Set(given);
    /** For each variable to quantify: the number of waiting clusters that have it. */
    const uses = new Map([...given, ...inputs].map((variable) => [variable, 0]));
    const addUses = (support: readonly BitVariable[], change: number): void => {
      for (const variable of support) if (uses.has(variable)) uses.set(variable, (uses.get(variable) ?? 0) + change);
    };
    const doneAmong = (variables: readonly BitVariable[]): Node => this.bdd.cube(variables.filter((own) => uses.get(own) === 0));
    const gainOf = (support: readonly BitVariable[]): number =>
      support.reduce((sum, variable) => sum + 1 / (uses.get(variable) ?? Infinity) ** 2 - (present.has(variable) ? 0 : 1), 0);
    for (const support of waiting.values()) addUses(support, 1);
    const unused = doneAmong([...uses.keys()]);
    const stages = [];
    while (waiting.size > 0) {
      this.bdd.table.budget.check();
      const gains = [...waiting].map(([cluster, support]) => ({ cluster, support, gain: gainOf(support) }));
      const { cluster, support } = gains.reduce((best, other) => (other.gain > best.gain ? other : best));
      waiting.delete(cluster);
      addUses(support, -1);
      for (const variable of support) present.add(variable);
      stages.push({ cluster, cube: doneAmong(support) });
    }
    return { unused, stages };
  }

  /** Over the edges on which `guard` is true. */
  image(direction: Direction, set: Node, guard: Node): Node {
    const { operations } = this.bdd;
    const { unused, stages } = this.schedules[direction];
    let product = operations.andExists(direction === "forward" ? set : operations.shift(set, 1), guard, unused);
    for (const { cluster, cube } of stages) product = operations.andExists(product, cluster, cube);
    return this.bdd.keep(direction === "forward" ? operations.shift(product, -1) : product);
  }

  /** The values of all variables on one of the edges on which `edges` is true, if there is one. `edges` should leave little open. */
  edgeAmong(edges: Node): Uint8Array | undefined {
    const { bdd } = this;
    const left = this.clusters.reduce((all, cluster) => bdd.operations.and(all, cluster), edges);
    return left === FALSE ? undefined : bdd.satisfying(left);
  }
}
