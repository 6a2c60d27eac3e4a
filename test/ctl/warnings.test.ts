import { expect, test } from "vitest";
import { positionOf } from "../../src/index.js";
import { LONG } from "../effort.js";
import { ENGINES } from "../engine/run-check.js";
import { reportOf } from "./support.js";

const COUNTER = "byte x; init { x = 1; x = 2 } ";
const SPINNER = "bit x; active proctype Spin() { do :: x = 1 - x od } ";
const RENDEZVOUS = "chan c = [0] of { bit }; active proctype S() { end: c!1 } ";

/** Each has a code, a model with `^` where the warning points, and a near twin that must draw none. */
const CASES = [
  ["premise-never-true", `${COUNTER}ltl { [] (^x == 3 -> <> x == 0) }`, `${COUNTER}ltl { [] (x == 1 -> <> x == 2) }`],
  ["premise-never-true", `${COUNTER}ltl { [] (^x == 3 -> x == 0) }`, `${COUNTER}ltl { [] (1 > 2 -> x == 0) }`],
  ["premise-never-true", `${COUNTER}ltl { ^x == 1 -> <> x == 7 }`, `${COUNTER}ltl { x == 0 -> <> x == 2 }`],
  ["premise-never-true", `${COUNTER}ltl { ^[] <> x == 3 -> [] <> x == 0 }`, `${COUNTER}ltl { <> x == 2 -> <> x == 1 }`],
  ["premise-never-true", `${COUNTER}ctl { AG (^x == 3 -> EF x == 0) }`, `${COUNTER}ctl { AG (x == 2 -> EG x == 2) }`],
  ["premise-never-true", `${COUNTER}ctl { AG (^x == 3 -> x == 0) }`, `${COUNTER}ctl { AG (x == 2 -> x > 1) }`],
  ["premise-never-true", `${COUNTER}ctl { ^x == 1 -> EF x == 7 }`, `${COUNTER}ctl { x == 0 -> EF x == 2 }`],
  ["premise-never-true", `${COUNTER}ltl { (^x == 1 -> <> x == 7) && [] x < 3 }`, `${COUNTER}ltl { X (x == 1 -> x) && [] x < 3 }`],
  ["premise-never-true", `${COUNTER}ltl { ^x == 1 -> [] (x == 2 -> x > 0) }`, `${COUNTER}ltl { x == 0 -> [] (x == 2 -> x > 0) }`],
  ["claim-never-starts", `${COUNTER}never { ^x == 1; x == 7 }`, `${COUNTER}never { x == 0; x == 7 }`],
  ["claim-never-starts", "bit x; init { end: x } never { ^x; x }", "bit x; init { end: x } never { !x; x }"],
  [
    "process-never-moves",
    "bit x; active [2] proctype P() { end: ^_pid == 0 && !x; x = 1 }",
    "bit x; active [2] proctype P() { end: !x; x = 1 }",
  ],
  [
    "process-never-moves",
    "bit x; proctype P() { end: ^x; x = 0 } init { run P() }",
    "bit x; proctype P() { end: x; x = 0 } init { end: skip }",
  ],
  // Nothing reads `y`, so slicing drops the one assignment.
  ["process-never-moves", "bit x, y; active proctype P() { end: ^x; y = 1 }", "bit x, y; active proctype P() { end: !x; y = 1 }"],
  ["process-never-moves", `${RENDEZVOUS.replace("c!1", "^c!1")}init { skip }`, `${RENDEZVOUS}init { c?_ }`],
  [
    "process-never-moves",
    `${COUNTER}active proctype M() { end: ^x == 3; x = 0 }`,
    `${COUNTER}active proctype M() { end: atomic { x == 3; assert(false) } }`,
  ],
  [
    "resting-at-progress",
    `${SPINNER}active proctype P() { progress: ^x == 2 }`,
    "bit x; active proctype P() { do :: x = 1; progress: x = 0 od }",
  ],
  [
    "label-inside-atomic",
    "bit x; init { do :: atomic { x = 1; accept: ^x = 0 } od }",
    "bit x; init { atomic { x = 1; accept: x == 1 } }",
  ],
  [
    "label-inside-atomic",
    "bit x; init { d_step { x = 1; accept: ^x = 0 } }",
    "bit x; init { accept: d_step { x = 1; x = 0 }; skip }",
  ],
  [
    "label-inside-atomic",
    "bit x; active proctype P() { atomic { x = 1; L: ^x = 0 } } ltl { [] !P@L }",
    "bit x; init { atomic { x = 1; L: x = 0 } }",
  ],
  [
    "else-beside-rendezvous",
    `${RENDEZVOUS}init { if :: c?_ :: ^else fi }`,
    "chan c = [1] of { bit }; init { if :: c?_ :: else fi }",
  ],
  [
    "else-ignores-later-options",
    "bit x; init { if :: if :: x :: ^else fi :: !x fi }",
    "bit x; init { if :: !x :: if :: x :: else fi fi }",
  ],
  ["choice-in-d_step", "bit x; init { d_step { if :: x = 0 :: ^x = 1 fi } }", "bit x; init { d_step { if :: x :: x = 1 fi } }"],
  ["rendezvous-length", `${RENDEZVOUS}init { ^nfull(c); c?_ }`, "chan c = [1] of { bit }; init { nfull(c) }"],
  ["bit-message-holds-byte", "chan c = [1] of { bit }; init { ^c!2 }", "chan c = [1] of { bit }; init { c!1 }"],
  ["line-starts-with-minus", "byte x; init { x = 5\n^- 1 }", "byte x; init { x = 5 -\n1; -x < 0 }"],
  ["surplus-initialiser", "byte a[2] = { 1, 2, ^3 }; init { skip }", "byte a[2] = { 1 }; init { skip }"],
  ["literal-unlike-c", "byte x = ^010; init { skip }", "byte x = 07; init { skip }"],
  ["literal-unlike-c", "byte x = ^'\\0'; init { skip }", "byte x = '\\n'; init { skip }"],
];

