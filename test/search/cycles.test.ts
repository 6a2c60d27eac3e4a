// The searches on random graphs, beside a plain check of strongly connected components.
import { expect, test } from "vitest";
import { seededRandom } from "../../src/promela/codegen/random.js";
import { BreadthFirst } from "../../src/search/breadth-first.js";
import { DepthFirst } from "../../src/search/depth-first.js";
import { newEdgeTable } from "../../src/search/edge-table.js";
import { Search } from "../../src/search/search.js";
import { Region } from "../../src/store/graph.js";
import { Labels } from "../../src/store/labels.js";

const PIDS = [0, 1, 5, 31, 40, 200];

function randomNodes(seed, fair) {
  const below = seededRandom(seed);
  const count = 1 + below(14);
  const pids = fair ? PIDS.slice(0, 1 + below(PIDS.length)) : [];
  return Array.from({ length: count }, () => ({
    region: [Region.outside, Region.inside, Region.inside, Region.inside, Region.accepting][below(5)],
    edges: Array.from({ length: below(4) }, () => ({ to: below(count), neglected: pids.filter(() => below(2) === 0) })),
  }));
}

/** Numbers the nodes as they are found, and expands a varying number at once, as a real store does. */
function graphOf(nodes, fair) {
  const found = [0];
  const parents = [0];
  const labels = new Labels();
  const labelOf = ({ neglected }) => {
    const words = new Int32Array(8);
    for (const pid of neglected) words[pid >> 5] |= 1 << pid;
    return labels.of(words);
  };
  return {
    fair,
    found,
    labelOf,
    transitions: 0,
    stateBytes: 4,
    get size() {
      return found.length;
    },
    get stored() {
      return found.length;
    },
    stemOf(state) {
      return state === 0 ? [0] : [...this.stemOf(parents[state]), state];
    },
    regionOf: (state) => nodes[found[state]].region,
    firstNeglected: (label, pid) => labels.firstNeglected(label, pid),
    expand(states, offered) {
      const count = Math.min(offered, 1 + (states[0] % 3));
      const expansion = { count, ends: [], targets: [], labels: [], regions: [], status: "complete" };
      for (const state of states.slice(0, count)) {
        for (const edge of nodes[found[state]].edges) {
          if (!found.includes(edge.to)) parents[found.push(edge.to) - 1] = state;
          expansion.targets.push(found.indexOf(edge.to));
          expansion.labels.push(labelOf(edge));
          expansion.regions.push(nodes[edge.to].region);
        }
        expansion.ends.push(expansion.targets.length);
      }
      return expansion;
    },
  };
}

function reachable(nodes, from, allowed) {
  const seen = new Set([from]);
  for (const node of seen) for (const { to } of nodes[node].edges) if (allowed(to)) seen.add(to);
  return seen;
}

const isFair = (edges) => edges.length > 0 && PIDS.every((pid) => edges.some(({ neglected }) => !neglected.includes(pid)));

function hasFairAcceptingCycle(nodes) {
  const inside = (node) => nodes[node].region !== Region.outside;
  return [...reachable(nodes, 0, () => true)].some((node) => {
    if (nodes[node].region !== Region.accepting) return false;
    const component = [...reachable(nodes, node, inside)].filter((other) => reachable(nodes, other, inside).has(node));
    return isFair(component.flatMap((member) => nodes[member].edges.filter(({ to }) => component.includes(to))));
  });
}

function expectValidLasso(nodes, graph, { stem, cycle }) {
  const nodeOf = (state) => nodes[graph.found[state]];
  const edgesBetween = (from, to) => nodeOf(from).edges.filter((edge) => edge.to === graph.found[to]);
  expect(stem[0]).toBe(0);
  for (let step = 1; step < stem.length; step++) expect(edgesBetween(stem[step - 1], stem[step])).not.toEqual([]);
  expect(cycle.at(-1).target).toBe(stem.at(-1));
  const taken = cycle.map(({ target, label }, step) =>
    edgesBetween(cycle.at(step - 1).target, target).find((edge) => graph.labelOf(edge) === label),
  );
  expect(isFair(taken)).toBe(true);
  const regions = cycle.map(({ target }) => nodeOf(target).region);
  expect(regions).toContain(Region.accepting);
  expect(regions).not.toContain(Region.outside);
}

test.each([false, true])("both search orders find a cycle exactly when there is one (fair: %s)", (fair) => {
  const [mainEdges, probeEdges] = [newEdgeTable(2 ** 22), newEdgeTable(2 ** 22)];
  const party = (nodes, Explorer, edges) => {
    const graph = graphOf(nodes, fair);
    return { graph, explorer: new Explorer(graph, edges) };
  };
  let violated = 0;
  for (let seed = 0; seed < 4000; seed++) {
    const nodes = randomNodes(seed, fair);
    const expected = hasFairAcceptingCycle(nodes);
    violated += Number(expected);

    const search = new Search(party(nodes, BreadthFirst, mainEdges), {
      ordered: false,
      slice: 1 + (seed % 4),
      makeProbe: () => party(nodes, DepthFirst, probeEdges),
    });
    Array.from(search.run());
    expect(search.finding !== undefined, `seed ${seed}`).toBe(expected);
    if (expected) expectValidLasso(nodes, search.finding.graph, search.finding.counterexample);
    else expect(search.main.graph.size).toBe(reachable(nodes, 0, () => true).size);

    const { graph, explorer: dive } = party(nodes, DepthFirst, probeEdges);
    while (!dive.finished) dive.advance(2);
    expect(dive.found !== undefined, `seed ${seed}`).toBe(expected);
    if (expected) expectValidLasso(nodes, graph, dive.found);
  }
  expect(violated).toBeGreaterThan(400);
});
