import { expect } from "vitest";
import { Scratch } from "../cli/tspin.js";
import { longTest } from "../effort.js";

const RACE = "byte total, done; active [2] proctype Add() { byte seen; seen = total; total = seen + 1; done++ }";

longTest("--values gives the values in JSON, and each trail replays", () => {
  const folder = new Scratch({ "m.pml": RACE });
  const { status, stdout } = folder.tspin(["--values", "-total", "--where", "done == 2", "--json", "m.pml"]);
  const { values, least, greatest, result } = JSON.parse(stdout);
  expect([status, result, values, least.value, greatest.value]).toEqual([0, "holds", [-2, -1], -2, -1]);
  expect(folder.tspin(["-t", "-k", greatest.trail, "m.pml"]).stdout).toContain("total = 1, done = 2");
});

longTest("the summary of a sweep gives the values of each run", () => {
  const folder = new Scratch({ "m.pml": "byte x; active [N] proctype P() { x++ }" });
  const { stdout } = folder.tspin(["--values", "x", "--sweep", "N=1..2", "--memory", "1G", "m.pml"]);
  expect(stdout).toMatch(/N=1 +complete .* x: 0, 1\n.*N=2 +complete .* x: 0\.\.2\n2 runs: 2 complete\n$/);
});

longTest.each([
  [["--where", "done"], "--where needs --values"],
  [["--values", "done", "--fair"], "--values cannot go with --fair"],
  [["--runs", "5", "--swarm", "1/2"], "--runs cannot go with --swarm"],
  [["-a", "-n3"], "belongs to simulation"],
])("%j is refused", (args, message) => {
  const { status, stderr } = new Scratch({ "m.pml": RACE }).tspin([...args, "m.pml"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

longTest("the same run fails first on one thread and on three", () => {
  const model = "init { int x; do :: x < 2000000 -> if :: x = 2 * x + 1 :: break fi :: else -> assert(false) od }";
  const folder = new Scratch({ "m.pml": model });
  const failedOn = (threads) => {
    const { stdout } = folder.tspin(["--runs", "1000000000", "-n1", "--threads", threads, "--memory", "1G", "--json", "m.pml"]);
    return JSON.parse(stdout).checks[0].randomRuns.failed;
  };
  const alone = failedOn("1");
  expect([alone.run > 100_000, failedOn("3")]).toEqual([true, alone]);
});
