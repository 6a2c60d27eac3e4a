import { describe, expect, onTestFinished, test, vi } from "vitest";
import { LIMITS, LimitReached } from "../../src/budget/budget.js";
import { type VerifyOptions, verify } from "../../src/index.js";
import { formatDiagnostic } from "../../src/report/diagnostics.js";
import { styleFor } from "../../src/report/style.js";
import { printReport } from "../../src/report/text.js";
import * as counterexample from "../../src/verify/counterexample.js";
import { STARVING } from "../cli/models.js";

async function reportOn(text: string, options: VerifyOptions = {}, style = styleFor(false, 80)): Promise<string> {
  const lines: string[] = [];
  printReport(await verify({ path: "m.pml", text }, options), { style, replayCommands: new Map() }, (line) => lines.push(line));
  return lines.join("\n");
}

describe("the table", () => {
  test("has a column per process, the real messages, the changes and the output", async () => {
    const report = await reportOn(`mtype = { ping }; chan c = [0] of { mtype, byte }; bool seen[2], same;
      active proctype A() { byte n = 7; c!ping,n }
      active proctype B() { byte got; c?ping,got; same = false; seen[1] = true; printf("got %d\\n", got); assert(got == 0) }`);
    expect(report).toContain(`
  step  line  A[0]      B[1]              changes
     1     2  c!ping,7  |
           3  |         c?ping,7          B[1]:got = 7
     2     3  |         same = false
     3     3  |         seen[1] = true    seen[1] = true
     4     3  |         printf            "got 7"
     5     3  |         assert(got == 0)

  Final state: seen = {false, true}, same = false, B[1]:got = 7`);
  });

  test("marks the cycle, and names who is starved", async () => {
    const report = await reportOn(STARVING, { checks: ["done"] });
    expect(report).toMatch(/-- start of the cycle -+\n.*x = 1\n.*x = 0\n {2}-- back to the start/);
    expect(report).toMatch(/Worker\[1\] could move all along.*\n.*--fair/);
  });

  test.each([
    [2, "Philosopher[0]"],
    [30, "process  "],
  ])("fits %i processes into the width", async (count, heading) => {
    const report = await reportOn(`byte n;
      active [${count}] proctype Philosopher() { d_step { n == _pid && n + 1 > n && n + 2 > n && n + 3 > n; n++ };
      end: false }
      ltl some { [] (n < ${count}) }`);
    expect(report).toContain(`step  line  ${heading}`);
    expect(report.split("\n").filter((line) => line.length > 80)).toEqual([]);
  });

  test("keeps the start of the cycle when it abridges", async () => {
    const report = await reportOn("byte i, j; init { do :: i < 99 -> i++ :: i == 99 -> j++ od } ltl p { <> (i > 99) }");
    expect(report).toMatch(/left out.*start of the cycle.*left out.*back to the start/s);
  });
});

test("a deadlock says what each process waits for", async () => {
  const report = await reportOn(`chan c[2] = [1] of { byte }; chan r = [0] of { bit }; bit go;
    active proctype A() { byte i = 1; c[i]!5;
      if :: c[i]!6 :: c[0]?_ :: c[1]?4 :: r!1 :: go fi }
    active proctype B() { end: go }`);
  expect(report).toContain(`
    A[0] at line 3  waits to send c[i]!6, but c[1] is full
                       or to receive c[0]?_, but c[0] is empty
                       or to receive c[1]?4, but c[1] holds [5]
                       or to send r!1, but nobody takes it on r
                       or for go, but go = 0
    B[1] at line 4  may stop here`);
});

test("a deadlock gives the cells that a condition reads", async () => {
  const report = await reportOn("bool flag[2] = true; byte i = 2; init { !flag[1 - _pid] || (i < 2 && flag[i]) }");
  expect(report).toContain(", but flag[1] = true, i = 2\n");
});

test("a d_step in an inline shows its arguments, and a huge one is cut", async () => {
  const text = `int x; inline add(n) { d_step { x = x + n; ${"x++; ".repeat(500)} } } init { add(7); assert(!x) }`;
  const [{ story }] = (await verify({ path: "m.pml", text })).checks;
  const statement = story?.excerpt()[0].actions[0].statement;
  expect(statement).toMatch(/^d_step \{ x = x \+ 7; x\+\+;.{0,220}\.\.\.$/);
});

test("a claim that ends is shown at its last step", async () => {
  const report = await reportOn("byte x; init { x = 2 } never { do\n:: else\n:: x == 2 -> break\nod }");
  expect(report).toContain("m.pml:3:4: property violated: the claim reaches its end after x == 2");
});

test("dead code and a truncation in an inline show once", async () => {
  const report = await reportOn(`byte b; inline bump() { b = b + 300 }
    inline dead() { b = 1 }
    init { bump(); b = 0; bump(); if :: true :: b == 9 -> dead(); dead() fi }`);
  expect(report).toContain("Never reached:\n    m.pml:2: b = 1\n    m.pml:3: b == 9\n");
  expect(report.match(/warning: 300 does not fit/g)).toHaveLength(1);
});

test("a model cannot send control sequences to the terminal", async () => {
  const report = await reportOn('init { printf("%c[2J\u001b]0;\u202e\\n", 27); assert(false) }');
  expect(report).toContain('"\\x1b[2J\\x1b]0;\\u202e"');
  expect(report).not.toContain("\u001b");
});

test("colour changes nothing but colour", async () => {
  const withoutTimes = (text: string): string => text.replace(/[\d.]+ s/g, "");
  const coloured = await reportOn(STARVING, {}, styleFor(true, 80));
  const uncoloured = coloured.replaceAll("\u001b[", "<").replace(/<\d+m/g, "");
  expect(coloured).not.toBe(uncoloured);
  expect(withoutTimes(uncoloured)).toBe(withoutTimes(await reportOn(STARVING)));
});

test("the caret stays under its text after tabs, escapes and the cut in a long line", () => {
  const text = `${"a".repeat(5000)}\t\u0007here${"z".repeat(5000)}`;
  const span = { file: { path: "m.pml", text }, start: 5002, end: 5006 };
  const [head, line, carets] = formatDiagnostic({ span, message: "wrong" }, "error", styleFor(false));
  expect(head).toBe("m.pml:1:5003: error: wrong");
  expect(carets.indexOf("^^^^")).toBe(line.indexOf("here"));
  expect(line.length).toBeLessThan(150);
});

test("a violation whose trail a limit has cut short is not denied", async () => {
  const retell = vi.spyOn(counterexample, "retell").mockImplementation(() => {
    throw new LimitReached(LIMITS.memory);
  });
  onTestFinished(() => retell.mockRestore());
  expect(await reportOn("init { assert(false) }", { reduce: false })).toMatch(
    /incomplete \(out of memory while .*\n {2}The search met a violation/,
  );
});
