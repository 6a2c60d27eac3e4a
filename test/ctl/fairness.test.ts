import { describe, expect, test } from "vitest";
import { tspin } from "../cli/tspin.js";
import { longTest } from "../effort.js";
import { ENGINES } from "../engine/run-check.js";
import { lastCheck, replayed, verdictOf } from "./support.js";

/** It may go round through 1 and 2 for ever, or end in 3. */
const MODEL = `byte s; active proctype P() { end: do
  :: d_step { s == 0; s = 1 } :: d_step { s == 1; s = 2 } :: d_step { s == 2; s = 0 } :: d_step { s == 0; s = 3 } od }\n`;
const KEEPS_GOING = `${MODEL}fairness { s == 2 }\n`;

describe("constraints", () => {
  const ways = [
    (bad) => `ltl { [] s != ${bad} }`,
    (bad) => `ctl { AG s != ${bad} }`,
    (bad) => `never { do :: true :: s == ${bad} -> break od }`,
    (bad) => `never { do :: assert(s != ${bad}) od }`,
    (bad) => `never { do :: atomic { s == ${bad} -> assert(false) } :: else od }`,
  ];

  test.each(ways.map((way) => [way(1), way(3)]))("%s fails only where a fair run continues", async (continued, stuck) => {
    for (const store of ["exact", "bitstate"]) {
      const options = { store, tableBits: store === "bitstate" ? 2 ** 16 : undefined };
      const { result, trail } = await lastCheck(KEEPS_GOING + continued, options);
      expect([result, trail.cycleStart]).toEqual(["violated", expect.any(Number)]);
      expect(await verdictOf(KEEPS_GOING + stuck, options)).toBe(store === "exact" ? "holds" : "not-found");
    }
  });

  test.each(["ltl { [] s != 1 }", "ctl { AG s != 1 }", "ctl { EF s == 1 }"])(
    "replay of %s wants the fair continuation",
    async (property) => {
      const text = KEEPS_GOING + property;
      const { trail } = await lastCheck(text);
      expect((await replayed(text, { ...trail, steps: [[0, 0]], cycleStart: undefined })).result).toBe("incomplete");
      const ending = [
        [0, 0],
        [0, 1],
        [0, 2],
        [0, 3],
      ];
      expect((await replayed(text, { ...trail, steps: ending, cycleStart: undefined })).result).toBe("incomplete");
      await expect(replayed(text, { ...trail, steps: ending, cycleStart: 4 })).rejects.toThrow(
        "never meets the fairness constraint on line 3",
      );
    },
  );

  test("a witness is the shortest that a fair run continues", async () => {
    const text = `byte s, t; init { if :: t = 1; s = 1 :: t = 2; t = 0; s = 1 :: do :: t = (t + 2) % 6 :: t == 4; s = 1; break od fi }
      fairness { t != 1 } ctl { EF s }`;
    const { story } = await lastCheck(text);
    expect(story.excerpt().findIndex(({ changes }) => changes.some(({ name }) => name === "s"))).toBe(2);
  });

  test.each([
    ["EF s == 2", 2],
    ["AG s != 1", 1],
    ["AG (s == 1 -> AX s == 0)", 2],
    ["EF s == 0", 0],
    ["EG s < 3", undefined],
  ])("the lasso of %s is decided after step %s", async (ctlFormula, steps) => {
    const { violation, witness = violation } = await lastCheck(KEEPS_GOING, { ctlFormula });
    expect(witness.decidingSteps).toBe(steps);
  });

  test("the report says where a plan ends", () => {
    const { stdout } = tspin(["-a", "--ctl", "EF s == 1", "m.pml"], { "m.pml": KEEPS_GOING });
    expect(stdout).toContain("The formula is decided after step 1. The rest shows that a fair run goes on from there.");
  });

  test("a witness that may not be the shortest says so", async () => {
    const text = "int n; bit s; init { do :: s = 1 - s :: n++ od } fairness { n == 0 } ctl { EF s }";
    expect(await lastCheck(text, { memoryBytes: 2 ** 23 })).toMatchObject({ result: "holds", reason: "out of memory" });
  });

  test("they apply to labels, but not to safety", async () => {
    const text = `bit x; active proctype P() { do :: x = 0; accept: skip :: x = 1; progress: x = 1 :: assert(false) od }`;
    const verdicts = (constraint) =>
      Promise.all(
        ["safety", "acceptance", "progress"].map((name) => verdictOf(`${text} fairness { ${constraint} }`, { checks: [name] })),
      );
    expect(await verdicts("P@progress")).toEqual(["violated", "violated", "holds"]);
    expect(await verdicts("false")).toEqual(["violated", "incomplete", "incomplete"]);
  });

  test.each([ENGINES.stepper, ENGINES.kernel])("an error in one fails the checks that it restricts", async (tuning) => {
    for (const property of ["ltl { [] s < 9 }", "ctl { AG EF s == 3 }"]) {
      const { violation } = await lastCheck(`bit a[3]; ${MODEL}fairness { !a[s] } ${property}`, { tuning });
      expect(violation).toMatchObject({ kind: "runtime-error", message: "index 3 of `a` is outside 0 to 2" });
    }
  });

  longTest.each([ENGINES.stepper, ENGINES.kernel])("forty of them all count", async (tuning) => {
    const constraints = Array.from({ length: 40 }, (_, value) => `fairness { s == ${value} }`).join("\n");
    const text = `byte s; init { do :: s = (s + 1) % 40 :: s = 0 od }\n${constraints}`;
    for (const options of [{ tuning }, { tuning, strongFair: true }]) {
      expect(await verdictOf(text, { ...options, formula: "[] <> s == 39" })).toBe("holds");
      expect(await verdictOf(text, { ...options, ctlFormula: "AG AF s == 39" })).toBe("holds");
      expect((await lastCheck(text, { ...options, formula: "<> [] s > 0" })).story.length).toBeGreaterThanOrEqual(40);
    }
  });
});

