import { describe, expect, test } from "vitest";
import { Scratch, tspin } from "../cli/tspin.js";
import { longTest } from "../effort.js";
import { ENGINES, hostForTests } from "../engine/run-check.js";
import { lastCheck, replayed, reportOf, verdictOf } from "./support.js";

/** From 0 it goes round through 1, or on to 2 and 3, where it stays. */
const FORK = `byte s; active proctype P() { end: do
  :: d_step { s == 0; s = 1 } :: d_step { s == 1; s = 0 } :: d_step { s == 0; s = 2 } :: d_step { s == 2; s = 3 } od }\n`;
const ENDLESS = "int a, b; init { do :: a++ :: b++ od }\n";
const GRID = "byte d[4]; active [4] proctype P() { do :: d[_pid] = (d[_pid] + 1) % 12 od }\n";

describe("explanations", () => {
  test("a failure that no run can show names its state and subformula", async () => {
    const { violation, trail } = await lastCheck(FORK, { ctlFormula: "AG (s != 1 -> EF s == 0)" });
    expect(violation.subformula).toMatchObject({ text: "EF s == 0", value: false, step: 1 });
    expect(violation.subformula.state.globals).toEqual([{ name: "s", values: ["2"] }]);
    expect((await replayed(FORK, trail)).violation.message).toBe("`EF s == 0` is false in the state after step 1");
  });

  test("a true universal formula has no trail", async () => {
    expect(await lastCheck(FORK, { ctlFormula: "AG EF s == 3" })).not.toHaveProperty("trail");
  });

  test("the witness of EG is a lasso", async () => {
    const { trail } = await lastCheck(FORK, { ctlFormula: "EG s < 2" });
    expect([trail.cycleStart, trail.steps.length]).toEqual([0, 2]);
  });

  test.each(["EF s == 3", "AG s != 3", "AG EF s == 0"])(
    "a trail of %s that is cut short confirms nothing",
    async (ctlFormula) => {
      const { trail } = await lastCheck(FORK, { ctlFormula });
      expect((await replayed(FORK, { ...trail, steps: trail.steps.slice(0, -1) })).result).toBe("incomplete");
    },
  );

  test("the command saves witnesses after counterexamples, and replays both", () => {
    const folder = new Scratch({ "m.pml": `${FORK}ctl reach { EF s == 3 } ctl stay { AG s < 2 }` });
    const { checks } = JSON.parse(folder.tspin(["-a", "--json", "m.pml"]).stdout);
    expect(checks[1]).toMatchObject({ result: "holds", witness: { line: 3 } });
    expect(checks[2]).toMatchObject({ result: "violated", violation: { kind: "property" }, trail: "m.pml.trail" });
    expect(checks.slice(1).map(({ trail }) => folder.tspin(["-t", "-k", trail, "m.pml"]).status)).toEqual([0, 1]);
  });
});

