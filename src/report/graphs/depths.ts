// How far the nodes of a graph are from its start.
import type { Graph } from "./dot.js";

export function depthsOf({ nodes, edges }: Graph): number[] {
  const targets = nodes.map((): number[] => []);
  for (const { from, to } of edges) targets[from].push(to);
  const depths = [0];
  const queue = [0];
  for (const from of queue) {
    for (const to of targets[from]) {
      if (depths[to] !== undefined) continue;
      depths[to] = depths[from] + 1;
      queue.push(to);
    }
  }
  return depths;
}

/** Graphviz puts a hidden node wherever an edge crosses a row. */
export function rowsCrossed(graph: Graph): number {
  const depths = depthsOf(graph);
  return graph.edges.reduce((sum, { from, to }) => sum + Math.abs((depths[from] ?? 0) - (depths[to] ?? 0)), 0);
}
