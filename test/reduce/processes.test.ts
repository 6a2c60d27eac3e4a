// The rules for fixed priorities and for the constants that `run` passes.
import { describe, expect, test } from "vitest";
import { LONG } from "../effort.js";
import { ENGINES } from "../engine/engines.js";
import { lastCheck, strict } from "./run.js";

const ranked = (...processes) =>
  processes
    .map(([priority, body], index) => `active proctype ${"PQRS"[index]}() priority ${priority} { byte l; ${body} }`)
    .join("\n");
const worker = (body) => `byte a[3]; proctype W(byte id) { byte l; ${body} }`;
const BOTH = "init { atomic { run W(0); run W(1) } }";

// biome-ignore format: a row per rule
const VIOLATED = {
  "a step that wakes a higher process keeps its peers from moving": `bit g; ${ranked([1, "g = 1"], [1, "assert(false)"], [2, "g; do :: skip od"])}`,
  "a peer may come first": `bit g; ${ranked([2, "g = 1; g = 0"], [2, "assert(!g)"], [1, "skip"])}`,
  "so may a higher process that a peer wakes": `bit g, h; ${ranked([1, "h = 1"], [1, "if :: skip :: l = 1 fi; assert(!g)"], [2, "h; g = 1"])}`,
  "whichever of the two is looked at first": `bit g, h; ${ranked([1, "assert(!g)"], [1, "h = 1"], [2, "h; g = 1"])}`,
  "so does a message for a higher process, however late it comes to wait for it": `chan c = [1] of { bit }; bit g; ${ranked([1, "c!1"], [1, "g = 1; assert(false)"], [2, "g; c?1; do :: skip od"])}`,
  "a removal may enable that of a higher process": `proctype H() { bit on; on = 1 } proctype L() { skip } ${ranked([1, "assert(!H:on)"])} init priority 3 { run H() priority 2; run L() }`,
  "two processes may be given the same cell": `${worker("l = 1; a[id] = 1; assert(a[id] == 1); a[id] = 0")} init { atomic { run W(1); run W(1) } }`,
  "or reach the same by different sums": `${worker("l = 1; a[id] = 1; assert(a[1 - id] == 0); a[id] = 0")} ${BOTH}`,
  "a parameter that changes is no constant": `${worker("id = (id == 0 -> 1 : id); a[id] = 1; assert(a[id] == 1); a[id] = 0")} init { atomic { run W(0); run W(1); run W(2) } }`,
  "the starter may use a cell later": `${worker("l = 1; assert(a[id] == 0)")} init { atomic { run W(0); run W(1) }; a[0] = 1 }`,
  "or between two runs": `${worker("l = a[id]; assert(l == a[id]); do :: false od")} init { run W(0); a[0] = 1; a[0] = 0; run W(1) }`,
  "an active process runs beside the start-up": `${worker("end: false")} active proctype O() { a[2] = 1; assert(a[1] == 0) } init { a[1] = 1; a[1] = 0; atomic { run W(0); run W(1) } }`,
  "the check sees a process's own cell": `${worker("l = 1; a[id] = 1; a[id] = 0")} ${BOTH} ltl { [] (a[1] == 0) }`,
  "any process's argument may be out of bounds": `${worker("a[3 * id] = 1")} ${BOTH}`,
  "active processes keep their places while the start-up fills their cells": "byte a[2]; bit bad; chan c = [1] of { byte }; active [2] proctype A() { do :: c!_pid od } proctype M() { byte i, j; c?i; c?j; if :: i != j && a[i] && a[j] -> bad = 1 :: else fi; do :: false od } proctype N() { do :: false od } init { a[0] = 1; a[1] = 1; run M(); run N() } ltl { [] (X !bad) }",
  "two processes may be given the same channel": "chan c[2] = [1] of { bit }; proctype W(chan own) { skip; own!1; if :: own?1 :: else -> assert(false) fi } proctype V(chan own) { skip; end: own?1 } init { atomic { run W(c[1]); run V(c[1]) } }",
};

describe.each(LONG ? ["stepper", "kernel"] : ["stepper"])("on the %s", (engine) => {
  test.each(Object.entries(VIOLATED))("%s", async (_, text) => {
    const options = { ignoreEndStates: true };
    const reduced = await lastCheck(text, { ...options, tuning: strict(ENGINES[engine]) });
    const whole = await lastCheck(text, { ...options, reduce: false });
    expect([reduced.result, whole.result]).toEqual(["violated", "violated"]);
    expect(reduced.reductions.withheld ?? "").not.toContain("carry over");
  });
});

test("a process that has no peer runs on until it blocks", async () => {
  const text = `byte g; ${ranked([2, "g++; g++; g++; g++; g == 8"], [1, "g++; g++; g++; g++"])}`;
  const { result, statistics } = await lastCheck(text);
  expect([result, statistics.states]).toEqual(["holds", 2]);
});

test("steps on a process's own cells and channels are merged, although the start-up has set them", async () => {
  const text = `byte a[4], g; chan c[4] = [1] of { byte };
    proctype W(byte id; chan own) { do :: g = id; a[(id + 1) % 4]++; own!a[(id + 1) % 4]; own?_; a[(id + 1) % 4]--; assert(a[(id + 1) % 4] == 1); g < 4 od }
    init { byte i; atomic { for (i : 0 .. 3) { a[i] = 1; run W(i, c[i]) } } } never { do :: assert(g < 4) :: g == 9 -> break od }`;
  const { result, statistics } = await lastCheck(text);
  expect([result, statistics.states]).toEqual(["holds", 9]);
});
