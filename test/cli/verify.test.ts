import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { longTest } from "../effort.js";
import { DEADLOCK, ENDLESS, FAILING, SAFE, STARVING, THREE_ERRORS } from "./models.js";
import { Scratch, TSPIN, tspin } from "./tspin.js";

function verdicts(flags: string[], model: string, files: Record<string, string> = {}): string {
  const { checks } = JSON.parse(tspin(["-a", "--json", ...flags, "m.pml"], { "m.pml": model, ...files }).stdout);
  return checks.map(({ name, result }: Record<string, string>) => `${name} ${result}`).join(", ");
}

describe("the choice of checks", () => {
  test.each([
    [[], "safety holds, small holds, done violated"],
    [["--fair"], "safety holds, small holds, done holds"],
    [["--check", "done", "-f"], "done holds"],
    [["-N", "small"], "safety holds, small holds"],
    [["-N", "claim.pml"], "safety holds, never_0 violated"],
    [["--ltl", "[] x"], "safety holds, formula violated"],
    [["-l"], "safety holds, small holds, done violated, progress violated"],
  ])("%j", (flags, expected) => {
    expect(verdicts(flags, STARVING, { "claim.pml": "never { do :: x -> break :: else od }" })).toBe(expected);
  });

  test("-E and -A each overlook one kind of error", () => {
    expect([verdicts(["-E"], DEADLOCK), verdicts(["-A"], FAILING)]).toEqual(["safety holds", "safety holds"]);
    expect([verdicts(["-A"], DEADLOCK), verdicts(["-E"], FAILING)]).toEqual(["safety violated", "safety violated"]);
  });
});

describe("an incomplete search", () => {
  test.each([
    ["--timeout=0.1", "out of time"],
    ["--memory=4M", "out of memory"],
  ])("%s", (flag, reason) => {
    const { status, stdout } = tspin(["-a", flag, "m.pml"], { "m.pml": ENDLESS });
    expect(status).toBe(3);
    expect(stdout).toContain(`safety: incomplete (${reason})`);
    expect(stdout).toContain(flag.split("=")[0]);
  });

  test("shows its progress, and on Ctrl-C what it covered", async () => {
    const child = spawn(process.execPath, [TSPIN, "-a", "--json", "m.pml"], { cwd: new Scratch({ "m.pml": ENDLESS }).path });
    const [progress] = await once(child.stderr, "data");
    child.kill("SIGINT");
    const [[report], [status]] = await Promise.all([once(child.stdout, "data"), once(child, "exit")]);
    expect(String(progress)).toMatch(/^safety: [\d,]+ states, [\d,]+ a second, .*depth \d+/);
    expect(JSON.parse(report).checks).toMatchObject([{ reason: "interrupted", states: expect.any(Number) }]);
    expect(status).toBe(3);
  });
});

