// Every search and every store on transition systems that are not Promela's, beside plain algorithms on the same lists.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { describe, expect, inject, test } from "vitest";
import { Budget } from "../../src/budget/budget.js";
import { Region } from "../../src/lts/next-state.js";
import { seededRandom } from "../../src/lts/random.js";
import { nodeHost } from "../../src/node/host.js";
import { explain } from "../../src/search/ctl/explain.js";
import { Labelling } from "../../src/search/ctl/labelling.js";
import { RecordedGraph } from "../../src/search/graph/recorded-graph.js";
import { Probe } from "../../src/search/probe.js";
import { LayoutChanged, StateGraph } from "../../src/search/state-graph.js";
import { EXACT_TABLE } from "../../src/store/tables/kinds.js";
import { Resources } from "../../src/verify/resources.js";
import { planSearch } from "../../src/verify/strategy.js";
import { LONG, seedsFor } from "../effort.js";
import { listedSystems } from "./listed-system.js";

const REGIONS = [Region.outside, Region.inside, Region.inside, Region.inside, Region.accepting];
/** Some lie beyond the bits that fit in a label's own number. */
const PROCESSES = [0, 1, 5, 31, 40, 200];

const neglect = (process, { strong }) => 1n << BigInt(strong ? 2 * process : process);

function randomData(seed, { question, fair = question === "strongly-fair-cycle" }) {
  const below = seededRandom(seed);
  const count = 1 + below(14);
  const strong = question === "strongly-fair-cycle";
  const used = fair ? PROCESSES.slice(0, 1 + below(strong ? 3 : PROCESSES.length)) : [];
  const nodes = Array.from({ length: count }, () => {
    const ready = used.filter(() => below(3) > 0);
    const edges = Array.from({ length: below(4) }, () => {
      const movers = ready.filter(() => below(2) === 0);
      const bitOf = (process) => (movers.includes(process) ? BigInt(strong) * 2n : 1n) * neglect(process, { strong });
      return { to: below(count), movers, label: ready.reduce((bits, process) => bits | bitOf(process), 0n) };
    });
    return {
      region: REGIONS[below(5)],
      ready,
      edges,
      slow: below(4) === 0,
      fails: question === "reachability" && below(12) === 0,
    };
  });
  const initial = Math.min(count, 1 + below(3));
  const processes = fair ? 1 + used.at(-1) : 0;
  return { nodes, initial, narrow: initial + below(count), hasRegions: question !== "reachability", processes, used, strong };
}

/** By node, the distance from the nearest start. */
function distances({ nodes }, starts, allowed = () => true) {
  const found = new Map(starts.map((node) => [node, 0]));
  for (const [node, distance] of found)
    for (const { to } of nodes[node].edges) if (allowed(to) && !found.has(to)) found.set(to, distance + 1);
  return found;
}

const reachable = (data) => distances(data, [...Array(data.initial).keys()]);

/** Each edge is given with its source. */
function starved({ nodes, used, strong }, edges) {
  const canMove = (process) => edges[strong ? "some" : "every"](([from]) => nodes[from].ready.includes(process));
  return used.filter((process) => canMove(process) && !edges.some(([, { movers }]) => movers.includes(process)));
}

function hasFairCycle(data, among) {
  const { nodes } = data;
  const inside = (node) => among.includes(node) && nodes[node].region !== Region.outside;
  return among.some((node) => {
    if (nodes[node].region !== Region.accepting) return false;
    const members = [...distances(data, [node], inside).keys()].filter((other) => distances(data, [other], inside).has(node));
    const edges = members.flatMap((from) =>
      nodes[from].edges.filter(({ to }) => members.includes(to)).map((edge) => [from, edge]),
    );
    const unfair = starved(data, edges);
    if (edges.length === 0 || unfair.length === 0) return edges.length > 0;
    const rest = members.filter((member) => !unfair.some((process) => nodes[member].ready.includes(process)));
    return data.strong && hasFairCycle(data, rest);
  });
}

