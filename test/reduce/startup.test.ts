// The start-up of a model, evaluated at compile time.
import { expect, test } from "vitest";
import { Obstacle, startupOf } from "../../src/promela/analysis/startup.js";
import { loadModel } from "../../src/promela/load.js";

const LOOPING = "proctype P(byte id) { do :: g = id od }";
const ENDING = "proctype P(byte id) { g = id }";

function outcomeOf(text) {
  const startup = startupOf(loadModel({ path: "m.pml", text: `byte g; ${text}` }).model);
  if (startup instanceof Obstacle) return `${startup.statement?.text} ${startup.reason}`;
  const describe = ({ proctype, values }) =>
    `${proctype.name}(${proctype.parameters.map(({ variable }) => values.get(variable)[0])})`;
  return startup.processes.map(describe).join(" ") + (startup.interleavedAt ? ", interleaved" : "");
}

// biome-ignore format: a row per case
test.each([
  [`${ENDING} init { byte i; atomic { for (i : 1 .. 3) { run P(i * 100) } } }`, "init() P(100) P(200) P(44)"],
  [`${ENDING} init { d_step { g = 4; g++ }; atomic { run P(g); run P(_pid) } }`, "init() P(5) P(0)"],
  [`${LOOPING} init { run P(7); run P(8) }`, "init() P(7) P(8), interleaved"],
  [`${LOOPING} init { byte p; p = run P(7); run P(p) }`, "init() P(7) P(1), interleaved"],
  [`${ENDING} init { run P(7); run P(8) }`, "may reuse the pid"],
  [`${ENDING} init { run P(7) } active proctype Q() { skip }`, "may reuse the pid"],
  [`${LOOPING} init { run P(7); run P(g) }`, "run P(g) has a value that is not known"],
  [`${LOOPING} active proctype Q() { g = 1 } init { atomic { run P(g) } }`, "not known"],
  [`${LOOPING} init { if :: g = 1 :: g = 2 fi; run P(g) }`, "makes a choice"],
  [`${LOOPING} init { g == 1; run P(g) }`, "waits"],
  [`${LOOPING} init { do :: run P(1) od }`, "too many processes"],
  [`${LOOPING} proctype Q() { run P(1) } init { run Q() }`, "run P(1) is in a second process"],
  [`${LOOPING} active [2] proctype Q() { run P(_pid); false }`, "second process|may reuse"],
])("%s", (text, expected) => {
  if (expected.startsWith("init")) expect(outcomeOf(text)).toBe(expected);
  else expect(outcomeOf(text)).toMatch(new RegExp(expected.replace(/[()]/g, "\\$&")));
});
