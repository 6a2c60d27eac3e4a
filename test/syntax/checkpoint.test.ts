import { expect, test } from "vitest";
import { translate } from "../../src/logic/translate.js";
import { loadModel } from "../../src/promela/load.js";
import { parseFormula } from "../../src/promela/syntax/parse.js";

const text = `#define STEP x = x + 1;\ninline f() { ${"STEP ".repeat(30)} } byte x; init { x = ${"x + ".repeat(300)} x; ${"f(); ".repeat(20)} }`;
const formula = parseFormula("[](a -> <>b) && [](c -> <>d) && [](e -> X X f)");

test.each([
  ["reading a model", (checkpoint) => loadModel({ path: "m.pml", text, checkpoint })],
  ["translating a formula", (checkpoint) => translate(formula, checkpoint)],
])("%s can be abandoned at any checkpoint", (_what, work) => {
  let total = 0;
  work(() => total++);
  expect(total).toBeGreaterThan(5);
  for (let last = 1; last <= total; last += Math.ceil(total / 40)) {
    const stop = new RangeError("out of memory");
    let calls = 0;
    const checkpoint = () => {
      if (++calls === last) throw stop;
    };
    expect(() => work(checkpoint)).toThrow(stop);
  }
});