/** The quick run builds kernels only for the first case of each warning. */
const isFirst = (code, marked) => CASES.find(([other]) => other === code)[1] === marked;

test.each(CASES)("%s: %s", async (code, marked, twin) => {
  const text = marked.replace("^", "");
  for (const tuning of [ENGINES.stepper, ...(LONG || isFirst(code, marked) ? [ENGINES.kernel] : [])]) {
    const { checks, warnings } = await reportOf(text, { tuning });
    expect(warnings.map((warning) => [warning.code, warning.span.start])).toEqual([[code, marked.indexOf("^")]]);
    expect(checks.filter(({ result }) => result !== "holds")).toEqual([]);
    expect((await reportOf(twin, { tuning })).warnings).toEqual([]);
  }
});

test("a process that fairness moves on does not rest at its label", async () => {
  const text = "bit x; active proctype P() { progress: do :: x = 1 - x od } active proctype Q() { do :: skip od }";
  const lines = async (options) =>
    (await reportOf(text, options)).warnings.map(({ code, span }) => [code, positionOf(span).line]);
  expect(await lines({})).toEqual([["resting-at-progress", 1]]);
  expect(await lines({ fair: true })).toEqual([]);
});

test.each([
  ["ltl { x == 1 -> <> x == 7 }", "write `[] (p -> q)`"],
  ["ctl { x == 1 -> AF x == 7 }", "write `AG (p -> q)`"],
  ["ltl { [] (x == 3 -> x == 0) && [] x < 3 }", "check the premise"],
])("the hint for %s is to %s", async (property, hint) => {
  expect((await reportOf(COUNTER + property)).warnings).toMatchObject([{ hint: expect.stringContaining(hint) }]);
});