describe("trails", () => {
  test("each run replaces those of the last", () => {
    const folder = new Scratch({ "m.pml": THREE_ERRORS });
    const [check] = JSON.parse(folder.tspin(["-a", "--json", "--max-errors", "5", "m.pml"]).stdout).checks;
    expect(check.counterexamples).toHaveLength(3);
    expect(folder.files()).toEqual(["m.pml", "m.pml.2.trail", "m.pml.3.trail", "m.pml.trail"]);
    expect(folder.tspin(["-t2", "m.pml"]).stdout).toContain(check.counterexamples[1].violation.message);
    folder.tspin(["-a", "m.pml"]);
    expect(folder.files()).toEqual(["m.pml", "m.pml.trail"]);
    folder.tspin(["-a", "-A", "m.pml"]);
    expect(folder.files()).toEqual(["m.pml"]);
  });

  test("a file that tspin did not write is not removed", () => {
    const folder = new Scratch({ "m.pml": SAFE, "m.pml.trail": "-4:-4:-4\n1:0:0\n" });
    folder.tspin(["-a", "m.pml"]);
    expect(folder.tspin(["-t", "m.pml"]).stderr).toContain("SPIN's");
  });

  test("the verdict survives a trail that cannot be written", () => {
    const folder = new Scratch({ "m.pml": FAILING, "m.pml.trail/obstacle": "" });
    const { status, stdout, stderr } = folder.tspin(["-a", "m.pml"]);
    expect([status, stderr]).toEqual([1, "tspin: warning: cannot write m.pml.trail: it is a folder\n"]);
    expect(stdout).not.toContain("Replay");
    expect(folder.files()).toEqual(["m.pml", "m.pml.trail"]);
  });

  test("one carries its options, refuses others, and tells of a changed model", () => {
    const model = "chan c = [1] of {bit}; init { c!1; c!1; assert(N == 1) }";
    const folder = new Scratch({ "m.pml": model });
    folder.tspin(["-a", "-m", "-DN=2", "m.pml"]);
    expect(folder.tspin(["-t", "m.pml"]).stdout).toContain("assert(2 == 1) fails");
    expect(folder.tspin(["-t", "-m", "m.pml"]).status).toBe(1);
    expect(folder.tspin(["-t", "--fair", "m.pml"]).stderr).toContain("--fair does not agree");
    folder.write("m.pml", `byte x; ${model}`);
    expect(folder.tspin(["-t", "m.pml"]).stdout).toContain("The model has changed");
    expect(folder.tspin(["-t", "-p", "m.pml"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("the model has changed"),
    });
    folder.write("m.pml", model.replace("c!1;", "c!1; empty(c);"));
    expect(folder.tspin(["-t", "m.pml"])).toMatchObject({
      status: 2,
      stdout: expect.stringContaining("c holds [1]"),
      stderr: expect.stringContaining("step 2 of the old run is no longer possible"),
    });
  });

  test("a relative -I works from another folder, and after a move", () => {
    const folder = new Scratch({ "m.pml": '#include "body.h"', "lib/body.h": FAILING });
    folder.tspin(["-a", "-Ilib", "m.pml"]);
    const elsewhere = new Scratch({ "m.pml": folder.read("m.pml"), "m.pml.trail": folder.read("m.pml.trail") });
    expect(elsewhere.tspin(["-t", "m.pml"]).status).toBe(1);
    renameSync(join(folder.path, "lib"), join(elsewhere.path, "lib"));
    expect(elsewhere.tspin(["-t", "m.pml"]).status).toBe(1);
  });

  longTest("a long one is abridged by -a and whole in -t, which ends quietly when its reader goes", async () => {
    const folder = new Scratch({ "m.pml": "int i; init { do :: i < 9000 -> i++ :: else -> assert(false) od }" });
    expect(folder.tspin(["-a", "m.pml"]).stdout).toContain("17,998 steps left out");
    expect(folder.tspin(["-t", "m.pml"]).stdout.match(/i\+\+ +i = /g)).toHaveLength(9000);
    expect(JSON.parse(folder.tspin(["-t", "--json", "m.pml"]).stdout).checks[0].steps).toHaveLength(18002);
    const child = spawn(process.execPath, [TSPIN, "-t", "m.pml"], { cwd: folder.path });
    child.stdout.once("data", () => child.stdout.destroy());
    const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
    expect([errors, status]).toEqual([[], 1]);
  });
});

test("a bad model gets its place, its line and a hint, without colour in a pipe", () => {
  const { status, stderr } = tspin(
    ["-a", "m.pml"],
    { "m.pml": "byte count;\ninit { cuont++ }" },
    { env: { FORCE_COLOR: "1", NO_COLOR: undefined } },
  );
  expect(status).toBe(2);
  expect(stderr).toBe(`m.pml:2:8: error: \`cuont\` is not declared
   2 | init { cuont++ }
     |        ^^^^^
hint: did you mean \`count\`?
`);
});

describe("-f", () => {
  test("prints a claim that -N reads", () => {
    const claim = tspin(["-f", "!(<> finished)"]).stdout;
    expect(verdicts(["-N", "c"], STARVING, { c: claim })).toBe("safety holds, never_0 violated");
    expect(verdicts(["-N", "c", "--fair"], STARVING, { c: claim })).toBe("safety holds, never_0 holds");
  });

  test("warns only where spin -f would group differently", () => {
    expect(tspin(["-f", "a || b && c"]).stderr).toContain("spin -f reads it as (a || b) && c");
    expect(tspin(["-f", "(a || b) && c || (d && e) -> f"]).stderr).toBe("");
  });
});
