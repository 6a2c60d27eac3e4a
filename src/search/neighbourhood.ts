import type { StateGraph } from "../store/graph.js";
import { withRoom } from "../store/growing.js";
import type { Edge } from "./explorer.js";

const BATCH = 128;
/** An edge with this label can lead to a cycle but not be part of one, since its fairness is not known. */
export const UNKNOWN_LABEL = 2 ** 31;

/** The part of a graph around some states, with its edges at hand. Its nodes are numbered from 0, the initial state. */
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

  constructor(readonly graph: StateGraph) {
    this.nodeOf(0);
  }

  nodeOf(state: number): number {
    if (state >= this.nodes.length) this.nodes = withRoom(this.nodes, this.graph.size);
    if (this.nodes[state] === 0) {
      this.nodes[state] = this.states.push(state);
      this.firstEdges.push(-1);
    }
    return this.nodes[state] - 1;
  }

  connect(source: number, target: number, label: number): void {
    const from = this.nodeOf(source);
    this.targets.push(this.nodeOf(target));
    this.labels.push(label);
    this.firstEdges[from] = this.nextEdges.push(this.firstEdges[from]) - 1;
  }

  /** Expands up to `limit` states, outwards from the nodes that it has. */
  grow(limit: number): void {
    const { graph, states } = this;
    const batch = new Int32Array(BATCH);
    for (let next = 0; next < Math.min(limit, states.length); ) {
      const offered = Math.min(BATCH, states.length - next);
      for (let index = 0; index < offered; index++) batch[index] = states[next + index];
      const { count, ends, targets, labels, status } = graph.expand(batch, offered);
      if (status === "violation") this.violations.add(next);
      for (let source = 0, edge = 0; source < count; source++) {
        for (; edge < ends[source]; edge++) this.connect(batch[source], targets[edge], graph.fair ? labels[edge] : 0);
      }
      // A round that comes in parts may be endless, and so may the next.
      if (status === "partial") return;
      next += count;
    }
  }

  successorsOf(node: number): Edge[] {
    const edges: Edge[] = [];
    for (let edge = this.firstEdges[node]; edge >= 0; edge = this.nextEdges[edge]) {
      if (this.labels[edge] !== UNKNOWN_LABEL) edges.push({ target: this.targets[edge], label: this.labels[edge] });
    }
    return edges;
  }

  /** The shortest path of at least one edge that ends with a wanted one and, for a cycle, stays among the `allowed` nodes. */
  shortestPath(
    from: number,
    wanted: (target: number, label: number) => boolean,
    allowed?: ReadonlySet<number>,
  ): Edge[] | undefined {
    const { targets, labels } = this;
    const parents = new Int32Array(this.states.length).fill(-1);
    const arrivals = new Int32Array(this.states.length);
    const queue = [from];
    parents[from] = from;
    for (const node of queue) {
      for (let edge = this.firstEdges[node]; edge >= 0; edge = this.nextEdges[edge]) {
        const target = targets[edge];
        if (allowed && (!allowed.has(target) || labels[edge] === UNKNOWN_LABEL)) continue;
        if (wanted(target, labels[edge])) {
          const path = [edge];
          for (let at = node; at !== from; at = parents[at]) path.push(arrivals[at]);
          return path.reverse().map((taken) => ({ target: targets[taken], label: labels[taken] }));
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
