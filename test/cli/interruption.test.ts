import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { patience } from "../../src/cli/interruption.js";
import { longTest } from "../effort.js";
import { inShell } from "../robustness/shell.js";
import { Scratch, TSPIN } from "./tspin.js";

describe("starting again in a thread", () => {
  /** How long the event loop goes without a turn, from `since` on, before the run is given up. */
  function givenUpAfter({ since = 0, stride = 100, timeout = Infinity, turnEvery = Infinity }) {
    const isExhausted = patience(timeout);
    for (let time = stride; time < 100_000; time += stride) if (isExhausted(time % turnEvery, since + time)) return time;
  }

  test("happens after 0.6 s without a turn", () => expect(givenUpAfter({})).toBe(600));
  test("waits until it wastes little", () => expect(givenUpAfter({ since: 20_000 })).toBe(20_000));
  test("is needless if there are turns", () => expect(givenUpAfter({ turnEvery: 500 })).toBeUndefined());
  test("is needless just before a timeout", () => expect(givenUpAfter({ timeout: 900 })).toBeUndefined());
  test("does not follow a suspension", () => expect(patience(Infinity)(60_000, 61_000)).toBe(false));
});

describe("a large model, which runs in a thread", () => {
  const large = (text) => `/* ${"x".repeat(300_000)} */ ${text}`;
  const FAILING = large("init { assert(false) }");

  test("gives its report, its trail and its exit code", () => {
    const folder = new Scratch({ "m.pml": FAILING, "bad.pml": large("init { x }") });
    expect(folder.tspin(["-a", "m.pml"])).toMatchObject({ status: 1, stdout: expect.stringContaining("safety: violated") });
    expect(folder.tspin(["-t", "m.pml"]).status).toBe(1);
    expect(folder.tspin(["-a", "bad.pml"])).toMatchObject({ status: 2, stderr: expect.stringContaining("bad.pml:1") });
  });

  test("does so as one of several", () => {
    const { stdout } = new Scratch({ "m.pml": FAILING, "ok.pml": "init { skip }" }).tspin(["-a", "--json", "m.pml", "ok.pml"]);
    expect(JSON.parse(stdout).runs).toMatchObject([{ result: "violated" }, { result: "holds" }]);
  });

  test.runIf(process.platform === "linux")("may come from a pipe", () => {
    expect(inShell(new Scratch({ "m.pml": FAILING }), "cat m.pml | tspin -a /dev/stdin").status).toBe(1);
  });

  longTest("reports on SIGTERM", async () => {
    const folder = new Scratch({ "m.pml": large("int a, b; init { do :: a++ :: b++; assert(a + b != -1) od }") });
    const child = spawn(process.execPath, [TSPIN, "-a", "--json", "--memory=1G", "m.pml"], { cwd: folder.path });
    await once(child.stderr, "data");
    child.kill("SIGTERM");
    const [[report], [status]] = await Promise.all([once(child.stdout, "data"), once(child, "exit")]);
    expect([JSON.parse(report).checks[0].reason, status]).toEqual(["interrupted", 3]);
  });
});
