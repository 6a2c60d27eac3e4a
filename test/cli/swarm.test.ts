import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { LONG, longTest } from "../effort.js";
import { FAILING, GRID, SAFE, STARVING } from "./models.js";
import { Scratch, TSPIN } from "./tspin.js";

const REPLICAS = readFileSync("bench/models/replicas.pml", "utf8");
const SMALL_TABLE = "--table-size 128K --memory 64M";
const HAS_PARALLEL = /GNU parallel/.test(spawnSync("parallel", ["--version"], { encoding: "utf8" }).stdout ?? "");

/** In a folder of its own. */
function task(index: string, model: string, flags = ""): string {
  return new Scratch({ m: model }).tspin(`-a --json --swarm ${index} m ${flags}`.trim().split(" ")).stdout;
}

function merge(reports: readonly string[], ...flags: string[]) {
  const files = Object.fromEntries(reports.map((report, index) => [`${index + 1}.json`, report]));
  const folder = new Scratch(files);
  return { folder, ...folder.tspin(["--merge", ...flags, ...Object.keys(files)]) };
}

longTest("a swarm finds an error that one bitstate search with the same memory misses", () => {
  const single = new Scratch({ m: REPLICAS }).tspin(`-a --store bitstate ${SMALL_TABLE} m`.split(" "));
  expect([single.status, single.stdout]).toEqual([3, expect.stringContaining("under 100 bits per state")]);

  const reports = [1, 2, 3, 4].map((index) => task(`${index}/4`, REPLICAS, SMALL_TABLE));
  const { folder, status, stdout } = merge(reports, "--json");
  expect([status, JSON.parse(stdout).checks]).toMatchObject([1, [{ result: "violated", trail: "m.trail" }]]);
  const trails = reports.flatMap((report) => JSON.parse(report).checks[0].trailText ?? []);
  expect(JSON.parse(folder.read("m.trail")).steps).toHaveLength(
    Math.min(...trails.map((trail) => JSON.parse(trail).steps.length)),
  );
  folder.write("m", REPLICAS);
  expect(folder.tspin(["-t", "m"]).status).toBe(1);
});

test.runIf(LONG && HAS_PARALLEL)("the manual's recipe for GNU parallel works", () => {
  const [, recipe] = /```sh\n(parallel .*?)```/s.exec(readFileSync("docs/large-models.md", "utf8")) ?? [];
  const folder = new Scratch({
    "replicas.pml": REPLICAS,
    "bin/tspin": `#!/bin/sh\nexec "${process.execPath}" "${TSPIN}" "$@"\n`,
  });
  chmodSync(join(folder.path, "bin/tspin"), 0o755);
  const env = { ...process.env, HOME: folder.path, PATH: join(folder.path, "bin") + delimiter + process.env.PATH };
  const { status, stdout } = spawnSync("sh", ["-c", recipe], { cwd: folder.path, env, encoding: "utf8" });
  expect([status, stdout]).toEqual([1, expect.stringContaining("Merged 8 of 8 tasks.")]);
  expect(folder.tspin(["-t", "replicas.pml"]).status).toBe(1);
});

longTest("a task depends only on the model and its index", () => {
  const run = (index: string, flags = ""): unknown[] => {
    const [{ seconds: _, ...check }] = JSON.parse(task(index, GRID, `--table-size 8K ${flags}`)).checks;
    return check;
  };
  expect(run("3/4")).toEqual(run("3/4", "--threads 3"));
  expect(run("3/4")).not.toEqual(run("4/4"));
});

test("tasks in one folder leave each other's trails alone", () => {
  const folder = new Scratch({ m: FAILING });
  for (const flags of ["-a", "-a --swarm 11/11", "-run -e --swarm 1/11", "-a -A --swarm 2/11"])
    folder.tspin([...flags.split(" "), "m"]);
  expect(folder.files()).toEqual(["m", "m.task1.trail", "m.task11.trail", "m.trail"]);
});

