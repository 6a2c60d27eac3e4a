import fc from "fast-check";
import { expect, test } from "vitest";
import { stronglyConnectedComponents } from "../../src/logic/components.js";
import { reachableFrom } from "./lasso.js";

const graphs = fc
  .integer({ min: 1, max: 12 })
  .chain((count) => fc.array(fc.array(fc.nat(count - 1), { maxLength: 3 }), { minLength: count, maxLength: count }));

test("components are the classes of mutual reachability, last first", () => {
  const property = fc.property(graphs, (graph) => {
    const successorsOf = (node: number) => graph[node];
    const components = stronglyConnectedComponents(graph.length, successorsOf);
    expect(components.flat().sort((a, b) => a - b)).toEqual([...graph.keys()]);
    const indexOf = (node: number) => components.findIndex((component) => component.includes(node));
    for (const from of graph.keys()) {
      const reached = reachableFrom(from, successorsOf).add(from);
      for (const to of graph.keys()) {
        if (reached.has(to)) expect(indexOf(to)).toBeLessThanOrEqual(indexOf(from));
        else expect(indexOf(to)).not.toBe(indexOf(from));
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("mutually reachable nodes share a component however long the cycle", () => {
  const count = 200_000;
  expect(stronglyConnectedComponents(count, (node) => [(node + 1) % count])).toHaveLength(1);
});

test("an empty graph has no components", () => {
  expect(stronglyConnectedComponents(0, () => [])).toEqual([]);
});