function expectReal(data, graph, { stem, cycle }) {
  const nodeOf = (state) => graph.vectorOf(state)[0];
  const edgesBetween = (from, to) => data.nodes[nodeOf(from)].edges.filter((edge) => edge.to === nodeOf(to));
  expect(nodeOf(stem[0])).toBeLessThan(data.initial);
  for (let step = 1; step < stem.length; step++) expect(edgesBetween(stem[step - 1], stem[step])).not.toEqual([]);
  if (!cycle) return expect(graph.violations.get(stem.at(-1))).toBe(`node ${nodeOf(stem.at(-1))}`);
  expect(nodeOf(cycle.at(-1).target)).toBe(nodeOf(stem.at(-1)));
  const taken = cycle.map(({ target, label }, step) => {
    const from = cycle.at(step - 1).target;
    return [nodeOf(from), edgesBetween(from, target).find((edge) => edge.label === graph.labels.bitsOf(label))];
  });
  expect(starved(data, taken)).toEqual([]);
  const regions = cycle.map(({ target }) => data.nodes[nodeOf(target)].region);
  expect(regions).toContain(Region.accepting);
  expect(regions).not.toContain(Region.outside);
}

const ownResources = new Resources(new Budget({ memoryBytes: 2 ** 30 }));

async function searched(data, { question, choice = {}, compressionWords = 2 ** 28 }, resources = ownResources) {
  const newSystem = listedSystems(data);
  for (;;) {
    await resources.reclaim();
    const tuning = { statesPerWorker: 1, compressionWords };
    const search = planSearch({ question, newSystem, choice, tuning, shortest: true }, resources);
    try {
      await resources.budget.run(search.run());
      return search;
    } catch (error) {
      if (!(error instanceof LayoutChanged)) throw error;
    }
  }
}

const BITS = { store: "bitstate", tableBits: 2 ** 22, hashes: 8 };
const STORES = { exact: {}, compact: { store: "compact" }, bitstate: BITS, swarm: { ...BITS, swarmTask: 3 } };

describe.each(Object.entries(STORES))("on the %s store", (name, choice) => {
  const seeds = name === "exact" ? seedsFor(300, 4000) : seedsFor(40, 500);

  test("a violation is found exactly when one is reachable", async () => {
    let violated = 0;
    for (const seed of seeds) {
      const data = randomData(seed, { question: "reachability" });
      const { finding, totals } = await searched(data, { question: "reachability", choice });
      const failing = [...reachable(data)].filter(([node]) => data.nodes[node].fails);
      expect(finding !== undefined, `seed ${seed}`).toBe(failing.length > 0);
      if (!finding) expect(totals.states).toBe(reachable(data).size);
      else expectReal(data, finding.graph, finding.counterexample);
      if (finding && name !== "swarm") expect(finding.counterexample.stem.length).toBe(failing[0][1] + 1);
      violated += Number(finding !== undefined);
    }
    expect(violated).toBeGreaterThan(seeds.length / 10);
  });

  test.each([["cycle", false], ["cycle", true], ...(name === "exact" ? [["strongly-fair-cycle", true]] : [])])(
    "a %s is found exactly when there is one (fair: %s)",
    async (question, fair) => {
      let violated = 0;
      for (const seed of seeds) {
        const data = randomData(seed, { question, fair });
        const { finding } = await searched(data, { question, choice });
        expect(finding !== undefined, `seed ${seed}`).toBe(hasFairCycle(data, [...reachable(data).keys()]));
        if (finding) expectReal(data, finding.graph, finding.counterexample);
        violated += Number(finding !== undefined);
      }
      expect(violated).toBeGreaterThan(seeds.length / 20);
    },
  );
});

test.each([false, true])("the probe alone finds a cycle in a small graph exactly when there is one (fair: %s)", (fair) => {
  const { budget } = ownResources;
  for (const seed of seedsFor(200, 4000)) {
    const drawn = randomData(seed, { question: "cycle", fair });
    // It would take only some of the successors that come in pieces.
    const data = { ...drawn, narrow: Number.POSITIVE_INFINITY, nodes: drawn.nodes.map((node) => ({ ...node, slow: false })) };
    const options = { budget, arena: ownResources.arenasOf("probe", 1), table: EXACT_TABLE, threads: 1, recordsEdges: true };
    const graph = new StateGraph(listedSystems(data)(), options);
    budget.finish(graph.start());
    const found = budget.finish(new Probe(graph).run());
    expect(found !== undefined, `seed ${seed}`).toBe(hasFairCycle(data, [...reachable(data).keys()]));
    if (found) expectReal(data, graph, found);
  }
});

