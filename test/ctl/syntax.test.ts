import { expect, test } from "vitest";
import { positionOf } from "../../src/index.js";
import { reportOf, verdictOf } from "./support.js";

const COUNTER = "byte x; init { x = 1; x = 2 }\n";

test.each([
  "byte ctl, fairness; init { ctl = fairness; ctl: fairness++ }",
  "typedef ctl { byte fairness }\nctl c\ninit { c.fairness = 1 }",
  "mtype:ctl = { a }; mtype:fairness { b }; init { skip }",
  "init { skip }\nnever ctl { false }\nltl fairness { true }",
  "byte ctl\nfairness { ctl == 0 }\ninit { skip }",
  "bit AG, EF, A[2], U; init { skip }\nltl { [] (AG == EF && !A[U]) }\nctl fairness { AG !AG && A[!EF U !A[U]] && EF (EF == 0) }",
])("the new words are still names in: %s", async (text) => {
  const { checks } = await reportOf(text);
  expect(new Set(checks.map(({ result }) => result))).toEqual(new Set(["holds"]));
});

test("blocks are named like those of LTL", async () => {
  const { checks } = await reportOf(`${COUNTER}ctl { EF x } ctl safety { EF x }; ltl { <> x } ctl { AF x; }`);
  expect(checks.map(({ name }) => name)).toEqual(["safety", "ctl_0", "ctl:safety", "ltl_0", "ctl_1"]);
});

test.each([
  ["AF x == 2", "holds"],
  ["AG x == 0 -> false", "holds"],
  ["EX x == 1 && x == 0", "holds"],
  ["A[x == 0 || x == 1 U x == 2]", "holds"],
  ["E[x == 0 U x == 2]", "violated"],
  ["AX A[x == 1 until AG x == 2]", "holds"],
  ["!EX !(x == 1)", "holds"],
])("%s %s", async (ctlFormula, verdict) => {
  expect(await verdictOf(COUNTER, { ctlFormula })).toBe(verdict);
});

test.each([
  ["ctl { AG <> x }", 10, "every temporal operator says whether"],
  ["ctl { EF (x U x) }", 11, "every temporal operator says whether"],
  ["ctl { AG (x -> EF) }", 16, "`EF` is not declared"],
  ["ctl { A[x U] }", 11, "`U` needs a formula after it"],
  ["ctl { (EF x) == 1 }", 7, "no value to compare"],
  ["ctl { EF y }", 10, "`y` is not declared"],
  ["ltl { AG x }", 7, "`AG` belongs to CTL"],
  ["ltl { G (x) }", 7, "`G` is not an operator here"],
  ["ctl { AG (x -> F x) }", 16, "`F` is not an operator here"],
  ["fairness { [] x }", 1, "not a fairness constraint"],
  ["fairness { x = 1 }", 14, "`=` assigns"],
  ["fairness { x } never { d_step { x; assert(false) } }", 36, "assertion inside a `d_step`"],
  [`${"fairness { x } ".repeat(65)}`, 961, "at most 64 fairness constraints"],
])("%s is refused", async (block, column, message) => {
  const { diagnostic } = await reportOf(COUNTER + block).catch((error) => error);
  expect(diagnostic.message).toContain(message);
  expect(positionOf(diagnostic.span)).toMatchObject({ line: 2, column });
});
