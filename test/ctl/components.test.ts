import { expect, test } from "vitest";
import { Budget } from "../../src/budget/budget.js";
import { stronglyConnectedComponents } from "../../src/logic/components.js";
import { Region } from "../../src/lts/next-state.js";
import { seededRandom } from "../../src/lts/random.js";
import { EdgeTable, EdgeWriter } from "../../src/search/edge-table.js";
import { Components } from "../../src/search/graph/components.js";
import { RecordedGraph } from "../../src/search/graph/recorded-graph.js";

function recorded(edges) {
  const budget = new Budget();
  const table = new EdgeTable(true);
  budget.finish(table.grow(edges.length, 0));
  const writer = new EdgeWriter(table);
  for (const [state, own] of edges.entries()) {
    const [targets, labels, regions] = [own.map(({ to }) => to), own.map(({ label }) => label), own.map(() => Region.inside)];
    writer.record(state, Region.inside, { ends: [own.length], targets, labels, regions }, 0);
  }
  return new RecordedGraph({ edges: table, size: edges.length, budget, system: {} });
}

const described = (members, all, any) => `${[...members].sort()} ${all} ${any}`;

test.each([0, 3, 1000])("the components and their labels are right when peeling may waste %i visits", (peeling) => {
  let found = 0;
  for (let seed = 0; seed < 500; seed++) {
    const below = seededRandom(seed);
    const size = 1 + below(30);
    const edges = Array.from({ length: size }, () =>
      Array.from({ length: below(4) }, () => ({ to: below(size), label: below(8) })),
    );
    const within = Uint8Array.from(edges, () => Math.min(1, below(8)));
    const successors = (state) => (within[state] ? edges[state].map(({ to }) => to) : []);
    const expected = stronglyConnectedComponents(size, successors).flatMap((members) => {
      const labels = members
        .flatMap((state) => edges[state].filter(({ to }) => within[to] && members.includes(to)))
        .map(({ label }) => label);
      return labels.length === 0
        ? []
        : described(
            members,
            labels.reduce((a, b) => a & b),
            labels.reduce((a, b) => a | b),
          );
    });
    const heard = [];
    Array.from(new Components(recorded(edges), (...component) => heard.push(described(...component))).visitAll(within, peeling));
    expect(heard.sort(), `seed ${seed}`).toEqual(expected.sort());
    found += heard.length;
  }
  expect(found).toBeGreaterThan(400);
});
