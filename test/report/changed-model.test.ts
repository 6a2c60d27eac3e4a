import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { formatTrail, ImpossibleStep, parseTrail, replay, simulate, UsageError, verify } from "../../src/index.js";
import { commonSubsequence } from "../../src/text/common-subsequence.js";
import { longTest } from "../effort.js";

const RACE = "byte x;\nactive [2] proctype P() {\n  byte t;\n  t = x;\n  x = t + 1;\n  assert(x == t + 1)\n}\n";
const source = (text) => ({ path: "m.pml", text });

async function trailOf(text, options = {}) {
  const { checks } = await verify(source(text), { threads: 1, memoryBytes: 2 ** 29, ...options });
  return parseTrail(formatTrail(checks.find(({ trail }) => trail).trail));
}

async function replayed(text, trail) {
  const { checks, modelChanged } = await replay(source(text), trail);
  const steps = [];
  checks[0].story.forEachStep((step) => steps.push(step));
  return { ...checks[0], modelChanged, steps, output: steps.map(({ output }) => output).join("") };
}

const afterEdit = async (text, from, to, options = {}) => replayed(text.replace(from, to), await trailOf(text, options));

describe("a trail still shows its violation", () => {
  test("and the new output, and the fitted trail is one of the new model", async () => {
    const text = `${RACE.replace("t = x;", 't = x; printf("read %d\\n", t);')} ltl small { [] x < 9 }`;
    const result = await replayed(text, await trailOf(RACE));
    expect(result).toMatchObject({ result: "violated", modelChanged: true, output: "read 0\nread 1\n" });
    expect(await replayed(text, result.trail)).toMatchObject({ result: "violated", modelChanged: undefined });
  });

  test("with a printf before an assertion run just before that", async () => {
    const { steps } = await afterEdit(RACE, "assert", 'printf("x is %d", x); assert');
    expect(steps.at(-2).output).toBe("x is 2");
  });

  test.each([
    ["a counter", "t = x;", "t = x; byte ghost; ghost++;"],
    ["a loop that prints", "t = x;", 't = x; byte i; for (i : 1 .. 3) { printf("%d", i) };'],
    ["a conditional printf", "t = x;", 't = x; if :: t > 0 -> printf("late") :: else fi;'],
    ["a process in front", "active [2]", "active proctype Monitor() { end: do :: assert(x < 9) od }\nactive [2]"],
    ["a new name", "proctype P", "proctype Adder"],
    ["an edited statement", "x = t + 1;", "x = 1 + t;"],
    ["a d_step", "t = x;\n  x = t + 1;", "d_step { t = x; x = t + 1 };"],
  ])("after %s", async (_, from, to) => {
    expect(await afterEdit(RACE, from, to)).toMatchObject({ violation: { kind: "assertion" }, modelChanged: true });
  });

  const MODELS = [
    [
      "invalid-end-state",
      {},
      `chan c = [0] of { bit }; bit a, b;
      active proctype P() { @ atomic { !a; @ a = 1; @ }; @ c!1; @ !b; @ }
      active proctype Q() { @ if :: @ a -> @ b = 1; @ :: timeout -> skip fi; @ c?_; @ !a; @ }`,
    ],
    [
      "property",
      { fair: true, checks: ["p"] },
      `byte n; bit done; proctype W() { @ n == 7; @ done = 1 }
      init { @ run W(); @ do :: @ d_step { n = (n + 1) % 3; @ }; @ :: n == 5 -> @ break od } ltl p { <> done }`,
    ],
    ["property", { checks: ["p"] }, "byte n; init { @ do :: n < 2 -> @ n++; @ :: else -> @ break od; @ } ltl p { <> n == 3 }"],
    [
      "non-progress-cycle",
      { checks: ["progress"] },
      "bit n; init { @ atomic { @ do :: n = !n; @ :: n -> break od }; progress: skip }",
    ],
    ["assertion", {}, "inline f(v) { @ select (v : 1 .. 40); @ } init { byte a, b; f(a); f(b); @ assert(a != 3 || b != 2) }"],
  ];

  longTest.each(MODELS)("of kind %s, wherever a printf is added or removed", async (kind, options, template) => {
    const withPrints = (isThere) =>
      template.split("@").reduce((text, part, at) => `${text}${isThere(at) ? `printf("${at}");` : ""}${part}`);
    const [bare, full] = [withPrints(() => false), withPrints(() => true)];
    const trail = await trailOf(bare, options);
    for (const text of [full, withPrints((at) => at % 2), withPrints((at) => at % 3 === 2)])
      expect((await replayed(text, trail)).violation?.kind, text).toBe(kind);
    // Without its first statement, an endless atomic needs one more pass to come round.
    if (trail.steps.includes("spin")) return;
    expect((await replayed(bare, await trailOf(full, options))).violation?.kind).toBe(kind);
  });

  test("of a property whose number has changed", async () => {
    const result = await afterEdit("bit x; init { x = 1 } ltl { [] !x }", "ltl", "ltl { [] x < 2 } ltl");
    expect([result.name, result.result]).toEqual(["ltl_1", "violated"]);
  });

  test("of a property that has been renamed", async () => {
    const result = await afterEdit("bit x; init { x = 1 } ltl old { [] !x }", "ltl old", "ltl other { [] x < 2 } ltl new");
    expect([result.name, result.result]).toEqual(["new", "violated"]);
  });

  test("if a simulation made it", async () => {
    const text = "byte x; init { x++; assert(x == 0) }";
    const { trail } = await simulate(source(text));
    expect(await replayed(text.replace("x++;", 'x++; printf("%d", x);'), trail)).toMatchObject({
      result: "violated",
      output: "1",
    });
  });
});

