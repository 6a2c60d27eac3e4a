import { expect, test } from "vitest";
import { printNeverClaim } from "../../src/logic/never-claim.js";
import { translate } from "../../src/logic/translate.js";
import { ltl } from "./formulas.js";

const claimFor = (text: string) => printNeverClaim(translate(ltl(text)), text);

test("accepting states get accept labels", () => {
  expect(claimFor("<>(p && []!q)")).toBe(`never {    /* <>(p && []!q) */
T0_init:
\tdo
\t:: ((p) && !(q)) -> goto accept_S1
\t:: (1) -> goto T0_init
\tod;
accept_S1:
\tdo
\t:: (!(q)) -> goto accept_S1
\tod;
}
`);
});

test("an edge to the universal state is a failing assertion", () => {
  expect(claimFor("<>(p || q)")).toContain(":: atomic { ((p) || (q)) -> assert(!((p) || (q))) }");
  expect(claimFor("true")).toContain("accept_init:\n\tdo\n\t:: atomic { (1) -> assert(!(1)) }\n\tod;");
});

test("the empty language blocks at once", () => {
  expect(claimFor("false")).toBe("never {    /* false */\nT0_init:\n\tdo\n\t:: (0)\n\tod;\n}\n");
});

test("a proposition keeps its own grouping", () => {
  const automaton = translate({ kind: "not", operand: { kind: "proposition", proposition: "x == 1 || y" } });
  expect(printNeverClaim(automaton, "")).toContain("(!(x == 1 || y))");
});

test("the comment cannot end early", () => {
  const [firstLine] = printNeverClaim(translate(ltl("p")), "a */ b *\\\n/ c").split("\n");
  expect(firstLine).toBe("never {    /* a * / b *\\ / c */");
});