test("CTL is judged in every initial state", async () => {
  for (const seed of seedsFor(200, 2000)) {
    const data = randomData(seed, { question: "whole-graph" });
    for (const node of data.nodes) node.region = Region.accepting;
    const { graph } = await searched(data, { question: "whole-graph" });
    const recorded = new RecordedGraph(graph);
    const valuesOf = (multiple) => recorded.setOf((state) => graph.evaluate(multiple, state, 1)[0]);
    const labelling = new Labelling(recorded, undefined, valuesOf);
    const goal = { kind: "condition", condition: 5 };
    const canReach = { kind: "EU", operand: goal };
    for (const formula of [goal, canReach]) graph.budget.finish(labelling.label(formula));
    const reaches = (start) => [...distances(data, [start]).keys()].some((node) => node % 5 === 0);
    expect(labelling.firstFalse(canReach), `seed ${seed}`).toBe(
      [...Array(data.initial).keys()].findIndex((start) => !reaches(start)),
    );
    if (labelling.firstFalse(canReach) < 0) expect(graph.budget.finish(explain(labelling, canReach))).toEqual({ stem: [0] });
  }
});

describe.runIf(LONG)("on threads", () => {
  const SIZE = 60_000;
  const script = join(inject("buildFolder"), "listed-worker.cjs");
  buildSync({ entryPoints: ["test/search/listed-worker.ts"], outfile: script, bundle: true, platform: "node" });

  /** A wide tree, whose last node has what is asked for. */
  function tree(last, hasRegions) {
    const children = (node) =>
      [1, 2, 3, 4].map((child) => ({ to: 4 * node + child, label: 0n, movers: [] })).filter(({ to }) => to < SIZE);
    const nodes = Array.from({ length: SIZE }, (_, node) => ({
      region: Region.accepting,
      edges: children(node),
      slow: node % 9001 === 0,
    }));
    Object.assign(nodes[SIZE - 1], last);
    return { nodes, initial: 1, narrow: SIZE / 2, hasRegions, processes: 0, used: [] };
  }

  test.each([
    ["reachability", STORES.exact, { fails: true }],
    ["reachability", STORES.compact, { fails: true }],
    ["reachability", STORES.bitstate, { fails: true }],
    ["cycle", STORES.exact, { edges: [{ to: SIZE - 1, label: 0n, movers: [] }] }],
  ])("%s on the store %j covers the graph, and finds what is at its end", async (question, choice, last) => {
    const resources = new Resources(new Budget({ memoryBytes: 2 ** 30 }), nodeHost(pathToFileURL(script)), 2);
    const plan = { question, choice: { ...choice, tableBits: 2 ** 26 }, compressionWords: 1000 };
    try {
      const { finding: none, totals } = await searched(tree({}, question === "cycle"), plan, resources);
      expect([none, totals, resources.pool.size]).toEqual([undefined, { states: SIZE, transitions: SIZE - 1 }, 1]);
      const data = tree(last, question === "cycle");
      const { finding } = await searched(data, plan, resources);
      expectReal(data, finding.graph, finding.counterexample);
    } finally {
      await resources.pool.stop();
    }
  });

  test("the frontier stays known while the threads expand it", async () => {
    const resources = new Resources(new Budget({ memoryBytes: 2 ** 30 }), nodeHost(pathToFileURL(script)), 2);
    const data = tree({}, false);
    const newSystem = listedSystems({ ...data, narrow: SIZE, nodes: data.nodes.map((node) => ({ ...node, slow: false })) });
    const tuning = { statesPerWorker: 1, compressionWords: 2 ** 28 };
    const search = planSearch({ question: "reachability", newSystem, choice: {}, tuning }, resources);
    const frontiers = [];
    for (const _ of search.run()) if (search.explorer.depth === 6) frontiers.push(search.explorer.frontier);
    await resources.pool.stop();
    expect(new Set(frontiers.map((frontier) => frontier.toFixed(2)))).toEqual(new Set(["0.75"]));
  });
});