describe("after a fix", () => {
  test.each([
    [
      "bit lock;\n",
      /t = x;.*\)/s,
      "atomic { !lock; lock = 1 }; $&; lock = 0",
      /step 3 .*P\[\d\] cannot take `!lock` at m.pml:5, since lock = 1/,
    ],
    ["", /t = x;.*\)/s, "atomic { $& }", /step 3 .*cannot take `t = x` at m.pml:4 while P\[\d\] is in an atomic/],
  ])("the step that is no longer possible is named", async (declaration, from, to, message) => {
    const error = await replay(source(declaration + RACE.replace(from, to)), await trailOf(RACE)).catch((error) => error);
    expect(error).toBeInstanceOf(ImpossibleStep);
    expect(error.message).toMatch(message);
  });

  test("a guard that was edited is named with its values", async () => {
    const text = "byte n; init { do :: n < 3 -> n++ :: else -> break od; assert(n < 3) }";
    await expect(afterEdit(text, "n < 3 ->", "n < 2 ->")).rejects.toThrow(/step 5 .*`n < 2` at m.pml:1, since n = 2/);
  });

  test.each([
    [RACE, "x == t + 1", "x >= t + 1", {}, "ends without a violation"],
    ["bit go; init { skip; go }", "bit go", "bit go = 1", {}, "ends without a violation"],
    ["bit x; init { do :: x = !x od } ltl p { <> [] x }", "<> []", "[] <>", { checks: ["p"] }, "does not violate"],
    ["byte x; init { do :: x = x od } ltl p { <> x == 9 }", "x = x", "x = x + 1", { checks: ["p"] }, "does not close"],
  ])("steps that still fit show no violation: %s", async (text, from, to, options, reason) => {
    expect(await afterEdit(text, from, to, options)).toMatchObject({
      result: "incomplete",
      reason: expect.stringContaining(reason),
    });
  });

  test("a new assertion that fails ends the run", async () => {
    const { violation, steps } = await afterEdit(RACE, "t = x;", "t = x; assert(t == 5);");
    expect([violation.message, steps.length]).toEqual(["assert(t == 5) fails", 2]);
  });

  test("another model is refused", async () => {
    await expect(replay(source("init { assert(false) }"), await trailOf(RACE))).rejects.toThrow("another model's");
  });
});

describe("the file", () => {
  const released = parseTrail(readFileSync("test/cli/released/race.trail.txt", "utf8"));

  test("of 0.1.0 replays, also after a new property", async () => {
    expect(await replayed(RACE, released)).toMatchObject({ result: "violated", modelChanged: undefined });
    expect(await replayed(`${RACE} ltl small { [] x < 9 }`, released)).toMatchObject({ result: "violated", modelChanged: true });
  });

  test("is of version 1 unless it has a long repeat", async () => {
    expect(JSON.parse(formatTrail(await trailOf(RACE))).version).toBe(1);
    const counting = Array.from({ length: 9001 }, (_, at) => [0, at % 2]);
    const { outline } = await trailOf("init { byte x; select (x : 1 .. 99); assert(x < 3) }");
    const trail = { ...released, outline, steps: [[1, 0], ...counting, "spin", ...counting], cycleStart: 5000 };
    const text = formatTrail(trail);
    expect([JSON.parse(text).version, text.length < 600]).toEqual([3, true]);
    expect(parseTrail(text)).toEqual({ ...trail, version: 3 });
  });

  test.each([
    { version: 3, steps: [[0, 0], { repeat: 2 }] },
    { version: 3, steps: [[0, 0], [0, 0], { repeat: 1e12 }] },
    { version: 1, steps: [[0, 0], [0, 0], { repeat: 2 }] },
    { outline: { initial: [1], proctypes: [{ name: "P", statements: ["}"], locations: [[0, 0]] }] } },
    { outline: { initial: [0], proctypes: [{ name: "P", statements: ["}"], locations: [[0, 1]] }] } },
  ])("with %j is refused", (fields) => {
    expect(() => parseTrail(JSON.stringify({ ...released, ...fields }))).toThrow(UsageError);
  });
});

test("a common subsequence is a longest one", () => {
  const longest = (a, b) =>
    !a || !b ? 0 : a[0] === b[0] ? 1 + longest(a.slice(1), b.slice(1)) : Math.max(longest(a.slice(1), b), longest(a, b.slice(1)));
  const words = Array.from({ length: 40 }, (_, at) => ((at * at * 37) % 729).toString(3).slice(at % 3));
  for (const a of words) {
    for (const b of words) {
      const pairs = commonSubsequence([...a], [...b]);
      expect(pairs.length).toBe(longest(a, b));
      expect(pairs.every(([x, y], at) => a[x] === b[y] && (at === 0 || (x > pairs[at - 1][0] && y > pairs[at - 1][1])))).toBe(
        true,
      );
    }
  }
});
