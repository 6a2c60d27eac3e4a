import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { replay, verify } from "../../src/index.js";
import { arc, place, pnml, solverOf, structured, transition } from "./support.js";

const sourceOf = (name: string) => ({ path: `${name}.pnml`, text: readFileSync(`models/${name}.pnml`, "utf8") });
const LIMITS = { memoryBytes: 2 ** 29, threads: 1 };

test.each([
  ["philosophers", 82, 265, "violated"],
  ["philosophers-coloured", 82, 265, "violated"],
  ["philosophers-four-seats", 81, 260, "holds"],
  ["philosophers-coloured-four-seats", 81, 260, "holds"],
])("%s has %i markings and %i arcs", async (name, states, transitions, verdict) => {
  const source = sourceOf(name);
  const [counted] = (await verify(source, { ...LIMITS, count: true, engine: "explicit" })).checks;
  expect(counted.statistics).toMatchObject({ states, transitions });
  const { checks } = await verify(source, { ...LIMITS, checks: ["deadlock-free", "quasi-live", "live", "reversible"] });
  expect(checks.map(({ result }) => result)).toEqual([verdict, "holds", verdict, verdict]);
  expect(checks[0].statistics.states).toBe(states);
  if (verdict === "holds") return;
  expect(checks[0].trail.steps).toHaveLength(5);
  expect((await replay(source, checks[0].trail)).checks[0].result).toBe("violated");
});

test("an unbounded net gets the run that pumps, and the verdicts that can be had", () => {
  const formulas = ["AG idle + ready == 1", "EF buffer == 7", "AG EF buffer == 0"];
  const { answer, count } = solverOf(
    sourceOf("unbounded-buffer").text,
    formulas.map((formula) => ["ctl", formula]),
  );
  expect(count()).toBe("infinite");
  expect(answer("bounded")).toMatchObject({
    result: "violated",
    message: expect.stringMatching(/buffer$/),
    run: { pumps: true },
  });
  const results = ["deadlock-free", "quasi-live", ...formulas].map((name) => answer(name).result);
  expect(results).toEqual(["holds", "holds", "holds", "holds", "incomplete"]);
});

test("a count that grows for long is no pump, and large weights cost nothing", () => {
  const parts = [place("p", 300), place("q"), transition("t"), arc("p", "t"), arc("t", "q", 1_000_000)];
  const { answer, count } = solverOf(pnml(...parts));
  expect([count(), answer("bounded").value]).toEqual([301n, 300_000_000]);
});

test.each([11, 13, 17])("a place that goes from %i large weights up to the limit and down again loses no marking", (start) => {
  const [weight, rises] = [50_000_000, 19 - start];
  const places = [place("p", start * weight + 1), place("up", rises), place("down")];
  const arcs = [arc("up", "u"), arc("u", "p", weight), arc("p", "d", weight), arc("d", "down")];
  const { answer, count } = solverOf(pnml(...places, transition("u"), transition("d"), ...arcs), [["ctl", "AF p == 1"]]);
  expect([count(), answer("AF p == 1").result]).toEqual([BigInt(((rises + 1) * (start + 21)) / 2), "holds"]);
});

test("values that lie far apart cost nothing", () => {
  const arcs = [arc("once", "t"), arc("t", "p", 999_999_999), arc("too", "u"), arc("u", "p")];
  const { answer, count } = solverOf(
    pnml(place("p"), place("once", 1), place("too", 1), transition("t"), transition("u"), ...arcs),
  );
  expect([count(), answer("bounded").value]).toEqual([4n, 1e9]);
});

test("the explicit engine takes the successors of a long marking in small pieces", async () => {
  const colours = structured("type", '<finiteintrange start="1" end="100000"/>');
  const choices = Array.from({ length: 30 }, (_, at) => transition(`t${at}`) + arc("p", `t${at}`) + arc(`t${at}`, "q", 1 + at));
  const text = pnml(`<place id="long">${colours}</place>`, place("p", 1), place("q"), ...choices);
  const [counted] = (await verify({ path: "long.pnml", text }, { ...LIMITS, count: true, engine: "explicit" })).checks;
  expect(counted.statistics).toMatchObject({ states: 31, transitions: 30 });
});

test("the explicit engine's graph serves the formulas that follow", async () => {
  const ctlFormula = ["AG eat <= 2", "EF eat == 2", "AG EF eat[a]", "AG wait < 5", "EF eat == 3", "EG !eat[a]", "AF deadlock"];
  const source = { ...sourceOf("philosophers-coloured"), ctlFormula };
  const { checks } = await verify(source, { ...LIMITS, engine: "explicit" });
  expect(checks.map(({ result }) => result)).toEqual(["holds", "holds", "violated", "violated", "violated", "holds", "violated"]);
  expect([checks[1], checks[3]].map(({ trail }) => trail.steps.length)).toEqual([4, 5]);
});