describe("--merge", () => {
  const [first, second] = [task("1/2", SAFE), task("2/2", SAFE)];
  const failing = task("1/2", FAILING);

  test("passes only if every task has reported", () => {
    expect(merge([second, first])).toMatchObject({ status: 0, stdout: expect.stringContaining("safety: not-found") });
    expect(merge([first + JSON.stringify(JSON.parse(second))]).status).toBe(0);
    expect(merge([JSON.stringify(JSON.parse(first), null, 2), second]).status).toBe(0);
    expect(merge([first])).toMatchObject({ status: 3, stdout: expect.stringContaining("Missing: 2.") });
    expect(merge([failing]).status).toBe(1);
  });

  test.each([
    ["is empty", ""],
    ["cut short", second.slice(0, -20)],
    ["cut short", "\0\0\0"],
  ])("a file that %s hides no violation, and allows no pass", (problem, text) => {
    expect(merge([failing, text])).toMatchObject({ status: 1, stderr: expect.stringContaining(problem) });
    expect(merge([text + failing]).status).toBe(1);
    expect(merge([first, text]).status).toBe(3);
    expect(merge([first, second, text]).status).toBe(3);
  });

  test("nor does a file that is absent", () => {
    expect(merge([failing], "absent.json")).toMatchObject({ status: 1, stderr: expect.stringContaining("absent.json") });
    expect(merge([first, second], "absent.json").status).toBe(3);
  });

  test("a task that --strict failed fails the merge", () => {
    const merged = (model: string, flags: string) => merge([task("1/1", model, `-DUNREAD ${flags}`)]).status;
    expect([merged(SAFE, ""), merged(SAFE, "--strict"), merged(FAILING, "--strict")]).toEqual([0, 2, 1]);
  });

  test("spares the trail of another model that has the same path here", () => {
    const folder = new Scratch({ m: FAILING, both: first + second });
    folder.tspin(["-a", "m"]);
    expect(folder.tspin(["--merge", "both"]).status).toBe(0);
    expect(folder.tspin(["-t", "m"]).status).toBe(1);
  });

  test("never passes on incomplete tasks alone", () => {
    const { status, stdout } = merge(["1/2", "2/2"].map((index) => task(index, GRID, "--table-size 8K")));
    expect([status, stdout]).toEqual([3, expect.stringContaining("incomplete (every task is incomplete)")]);
  });

  test("reads a report of version 0.1.0, without its figure for coverage and its pass that no fair run supports", () => {
    const { status, stdout } = merge([readFileSync("test/cli/released/task.json.txt", "utf8")], "--json");
    const [safety, formula] = JSON.parse(stdout).checks;
    expect([status, safety.result, formula.reason]).toEqual([3, "not-found", "no fair run was found"]);
    expect(safety.estimate.omissionProbability).toBeGreaterThan(2 ** -46);
    expect(stdout).not.toContain("coverage");
  });

  test("gives each check its verdict, and a cycle replays", () => {
    const { folder, stdout } = merge([task("1/2", STARVING), task("2/2", STARVING)], "--json");
    expect(JSON.parse(stdout).checks).toMatchObject([{ result: "not-found" }, { result: "not-found" }, { result: "violated" }]);
    folder.write("m", STARVING);
    expect(folder.tspin(["-t", "m"]).stdout).toContain("done: violated");
  });

  test.each<[string, () => string[]]>([
    ["needs the JSON reports", () => []],
    ["are of different models", () => [failing, second]],
    ["different options (ignoreAssertions)", () => [first, task("2/2", SAFE, "-A")]],
    ["different options (hashes)", () => [first, task("2/2", SAFE, "--hashes 2")]],
    ["have different checks", () => [first, task("2/2", SAFE, "-l")]],
    ["with 2 and 3 tasks", () => [first, task("2/3", SAFE)]],
    ["both report task 1", () => [first, first]],
    ["there is no report to merge", () => ["", second.slice(0, -20)]],
    ["not the report of a swarm's task", () => [new Scratch({ m: SAFE }).tspin(["-a", "--json", "m"]).stdout]],
    ["2.json: the report is damaged", () => [first, second.replace("not-found", "holds")]],
    ["1.json: the report is damaged", () => [failing.replace('"violated"', '"not-found"')]],
    ["the trail is damaged", () => [failing.replace("steps", "stops")]],
  ])("refuses: %s", (message, reports) => {
    expect(merge(reports())).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });
});
