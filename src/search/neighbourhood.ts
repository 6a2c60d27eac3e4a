import type { Work } from "../budget/work.js";
import type { Edge } from "./explorer.js";
import type { StateGraph } from "./state-graph.js";

const BATCH = 128;
const EDGES_PER_STATE = 64;
/** An edge with this label can lead to a cycle but not be part of one, since its fairness is not known. */
export const UNKNOWN_LABEL = 2 ** 31;

/** The part of a graph around some states, with its edges at hand. Its nodes are numbered from 0, the initial states first. */
export class Neighbourhood {
  /** The state of each node. */
  readonly states: number[] = [];
  readonly violations = new Set<number>();
  /** For each state, its node plus one. */
  private nodes = new Int32Array(0);
  private readonly firstEdges: number[] = [];
  private readonly nextEdges: number[] = [];
  private readonly targets: number[] = [];
  private readonly labels: number[] = [];

  /** An edge whose label has one of the `banned` bits counts as unknown. */
  constructor(
    readonly graph: StateGraph,
    private readonly banned: bigint = 0n,
  ) {
    for (let state = 0; state < graph.initialStates; state++) this.nodeOf(state);
  }

  nodeOf(state: number): number {
    if (state >= this.nodes.length) this.nodes = this.graph.budget.withRoom(this.nodes, this.graph.size);
    if (this.nodes[state] === 0) {
      this.nodes[state] = this.states.push(state);
      this.firstEdges.push(-1);
    }
    return this.nodes[state] - 1;
  }

  connect(source: number, target: number, label: number): void {
    const from = this.nodeOf(source);
    this.targets.push(this.nodeOf(target));
    const isBanned = this.banned !== 0n && label !== UNKNOWN_LABEL && (this.graph.labels.bitsOf(label) & this.banned) !== 0n;
    this.labels.push(isBanned ? UNKNOWN_LABEL : label);
    this.firstEdges[from] = this.nextEdges.push(this.firstEdges[from]) - 1;
  }

  /** Expands up to `limit` states, outwards from the nodes that it has. */
  *grow(limit: number): Work {
    const { graph, states } = this;
    const batch = new Int32Array(BATCH);
    for (let next = 0; next < Math.min(limit, states.length); ) {
      const offered = Math.min(BATCH, states.length - next);
      for (let index = 0; index < offered; index++) batch[index] = states[next + index];
      const expansion = graph.expand(batch, offered) ?? (yield* graph.resolve(batch[0], "some"));
      if (!expansion) {
        this.violations.add(next++);
        continue;
      }
      const { count, ends, targets, labels } = expansion;
      for (let source = 0, edge = 0; source < count; source++) {
        for (; edge < ends[source]; edge++) this.connect(batch[source], targets[edge], graph.hasLabels ? labels[edge] : 0);
      }
      next += count;
      // A few steps with a great many successors use up the effort as well.
      if (this.targets.length > EDGES_PER_STATE * limit) return;
      yield;
    }
  }

  successorsOf(node: number): Edge[] {
    this.graph.budget.check();
    const edges: Edge[] = [];
    for (let edge = this.firstEdges[node]; edge >= 0; edge = this.nextEdges[edge]) {
      if (this.labels[edge] !== UNKNOWN_LABEL) edges.push({ target: this.targets[edge], label: this.labels[edge] });
    }
    return edges;
  }

  /** The shortest path of at least one edge from one of some nodes that ends with a wanted edge. For a cycle it stays among the `allowed` nodes. */
  shortestPath(
    from: readonly number[],
    wanted: (target: number, label: number) => boolean,
    allowed?: ReadonlySet<number>,
  ): { readonly start: number; readonly edges: Edge[] } | undefined {
    const { targets, labels } = this;
    const parents = new Int32Array(this.states.length).fill(-1);
    const arrivals = new Int32Array(this.states.length);
    const queue = [...from];
    for (const node of from) parents[node] = node;
    for (const node of queue) {
      this.graph.budget.check();
      for (let edge = this.firstEdges[node]; edge >= 0; edge = this.nextEdges[edge]) {
        const target = targets[edge];
        if (allowed && (!allowed.has(target) || labels[edge] === UNKNOWN_LABEL)) continue;
        if (wanted(target, labels[edge])) {
          const path = [edge];
          let start = node;
          for (; parents[start] !== start; start = parents[start]) path.push(arrivals[start]);
          return { start, edges: path.reverse().map((taken) => ({ target: targets[taken], label: labels[taken] })) };
        }
        if (parents[target] >= 0) continue;
        parents[target] = node;
        arrivals[target] = edge;
        queue.push(target);
      }
    }
    return undefined;
  }
}