describe("strong fairness", () => {
  const flicker = (waiters) => `bit open, done; active proctype Door() { do :: open = 1 - open od }
    active [${waiters}] proctype Idle() { end: false } active proctype Guest() { atomic { open; done = 1 } }`;

  test.each([0, 40])("lets in a process that can only move now and then, after %i others", async (waiters) => {
    for (const tuning of [ENGINES.stepper, ENGINES.kernel]) {
      for (const property of [{ formula: "<> done" }, { ctlFormula: "AF done" }]) {
        expect(await verdictOf(flicker(waiters), { ...property, tuning, fair: true })).toBe("violated");
        expect(await verdictOf(flicker(waiters), { ...property, tuning, strongFair: true })).toBe("holds");
      }
    }
  });

  test("replay refuses a cycle that is only weakly fair", async () => {
    const { trail } = await lastCheck(flicker(1), { formula: "<> done", fair: true });
    await expect(replayed(flicker(1), { ...trail, options: { ...trail.options, strongFair: true } })).rejects.toThrow("not fair");
  });

  test.each([ENGINES.stepper, ENGINES.kernel])("a sender is owed its turn, and a receiver has moved", async (tuning) => {
    const options = { formula: "<> done", strongFair: true, tuning };
    const server = "chan c = [0] of { bit }; bit done; active proctype Server() { do :: c?_; skip od }";
    const clients = "active proctype Busy() { do :: c!0 od } active proctype Shy() { c!1; done = 1 }";
    expect(await verdictOf(`${server} ${clients}`, { ...options, strongFair: false, fair: true })).toBe("violated");
    expect(await verdictOf(`${server} ${clients}`, options)).toBe("holds");
    const torn =
      "chan c = [0] of { bit }; bit done; active proctype R() { do :: c?_ :: done = 1 od } active proctype S() { do :: c!0 od }";
    expect(await verdictOf(torn, options)).toBe("violated");
  });

  test("finds a cycle long before the graph ends", async () => {
    const text = "int n; bit x; init { do :: n++ :: x = 1 - x od }";
    expect(await verdictOf(text, { formula: "<> n > 0", strongFair: true })).toBe("violated");
  });

  test("a run that ends is no cycle without progress", async () => {
    expect(await verdictOf("bit x; init { x = 1 }", { checks: ["progress"], strongFair: true })).toBe("holds");
  });
});