describe("searches", () => {
  test.each([
    ["EF (a == 40 && b == 60)", "holds"],
    ["AG a + b < 100", "violated"],
  ])("%s is answered without the whole graph", async (ctlFormula, verdict) => {
    const { result, story } = await lastCheck(ENDLESS, { ctlFormula });
    expect([result, story.length]).toEqual([verdict, 100]);
  });

  test("a goal is still found when the shared graph is too large", async () => {
    const text = `${ENDLESS}ctl home { AG EF a == 0 } ctl far { EF a == 9 }`;
    const { checks } = await reportOf(text, { checks: ["home", "far"], memoryBytes: 2 ** 23 });
    expect(checks.map(({ result, reason }) => [result, reason])).toEqual([
      ["incomplete", "out of memory"],
      ["holds", undefined],
    ]);
  });

  longTest("formulas share one graph, on any number of threads", async () => {
    const text = `${GRID}ctl { AG EF d[0] + d[1] == 22 } ctl { AG d[0] < 11 } ctl { AG AF d[3] == 0 } ctl { EG d[3] == 0 }`;
    const threaded = { threads: 2, host: hostForTests(), tuning: { ...ENGINES.kernel, statesPerWorker: 100 } };
    for (const options of [{}, threaded, { ...threaded, fair: true }, { ...threaded, strongFair: true }]) {
      const { checks } = await reportOf(text, { ...options, checks: (all) => all.slice(1) });
      const last = options.fair || options.strongFair ? ["holds", "violated"] : ["violated", "holds"];
      expect(checks.map(({ result }) => result)).toEqual(["holds", "violated", ...last]);
      expect(checks.map(({ statistics }) => statistics.states)).toEqual(Array(4).fill(12 ** 4));
    }
  });

  test.each([ENGINES.stepper, ENGINES.kernel])("an error in a proposition fails only its own formula", async (tuning) => {
    const text = `byte a[3]; ${FORK}ctl { AG EF a[s] == 0 } ctl { AG EF (s < 3 -> a[s] == 0) }`;
    const [, faulty, guarded] = (await reportOf(text, { tuning })).checks;
    expect([faulty.violation.kind, faulty.story.length, guarded.result]).toEqual(["runtime-error", 2, "holds"]);
  });

  test("an error in a process fails every formula, but a failed assertion none", async () => {
    const formulas = "ctl { AG EF x == 1 } ctl { AG x < 2 }";
    const kinds = async (body) =>
      (await reportOf(`byte x; init { ${body} } ${formulas}`)).checks.map(({ violation }) => violation?.kind);
    expect(await kinds("x = 1 / x")).toEqual(Array(3).fill("runtime-error"));
    expect(await kinds("assert(x); x = 1")).toEqual(["assertion", undefined, undefined]);
  });

  test("an atomic that may spin repeats the state before it", async () => {
    const text = "bit x, y; init { atomic { skip; do :: y = 1 - y :: break od; x = 1 } }";
    expect(await verdictOf(text, { ctlFormula: "EF x && EG !x && EX !x" })).toBe("holds");
    expect(await verdictOf(text, { ctlFormula: "AF x", strongFair: true })).toBe("violated");
  });
});

describe("lossy stores", () => {
  test("are not suggested to a check that would refuse them", () => {
    const { status, stdout } = tspin(["-a", "--check", "formula", "--ctl", "AG EF a == 0", "--memory", "16M", "m.pml"], {
      "m.pml": ENDLESS,
    });
    expect([status, stdout]).toEqual([3, expect.stringContaining("Raise --memory")]);
    expect(stdout).not.toMatch(/--store|--swarm/);
  });

  test.each([
    ["AG a + b >= 0", true],
    ["EF a + b < 0", false],
  ])("for %s, a swarm is suggested: %s", (formula, suggested) => {
    const options = ["--check", "formula", "--ctl", formula, "--store", "bitstate", "--table-size", "1K"];
    const { status, stdout } = tspin(["-a", ...options, "m.pml"], { "m.pml": ENDLESS });
    expect([status, stdout.includes("Raise --table-size"), stdout.includes("--swarm")]).toEqual([3, true, suggested]);
  });

  test.each([
    [["--ctl", "AG EF s == 0", "--store", "compact"], "needs the whole graph for its CTL formula"],
    [["--ltl", "<> s == 3", "--strong-fair", "--store", "bitstate"], "needs the whole graph for strong fairness"],
    [["--ctl", "EF s == 3", "--swarm", "1/2"], "asks for a witness"],
  ])("%s is refused", (args, reason) => {
    const { status, stderr } = tspin(["-a", ...args, "m.pml"], { "m.pml": FORK });
    expect([status, stderr]).toEqual([2, expect.stringContaining(reason)]);
  });

  test.each([
    ["AG s < 4", "not-found"],
    ["AG s < 3", "violated"],
    ["EF s == 3", "holds"],
    ["EF s == 4", "incomplete"],
  ])("%s is %s", async (ctlFormula, verdict) => {
    expect(await verdictOf(FORK, { ctlFormula, store: "compact" })).toBe(verdict);
  });
});

// Each state's only way on is to an older one, so a sweep settles one state and the reversed edges must do the rest.
test.each([
  ["AG EF n == 0", "holds"],
  ["AG (down -> AF n == 0)", "holds"],
  ["AG (down -> AF n == 1)", "violated"],
  ["AG (down -> E[n != 50 U n == 0])", "violated"],
  ["AG (down && n < 50 -> E[n != 50 U n == 0])", "holds"],
])("a long chain of edges to older states: %s", async (ctlFormula, result) => {
  const text =
    "byte n; bit down; init { do :: d_step { !down && n < 99; n++ } :: d_step { !down; down = 1 } :: d_step { down && n > 0; n-- } od }";
  expect((await lastCheck(text, { ctlFormula })).result).toBe(result);
});
