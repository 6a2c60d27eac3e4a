import { describe, expect, test } from "vitest";
import { replay, verify } from "../../src/index.js";
import { reportDocument, writeReplayAsJson } from "../../src/report/json.js";
import { styleFor } from "../../src/report/style.js";
import { printReport } from "../../src/report/text.js";
import { longTest } from "../effort.js";

const check = (text, options = {}) => verify({ path: "m.pml", text }, { threads: 1, memoryBytes: 2 ** 29, ...options });

async function reportOn(text, options = {}, view = {}) {
  const lines: string[] = [];
  printReport(await check(text, options), { ...view, style: styleFor(false), replayCommands: new Map() }, (line) =>
    lines.push(line),
  );
  return lines.join("\n");
}

async function rowsOf(text, view = {}, options = {}) {
  const { story } = (await check(text, options)).checks.find(({ story }) => story);
  return story.excerpt({ rows: true, ...view });
}

const statementsOf = (rows) => rows.flatMap(({ actions }) => actions.map(({ statement }) => statement));
const changesOf = ({ changes }) => changes.map(({ name, value }) => `${name}=${value}`).join(" ");

describe("an atomic", () => {
  const RELAY = `chan c = [2] of { byte }; byte sum, spare;
    init { byte got; c!5; atomic { c?got; spare++; sum = got + 1; spare--; c!sum }; assert(sum == 0) }`;

  test("is one row with its messages and net changes", async () => {
    const [, row] = await rowsOf(RELAY);
    expect([row.number, row.lastNumber, changesOf(row)]).toEqual([2, 6, "sum=6"]);
    expect(await reportOn(RELAY)).toMatch(/2-6 +2 +c\?5; c!6 +sum = 6\n/);
    expect(await reportOn(RELAY, {}, { expand: true })).toMatch(/\n +3 +2 +spare\+\+ +spare = 1\n/);
  });

  test("starts a new row where it has blocked, and where it fails", async () => {
    const rows = await rowsOf(`byte x; active proctype P() { atomic { x = 1; x++; x == 3; x++; assert(x == 0) } }
      active proctype Q() { x == 2; x = 3 }`);
    expect(statementsOf(rows)).toEqual(["atomic { x = 1; x++ }", "x == 2", "x = 3", "atomic { x == 3; x++ }", "assert(x == 0)"]);
  });

  test("that hands over in a rendezvous has both sides in its row, and no second rendezvous", async () => {
    const rows = await rowsOf(`chan a = [0] of { bit }; chan b = [0] of { bit }; byte x;
      active proctype P() { atomic { x++; a!1 } }
      active proctype Q() { atomic { a?_; x++; b!0 } }
      active proctype R() { b?_; assert(x == 0) }`);
    expect(rows.map(({ actions }) => actions.map(({ proctype }) => proctype).join(""))).toEqual(["PQ", "QR", "R"]);
    expect(changesOf(rows[0])).toBe("x=2");
  });
});

describe("an inline", () => {
  const NESTED = `byte x;
    inline add(n) { atomic { x++; x = x + n } }
    inline twice(n) { add(n); add(n + 1); byte late = x; assert(late < 3) }
    init { twice(1) }`;

  test("shows its calls in the table, below the failure and in JSON", async () => {
    const report = await reportOn(NESTED);
    expect(report).toMatch(/1-2 +4>2 +twice\(1\) > add\(n\).*\n +3-4 +4>2 +add\(n \+ 1\).*\n +5 +4>3 +byte late/);
    expect(report).toContain("^\n  in twice(1) at line 4\n");
    const { checks } = JSON.parse(JSON.stringify(reportDocument(await check(NESTED), new Map(), "violated")));
    expect(checks[0].steps[0].actions[0]).toMatchObject({
      line: 2,
      calls: [
        { call: "twice(1)", line: 4 },
        { call: "add(n)", line: 3 },
      ],
    });
    expect([checks[0].steps.length, checks[0].rows.length]).toEqual([6, 4]);
  });

  test("shows the call that a process is stuck in", async () => {
    expect(await reportOn("bit f;\ninline wait() { f }\ninit { wait() }")).toMatch(
      /at line 2 +waits for f.*\n +in wait\(\) at line 3/,
    );
  });
});

describe("a select", () => {
  longTest("is one step however far it counts, also in a replay's JSON", async () => {
    const text = "int x; init { do :: select (x : 1 .. 5000); assert(x != 4000) od }";
    const { story, trail } = (await check(text)).checks[0];
    expect(story.length).toBe(2);
    expect(story.excerpt().map((step) => `${statementsOf([step])} ${changesOf(step)}`)[0]).toBe("select (x : 1 .. 5000) x=4000");
    let json = "";
    const report = await replay({ path: "m.pml", text }, trail);
    writeReplayAsJson(report, new Map(), (part) => (json += part));
    expect(JSON.parse(json).checks[0].steps).toEqual(
      JSON.parse(JSON.stringify(reportDocument(report, new Map(), "violated"))).checks[0].steps,
    );
  });

  test("is not joined with the next, or across another process's step", async () => {
    const twice = await rowsOf("init { byte a, b; select (a : 1 .. 50); select (b : 1 .. 50); assert(a != 7 || b != 9) }");
    expect(twice.map(changesOf)).toEqual(["a=7", "b=9", ""]);
    const seen = await rowsOf(`byte x, y; active proctype P() { select (x : 1 .. 50); assert(x != 9 || y != 4) }
      active proctype Q() { y = x }`);
    expect(seen.map(changesOf)).toEqual(["x=4", "y=4", "x=9", ""]);
  });
});

