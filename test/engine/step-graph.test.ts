import { expect, test } from "vitest";
import { Budget } from "../../src/budget/budget.js";
import { seededRandom } from "../../src/lts/random.js";
import { Met, StepGraph } from "../../src/promela/interpreter/step-graph.js";
import { seedsFor } from "../effort.js";

/** Most nodes have one edge, often to the next node, so that there are long sequences without a choice. */
function randomNodes(below) {
  const count = 1 + below(below(8) === 0 ? 400 : 12);
  const isAcyclic = below(3) === 0;
  return Array.from({ length: count }, (_, node) => {
    const targets = Array.from({ length: [0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3][below(11)] }, () =>
      below(2) ? node + 1 : below(count),
    );
    return { edges: targets.filter((to) => to < count && (!isAcyclic || to > node)), exits: below(8) === 0 };
  });
}

/** The nodes that a path of at least one edge leads to. */
function reachedFrom(nodes, start) {
  const reached = new Set(nodes[start].edges);
  for (const node of reached) for (const to of nodes[node].edges) reached.add(to);
  return reached;
}

/** Searches as the scheduler does, and keeps the node of the last loop each time that it hears of an endless one. */
function search(nodes) {
  const graph = new StepGraph(new Budget());
  const found = { entered: new Set(), loops: [], endless: [] };
  const backtrackTo = (depth) => {
    graph.backtrackTo(depth);
    if (graph.foundEndless) found.endless.push(found.loops.at(-1));
    graph.foundEndless = false;
  };
  const visit = (node, depth, isOnly) => {
    backtrackTo(depth);
    const own = graph.enter(Int32Array.of(-1, node, node, node), 1, 1 + (node % 3), depth, isOnly);
    if (own === Met.loop) found.loops.push(node);
    if (own < 0) return;
    found.entered.add(node);
    const { edges, exits } = nodes[node];
    if (exits) graph.exitFrom(own);
    for (const to of edges) visit(to, own, edges.length === 1 && !exits);
  };
  visit(0, 0, false);
  backtrackTo(0);
  return found;
}

test.each(seedsFor(2, 40))("a step's graph agrees with plain reachability on the random graphs of seed %i", (seed) => {
  const below = seededRandom(seed);
  const kinds = new Set();
  for (let round = 0; round < 300; round++) {
    const nodes = randomNodes(below);
    const reach = new Map([0, ...reachedFrom(nodes, 0)].map((node) => [node, reachedFrom(nodes, node)]));
    const onCycles = [...reach.keys()].filter((node) => reach.get(node).has(node));
    const trapped = onCycles.filter((node) => [...reach.get(node)].every((to) => !nodes[to].exits && reach.get(to).has(node)));
    const componentsOf = (members) => new Set(members.map((node) => Math.min(...reach.get(node))));

    const { entered, loops, endless } = search(nodes);
    expect(entered).toEqual(new Set(reach.keys()));
    expect(onCycles).toEqual(expect.arrayContaining(loops));
    expect(loops.length > 0).toBe(onCycles.length > 0);
    expect(trapped).toEqual(expect.arrayContaining(endless));
    expect(componentsOf(endless)).toEqual(componentsOf(trapped));
    kinds.add(trapped.length > 0 ? "endless" : onCycles.length > 0 ? "loops" : "acyclic");
  }
  expect(kinds.size).toBe(3);
});
