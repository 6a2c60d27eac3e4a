// The commands and outputs that the other languages share with Promela.
import { expect, test } from "vitest";
import { Scratch } from "../cli/tspin.js";
import { longTest } from "../effort.js";
import { DRAIN, PUMP } from "./nets.js";

const FILES = { "drain.pnml": DRAIN, "pump.pnml": PUMP, "m.pml": "init { skip }" };
const LIMITS = ["--memory", "256M", "--timeout", "60"];

test("a net's deadlock is a firing sequence, and its trail replays", () => {
  const folder = new Scratch(FILES);
  const { status, stdout } = folder.tspin(["-a", ...LIMITS, "drain.pnml"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/step +transition +marking\n +0 +full\(2\)\n +1 +take +full, used\n +2 +take +used\(2\)\n/);
  const replayed = folder.tspin(["-t", "--json", ...LIMITS, "drain.pnml"]);
  expect(replayed.status).toBe(1);
  expect(JSON.parse(replayed.stdout).checks).toMatchObject([
    {
      name: "deadlock-free",
      violation: { kind: "deadlock" },
      initial: [{ name: "full", value: "2" }],
      steps: [{ action: "take" }, { action: "take", marking: [{ name: "used", value: "2" }] }],
    },
  ]);
});

test("an error of a reader that was loaded late has its place", () => {
  const { status, stdout } = new Scratch(FILES).tspin(["-a", "--json", ...LIMITS, "--ltl", "[] ful", "drain.pnml"]);
  expect([status, JSON.parse(stdout).errors]).toMatchObject([2, [{ file: "--ltl", line: 1, column: 4 }]]);
});

longTest.each([
  [["-a", "--fair", "drain.pnml"], "--fair does not apply to a Petri net"],
  [["-DN=2", "drain.pnml"], "-D (--define) does not apply to a Petri net"],
  [["--graph", "states", "drain.pnml"], "--graph states does not apply to a Petri net"],
  [["-a", "--formulas", "drain.pnml", "m.pml"], "--formulas does not apply to a Promela model"],
  [["--graph", "net", "m.pml"], "--graph net does not apply to a Promela model"],
  [["-a", "--watch", "ful", "drain.pnml"], "did you mean `full`?"],
])("%j is refused", (args, message) => {
  expect(new Scratch(FILES).tspin(args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

longTest.each(["auto", "explicit"])("on %s, an unbounded net is never searched for ever", (engine) => {
  const folder = new Scratch(FILES);
  const ask = (...args) => JSON.parse(folder.tspin([...args, "--json", "--engine", engine, ...LIMITS, "pump.pnml"]).stdout);
  expect(ask("--count").states).toBe("infinite");
  expect(ask("-a", "--ctl", "EF tank > 300").checks).toMatchObject([{ result: "holds", stepCount: 301 }]);
  expect(ask("-a", "--ctl", "AG EF tank > 3").checks[0].reason).not.toMatch(/out of/);
});

longTest("the run that pumps a place replays", () => {
  const folder = new Scratch(FILES);
  folder.tspin(["-a", "--check", "bounded", ...LIMITS, "pump.pnml"]);
  expect(folder.tspin(["-t", "pump.pnml"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("more tokens each time"),
  });
});

longTest("a trail is refused once its step is no longer possible", () => {
  const folder = new Scratch(FILES);
  folder.tspin(["-a", ...LIMITS, "drain.pnml"]);
  folder.write("drain.pnml", `${DRAIN}<!-- edited -->`);
  expect(folder.tspin(["-t", "drain.pnml"])).toMatchObject({ status: 1, stdout: expect.stringContaining("model has changed") });
  folder.write("drain.pnml", DRAIN.replace(">2<", ">3<"));
  expect(folder.tspin(["-t", "drain.pnml"])).toMatchObject({ status: 2, stderr: expect.stringContaining("verify it again") });
});

longTest("a simulation stops at a deadlock, at random or by choice", () => {
  const folder = new Scratch(FILES);
  expect(JSON.parse(folder.tspin(["--json", "drain.pnml"]).stdout)).toMatchObject({ steps: 2, stopped: "violation" });
  expect(folder.tspin(["-t", "drain.pnml"]).status).toBe(1);
  const chosen = folder.tspin(["-i", "drain.pnml"], { input: "7\n1\nq\n" });
  expect(chosen).toMatchObject({ status: 0, stdout: expect.stringMatching(/1: take: .*no step "7".*after 1 step:/s) });
  expect(JSON.parse(folder.tspin(["--json", "-u5", "pump.pnml"]).stdout)).toMatchObject({ steps: 5, stopped: "step-limit" });
});

longTest("one command verifies models of several languages", () => {
  const folder = new Scratch(FILES);
  const { status, stdout } = folder.tspin(["-a", "--json", "--junit", "out.xml", ...LIMITS, "drain.pnml", "m.pml"]);
  expect([status, JSON.parse(stdout).runs]).toMatchObject([1, [{ result: "violated" }, { result: "holds" }]]);
  expect(folder.read("out.xml")).toMatch(/name="deadlock-free".*<failure type="deadlock".*used\(2\)/s);
  expect(folder.tspin(["--parse", "drain.pnml", "m.pml"]).status).toBe(0);
});

longTest("a net is drawn", () => {
  const folder = new Scratch(FILES);
  expect(folder.tspin(["--graph", "drain.pnml"]).stdout).toMatch(/digraph.*take/s);
  folder.tspin(["--graph", "net", "--output", "net.svg", "drain.pnml"]);
  expect(folder.read("net.svg")).toMatch(/<svg.*take/s);
});