describe("a long run", () => {
  const NOISE = "for (i : 1 .. 60) { noise[i] = i }";

  test("keeps the steps that the failure depends on, and not the start-up loop", async () => {
    const rows = await rowsOf(`byte noise[61], key[2], other; chan c = [1] of { byte };
      init { byte i, got; ${NOISE}; key[0] = 3; key[1] = 7; other = 1; c!key[1]; ${NOISE}; c?got; ${NOISE}; assert(got != 7) }`);
    expect(statementsOf(rows).slice(0, -4)).toEqual(["key[1] = 7", "c!key[1]", "c?got"]);
  });

  test("keeps both sides of a lost update", async () => {
    const rows = await rowsOf(`byte noise[61], x, done;
      active [2] proctype P() { byte t; t = x; x = t + 1; done++ }
      init { byte i; done == 2; ${NOISE}; assert(x == 2) }`);
    expect(statementsOf(rows).filter((text) => /\bt\b/.test(text))).toEqual(["t = x", "t = x", "x = t + 1", "x = t + 1"]);
  });

  test("keeps what blocks a process, and what a property reads", async () => {
    const model = `byte noise[61]; bit lock; init { byte i; ${NOISE}; lock = 1; ${NOISE}; !lock }`;
    expect(statementsOf(await rowsOf(model))).toContain("lock = 1");
    const rows = await rowsOf(`${model} ltl p { [] (lock -> <> !lock) }`, {}, { checks: ["p"] });
    expect(statementsOf(rows)).toContain("lock = 1");
  });

  longTest("keeps a cause that lies far from both ends", async () => {
    const loop = "for (i : 1 .. 15000) { skip }";
    expect(statementsOf(await rowsOf(`bit bad; init { int i; ${loop}; bad = 1; ${loop}; assert(!bad) }`))[0]).toBe("bad = 1");
  });

  longTest("leaves out a loop of messages that the failure does not depend on", async () => {
    const rows = await rowsOf(`bit bad; byte a[4]; chan c = [1] of { byte };
      init { int i; byte v; bad = 1; for (i : 1 .. 6000) { a[i % 4] = i % 7; c!a[1]; c?v }; assert(!bad) }`);
    expect(statementsOf(rows).slice(0, -4)).toEqual(["bad = 1"]);
  });

  test("keeps each count of a vote, and not the loop that starts the voters", async () => {
    const rows = await rowsOf(`byte noise[61]; chan c = [3] of { byte }; proctype Voter(byte id) { c!id }
      init { byte i, v, yes; ${NOISE}; for (i : 0 .. 2) { run Voter(i) };
        for (i : 0 .. 2) { c?v; if :: v > 0 -> yes++ :: else fi }; ${NOISE}; assert(yes < 2) }`);
    expect(statementsOf(rows).filter((text) => /yes\+\+|run|i = /.test(text))).toEqual(["yes++", "yes++"]);
  });

  longTest("has the same rows in its excerpt as in the whole", async () => {
    const { story } = (
      await check(`byte n, a[3]; chan c = [1] of { byte };
      active proctype P() { byte v; do :: atomic { n < 90 -> n++; select (v : n .. n + 1); c!v } od }
      active proctype Q() { byte w; do :: atomic { c?w; a[w % 3] = w }; assert(a[0] < 90) od }`)
    ).checks[0];
    for (const rows of [true, false]) {
      const all = [];
      story.forEachStep((step) => all.push(step), { rows });
      const excerpt = story.excerpt({ rows });
      expect(excerpt.length).toBeLessThan(40);
      expect(excerpt).toEqual(all.filter(({ number }) => excerpt.some((step) => step.number === number)));
      expect(excerpt.at(-1)).toEqual(all.at(-1));
    }
  });
});

describe("watch", () => {
  const MODEL = `typedef T { byte u, v }; T a[2]; byte x; chan c = [1] of { byte };
    active proctype P() { byte y; atomic { a[0].u = 1; a[1].u = 2; a[1].v = 3; x = 4; y = 5; c!6 }; assert(false) }`;

  test.each([
    [["a"], "a[0].u=1 a[1].u=2 a[1].v=3"],
    [["a[1]"], "a[1].u=2 a[1].v=3"],
    [["a.u"], "a[0].u=1 a[1].u=2"],
    [["a[].v", "x, y"], "a[1].v=3 x=4 y=5"],
    [["P[0]:y,c"], "y=5 c=[6]"],
    [["P[1]:y"], ""],
  ])("%j picks %s", async (watch, changes) => {
    expect(changesOf((await rowsOf(MODEL, { watch }))[0])).toBe(changes);
  });

  test.each(["z", "a[2]", "x[0]", "Q:y", "P:x", "a.w", "x + 1", ""])("%j is refused", async (name) => {
    await expect(rowsOf(MODEL, { watch: [name] })).rejects.toThrow("cannot watch");
  });

  test("limits the final state", async () => {
    expect(await reportOn(MODEL, {}, { watch: ["x,y"] })).toContain("Final state: x = 4, P[0]:y = 5\n");
  });
});

test("a process that takes no step in a fair cycle is named, with why", async () => {
  const report = await reportOn(
    `bit x, never_set, done; active proctype Flip() { do :: x = !x od }
    active proctype Shy() { x; done = 1 }
    active proctype Stuck() { never_set }
    active proctype Over() { skip }
    ltl p { <> done }`,
    { fair: true, checks: ["p"] },
  );
  expect(report).toContain("Shy[1] takes no step in this cycle, although it could at times");
  expect(report).toMatch(/Stuck\[2\] takes no step in this cycle, being blocked throughout:\n.*waits for never_set/);
  expect(report).not.toMatch(/Over\[3\] takes/);
});
