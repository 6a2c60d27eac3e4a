// Macro steps that are too large for one batch, or that loop.

import { describe, expect, test, vi } from "vitest";
import { LimitReached } from "../../src/budget/budget.js";
import { compileChecks } from "../../src/promela/checks.js";
import { loadModel } from "../../src/promela/load.js";
import { Specialiser } from "../../src/promela/next-state/specialiser.js";
import { ModuleBuilder } from "../../src/wasm/module.js";
import { ENGINES, runCheck } from "./run-check.js";

const ENDS = 30 ** 3;
/** The search passes this end after several pieces, whichever way round it takes the options. */
const MIDWAY = "a == 15 && b == 15 && c == 15";
/** Paths that meet, and too many choices for the quick mode. */
const DETOURS = "if :: skip :: skip fi; ".repeat(18);

const fanOut = (last, after = "end: false") => `byte a, b, c; int w;
  init { atomic { skip; ${DETOURS} select(a : 0 .. 29); select(b : 0 .. 29); select(c : 0 .. 29); ${last} }; ${after} }`;
const midway = (statement) => `if :: ${MIDWAY} -> ${statement} :: else fi`;

describe.each(["stepper", "refitting"])("a step in pieces on the %s engine", (engine) => {
  const run = (text, options) => runCheck(text, { tuning: ENGINES[engine], ...options });
  const ALL_ENDS = { result: "holds", states: ENDS + 1, transitions: ENDS };

  test.each([
    ["nothing unusual", "skip", {}],
    ["a value with no room late in it", midway("w = 1000003 * a * b"), {}],
    ["such a value and a lossy store", midway("w = 1000003 * a * b"), { store: "compact" }],
    ["a loop with a way out late in it", midway("do :: skip :: break od"), {}],
  ])("has each successor once with %s", async (_, last, search) => {
    expect(await run(fanOut(last), { search })).toMatchObject(ALL_ENDS);
  });

  test.each([
    ["an assertion", "assert(w)", "assertion"],
    ["a loop with no way out", "do :: w = 1 - w :: skip od", "runtime-error"],
  ])("finds %s deep inside", async (_, statement, kind) => {
    expect(await run(fanOut(midway(statement)))).toMatchObject({ result: "violated", kind });
  });

  test("goes on past an error inside it, to the error after it", async () => {
    const text = fanOut(midway("assert(w)"), "end: a == 1 && b == 1 && c == 1 -> w = 1 / w");
    const { violations, states, transitions } = await run(text, { search: { maxErrors: 3 } });
    expect(violations.map(({ kind }) => kind).sort()).toEqual(["assertion", "runtime-error"]);
    expect({ states, transitions }).toEqual({ states: ENDS + 1, transitions: ENDS });
  });

  test.each([
    [MIDWAY, "violated"],
    ["a == 30", "holds"],
  ])("records its edges for a cycle through %s", async (end, result) => {
    const text = `${fanOut("skip", "")} ltl leaves { [] <> !(${end}) }`;
    expect(await run(text, { check: "leaves", fair: true })).toMatchObject({ result });
  });

  test("finds the error after a loop that may go on for ever", async () => {
    const text = "short x; init { atomic { do :: x = (x + 1) % 3000 :: break od }; assert(x != 2999) }";
    expect(await run(text)).toMatchObject({ result: "violated", kind: "assertion" });
  });

  test("takes a loop that may go on for ever for a cycle", async () => {
    const text = "bit x, done; init { atomic { do :: x = !x :: break od }; done = 1 } ltl ends { <> done }";
    const { result, run: lasso } = await run(text, { check: "ends" });
    expect([result, lasso.steps.at(-1)]).toEqual(["violated", "spin"]);
  });

  test("joins paths that meet", async () => {
    const text = `byte i, sum; init { atomic { for (i : 1 .. 100) { if :: sum = (sum + 1) % 5 :: skip fi } }; end: false }`;
    expect(await run(text)).toMatchObject({ result: "holds", states: 6 });
  });

  test.each([
    ["skip", "holds"],
    ["set_priority(1, 3)", "violated"],
  ])("heeds priorities all through a long atomic that ends with %s", async (statement, result) => {
    const text = `int i; bit done;
      active proctype long() priority 2 { atomic { skip; ${DETOURS} do :: i < 30000 -> i++ :: else -> break od; ${statement}; done = 1 } }
      active proctype watcher() { assert(done) }`;
    expect(await run(text)).toMatchObject({ result });
  });
});

test("a kernel whose building a limit has stopped is built at the next refit", () => {
  const { model } = loadModel({ path: "model.pml", text: "int w = 1; init { skip; w = w * 1000003 }" });
  const { stepper, checks } = compileChecks(model, ["safety"], {});
  const [{ config }] = checks;
  const initial = stepper.initial(config);
  const specialiser = new Specialiser(stepper, config, initial, [initial], ENGINES.refitting);
  const narrow = specialiser.kernel;
  const moves = stepper.moves(config, stepper.moves(config, initial)[0]);
  vi.spyOn(ModuleBuilder.prototype, "compile").mockImplementationOnce(() => {
    throw new LimitReached("out of memory");
  });
  expect(() => specialiser.refit(moves, false)).toThrow(LimitReached);
  vi.restoreAllMocks();
  specialiser.refit(moves, false);
  expect(specialiser.kernel === narrow).toBe(false);
});
