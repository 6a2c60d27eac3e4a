// Every property that a command line asks for gets a verdict.
import { expect, test } from "vitest";
import { formatTrail, parseTrail, replay, verify } from "../../src/index.js";
import { Scratch, tspin } from "./tspin.js";

const MODEL = `#define big (x > 1)
byte x;
active proctype P() { x = 1 }
ltl ok { [] (x <= 1) }
ltl bad { [] (x == 0) }
ltl progress { [] (x == 0) }
`;
const reaches = (condition, name = "") => `never ${name} { do :: ${condition} -> break :: else od }\n`;
const FILES = {
  "m.pml": MODEL,
  "loops.pml": "byte x; active proctype P() { accept: do :: x = 1 od }",
  "named.pml": "bit x; init { x = 1 } ltl formula { <> x } ctl formula_3 { EF x }",
  "one.pml": reaches("x == 1"),
  "big.pml": reaches("big"),
  "redefines.pml": `#undef big\n#define big (x > 0)\n${reaches("big")}`,
  "hides.pml": `#define x 0\n${reaches("x")}`,
  "constrains.pml": `fairness { x == 0 }\n${reaches("big")}`,
  "pair.pml": reaches("x == 2", "first") + reaches("x == 1", "second"),
  "includes.pml": `${reaches("x == 2")}#include "one.pml"\n`,
};

test.each([
  ["-a --ltl false --ltl true m.pml", "safety formula! formula_2"],
  ["-a --ctl AG(x==0) --ltl true --ctl AG(x<2) m.pml", "safety formula formula_2! formula_3"],
  ["-a --ltl false --ltl true named.pml", "safety formula_2! formula_4"],
  ["-a -N bad -N ok m.pml", "safety bad! ok"],
  ["-a --ltl false -N ok m.pml", "safety ok formula!"],
  ["-a --ltl true -N progress m.pml", "safety ltl:progress! formula"],
  ["-a --ltl false --check ok m.pml", "ok formula!"],
  ["-a --ltl true --ltl false --check formula m.pml", "formula formula_2!"],
  ["-a -N one.pml -N big.pml -N ./one.pml -N ok m.pml", "safety ok never_0! never_1"],
  ["-a -N redefines.pml -N big.pml m.pml", "safety never_0! never_1"],
  ["-a -N hides.pml --ltl [](x==0) m.pml", "safety never_0 formula!"],
  ["-a -N redefines.pml --ltl <>big m.pml", "safety never_0! formula!"],
  ["-a --check progress m.pml", "progress ltl:progress!"],
  ["-a -N includes.pml m.pml", "safety never_0 never_1!"],
  ["-a -N pair.pml --check ok m.pml", "ok first second!"],
  ["-a -N pair.pml --check first m.pml", "first"],
  ["-N one.pml -run -noclaim -ltl ok m.pml", "safety ok never_0!"],
  ["-run -a --ltl true loops.pml", "safety formula acceptance!"],
  ["-run -a --check safety loops.pml", "safety acceptance!"],
])("%s checks %s", (line, expected) => {
  const folder = new Scratch(FILES);
  const args = line.split(" ");
  const { status, stdout } = folder.tspin([...args, "--json"]);
  const { checks } = JSON.parse(stdout);
  expect(checks.map(({ name, result }) => name + (result === "holds" ? "" : "!")).join(" ")).toBe(expected);
  expect(status).toBe(expected.includes("!") ? 1 : 0);
  for (const { name, trail } of checks.filter(({ result }) => result === "violated")) {
    // A script may repeat the flags of the search.
    const flags = args[0] === "-a" ? args.slice(1) : args.slice(-1);
    const replayed = folder.tspin(["-t", "-k", trail, "--json", ...flags]);
    expect(JSON.parse(replayed.stdout).checks).toMatchObject([{ name, result: "violated" }]);
  }
});

test("each claim file must hold a claim", () => {
  const { status, stderr } = tspin(["-a", "-N", "empty.pml", "-N", "one.pml", "m.pml"], { ...FILES, "empty.pml": "" });
  expect([status, stderr]).toEqual([2, "tspin: empty.pml holds no claim\n"]);
});

test("-f prints a claim for each formula, and -N checks them all", () => {
  const folder = new Scratch(FILES);
  folder.write("claims.pml", folder.tspin(["-f", "<>(x==1)", "-f", "<>(x==2)"]).stdout);
  const { checks } = JSON.parse(folder.tspin(["-a", "--json", "-N", "claims.pml", "m.pml"]).stdout);
  expect(checks.map(({ result }) => result)).toEqual(["holds", "violated", "holds"]);
});

test.each([
  ["false", 1],
  [["false"], 1],
  [["false", "true"], 2],
])("the library checks the formula %j beside its chosen checks, with a trail of version %i", async (formula, version) => {
  const source = { path: "m.pml", text: MODEL };
  const { checks } = await verify({ ...source, formula }, { checks: ["ok"], memoryBytes: 2 ** 26 });
  expect(checks[1]).toMatchObject({ name: "formula", result: "violated" });
  const text = formatTrail(checks[1].trail);
  expect(JSON.parse(text).version).toBe(version);
  expect((await replay(source, parseTrail(text))).checks[0].result).toBe("violated");
});

test.each([
  [["N=5"], "#define N 3", ["overridden-define"]],
  [["N=3"], "#define N 3", []],
  [["N=5", "-UN"], "#define N 3", []],
  [["N=5"], "#ifndef N\n#define N 3\n#endif", []],
])("the macros %j before %j draw the warnings %j", async (defines, lines, codes) => {
  const { warnings } = await verify({ path: "m.pml", text: `${lines}\ninit { skip }`, defines }, { memoryBytes: 2 ** 26 });
  expect(warnings.map(({ code }) => code)).toEqual(codes);
});

test("a claim file's fairness constraint cannot void a formula beside it", () => {
  const { status, stderr } = tspin(["-a", "-N", "constrains.pml", "--ltl", "[] (x == 0)", "m.pml"], FILES);
  expect([status, stderr]).toEqual([2, expect.stringContaining("constrains.pml:1:1: error: this constraint would also apply")]);
});
