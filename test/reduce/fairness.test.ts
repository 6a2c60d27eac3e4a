// For each rule of the reductions under fairness, a model whose verdict a search without that rule would get wrong.
import { describe, expect, test } from "vitest";
import { LONG, longTest } from "../effort.js";
import { ENGINES } from "../engine/engines.js";
import { hostForTests } from "../engine/run-check.js";
import { active, lastCheck, strict } from "./run.js";

const WEAK = { fair: true };
const STRONG = { strongFair: true };
const tuned = (engine) => ({ ...strict(ENGINES[engine]), triesUnfair: false });
const eventuallyDone = (text) => `bit x, y, done; byte owner; ${text} ltl goal { <> done }`;
const check = (text, options) => lastCheck(eventuallyDone(text), { checks: ["goal"], ...options });
const alike = (count, body) => `active [${count}] proctype P() { byte l; ${body} }`;
/** The owner can only finish, so it must lose its place to stay in a fair cycle. */
const TAKING_TURNS = "do :: atomic { owner != _pid + 1; owner = _pid + 1 } :: atomic { owner == _pid + 1; done = 1 } od";

// biome-ignore format: a row per rule
const STARVED = {
  "a sender is blocked while its receiver takes a private step": [WEAK, `chan r = [0] of { bit }; ${active("r!1; done = 1", "do :: r?1 :: l = 0; l = 1 od")}`],
  "a receiver is blocked after another has emptied the channel": [WEAK, `chan c = [2] of { bit }; ${active("c?1; done = 1", "do :: c?1 od", "do :: c!1 od")}`],
  "a waiter is blocked between two steps of others": [WEAK, `${active("!x || !y; done = 1", "do :: x = 1; x = 0 od", "do :: y = 1; y = 0 od")}`],
  "strong fairness sees which of two steps comes first": [STRONG, active("x && y; done = 1", "do :: x = 0; x = 1 od", "do :: y = 1; y = 0 od")],
  "a lower process is outranked by one that a peer wakes": [WEAK, "chan c = [1] of { bit }; active proctype W() { do :: x = 1 - x; c!1 :: x == 2 od } active proctype L() { done = 1 } active proctype H() priority 2 { do :: c?1 od }"],
  "processes that change places are all served": [WEAK, alike(2, TAKING_TURNS)],
  "also if they are three": [WEAK, alike(3, TAKING_TURNS)],
  "and under strong fairness, which has no symmetry": [STRONG, alike(3, TAKING_TURNS)],
  "a constraint is met on the way": [WEAK, `${alike(2, "do :: l = 1 - l :: atomic { l == 1; x = 1 - x } od")} fairness { x }`],
  "a handshake decides who changes places": [WEAK, `chan r = [0] of { bit }; active proctype S() { do :: r!1 od } ${alike(3, "do :: atomic { r?1; owner = _pid + 1 } :: atomic { owner == _pid + 1; x = 1 - x } od")}`],
};

// biome-ignore format: a row per rule
const SERVED = {
  "one of several alike cannot move for all": alike(3, "if :: atomic { owner == 0; owner = 1 }; do :: x = 1 - x od :: owner != 0; done = 1 fi"),
  "nor can those that change places among themselves": alike(3, `if :: atomic { !y; y = 1 }; done = 1 :: y; ${TAKING_TURNS} fi`),
  "a process that passes through the mover's place has not moved": alike(2, "if :: atomic { !y; y = 1; l = 1 } :: y fi; do :: atomic { l == 1; done = 1 } :: atomic { l != 1; l = 2 - l } od"),
  "a constraint is never met": `${alike(2, "do :: atomic { !done; l = 1 - l } :: done = 1 od")} fairness { done }`,
};

describe.each(LONG ? ["stepper", "kernel"] : ["stepper"])("on the %s", (engine) => {
  test.each(Object.entries(STARVED))("a fair run never gets done: %s", async (_, [options, text]) => {
    const { result, reductions } = await check(text, { ...options, tuning: tuned(engine) });
    expect([result, (await check(text, { ...options, reduce: false })).result]).toEqual(["violated", "violated"]);
    expect(reductions.withheld ?? "").not.toContain("carry over");
  });

  test.each(Object.entries(SERVED))("every fair run gets done: %s", async (_, text) => {
    const { result, reductions } = await check(text, { ...WEAK, tuning: tuned(engine) });
    expect([result, reductions.used.includes("symmetry")]).toEqual(["holds", true]);
    expect(reductions.withheld ?? "").not.toContain("carry over");
  });
});

test("more processes than a word has bits are followed, on threads too", async () => {
  const options = { ...WEAK, host: hostForTests(), threads: 2, tuning: { ...tuned("kernel"), statesPerWorker: 1 } };
  const counted = await check(
    alike(40, "atomic { owner++; if :: owner == 40 -> done = 1 :: else fi }; do :: x = 1 - x od"),
    options,
  );
  expect([counted.result, counted.statistics.states < 200]).toEqual(["holds", true]);
  const { result, story } = await check(alike(40, TAKING_TURNS), options);
  expect([result, story.processes.length]).toEqual(["violated", 40]);
});

longTest("a probe without symmetry finds a fair cycle that lies too deep for the search of the quotient", async () => {
  const options = Array.from({ length: 12 }, (_, index) => `:: atomic { n[${index}] < 4; n[${index}]++ }`);
  const wide = `active proctype G() { byte n[12]; do ${options.join(" ")} od }`;
  const text = `${alike(2, "do :: y = 1 - y; y < 2 od")} ${wide}`;
  const { result, reductions } = await check(text, {
    ...WEAK,
    engine: "explicit",
    memoryBytes: 2 ** 29,
    maxStates: 1e6,
    tuning: tuned("kernel"),
  });
  expect([result, reductions.used.includes("symmetry")]).toEqual(["violated", true]);
});

test("the first try answers what holds on all runs, with partial order even under strong fairness", async () => {
  const { result, strongFair, reductions } = await check(active("l++; done = l", "l++"), STRONG);
  expect([result, strongFair, reductions.used.includes("partial order")]).toEqual(["holds", true, true]);
});

test("an unfair cycle in the first try decides nothing", async () => {
  const spinner = "do :: x = 1 - x od";
  const results = [await check(active("done = 1", spinner), STRONG), await check(active("x == 2; done = 1", spinner), STRONG)];
  expect(results.map(({ result }) => result)).toEqual(["holds", "violated"]);
});

test("strong fairness serves alike processes that are only ready now and then", async () => {
  const text = `active proctype T() { do :: x = 1 - x od } ${alike(2, "x; done = 1")}`;
  const results = [await check(text, WEAK), await check(text, STRONG)];
  expect(results.map(({ result, reductions }) => [result, reductions.used.includes("symmetry")])).toEqual([
    ["violated", true],
    ["holds", false],
  ]);
});

test("a lossy store does without symmetry", async () => {
  const { result, reductions } = await check(alike(2, TAKING_TURNS), { ...WEAK, store: "compact" });
  expect([result, reductions.used.includes("symmetry")]).toEqual(["violated", false]);
});
