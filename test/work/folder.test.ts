// `--work`, as its users meet it.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Scratch, TSPIN } from "../cli/tspin.js";
import { longTest } from "../effort.js";
import { counters, PLAIN } from "./models.js";

const WORK = [...PLAIN, "--work", "w", "--memory", "40M", "m.pml"];
const LARGE = { "m.pml": counters(6, 15) };
const WHOLE = { result: "holds", states: 16 ** 6, transitions: 6 * 15 * 16 ** 5 };

const checkOf = (folder, ...more) => JSON.parse(folder.tspin([...WORK, "--json", ...more]).stdout).checks[0];

const filesIn = (folder, ending) =>
  readdirSync(join(folder.path, "w"), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder.path, "w", name));

/** Gives the process once it has written a new checkpoint. */
async function started(folder) {
  const checkpoints = () =>
    (folder.has("w") ? filesIn(folder, "checkpoint").map((path) => readFileSync(path, "latin1")) : []).join();
  const before = checkpoints();
  const child = spawn(process.execPath, [TSPIN, ...WORK], { cwd: folder.path, stdio: "ignore" });
  const ended = once(child, "exit");
  while (child.exitCode === null && checkpoints() === before) await sleep(20);
  const stop = (signal) => {
    child.kill(signal);
    return ended;
  };
  return { stop };
}

test("a folder serves one model with one set of options, and keeps the files of others", () => {
  const folder = new Scratch({ "m.pml": counters(4, 9), "w/notes.txt": "mine", "w/0123456789abcdef-0.pages": "mine" });
  expect(checkOf(folder)).toMatchObject({ result: "holds", states: 10_000, resumedStates: 0 });
  expect(checkOf(folder, "--threads", "1", "--timeout", "50")).toMatchObject({ result: "holds", resumedStates: 10_000 });
  expect(folder.tspin([...WORK, "-E"])).toMatchObject({ status: 2, stderr: expect.stringContaining("with other options") });
  folder.write("m.pml", counters(4, 8));
  expect(folder.tspin(WORK)).toMatchObject({ status: 2, stderr: expect.stringContaining("the search of another model") });
  expect([folder.read("w/notes.txt"), folder.read("w/0123456789abcdef-0.pages")]).toEqual(["mine", "mine"]);
});

test("a check that cannot be kept says so", () => {
  const folder = new Scratch({ "m.pml": `${counters(2, 2)}\nltl grows { <> all }\nltl small { [] (c0 < 3) }` });
  const { status, stderr } = folder.tspin(WORK);
  expect([status, stderr]).toEqual([0, "tspin: grows will stay in memory and cannot be resumed, because it looks for cycles\n"]);
});

longTest("the same command resumes after Ctrl-C and kill -9, and no second search may join", async () => {
  const folder = new Scratch(LARGE);
  const first = await started(folder);
  expect(folder.tspin(WORK)).toMatchObject({ status: 2, stderr: expect.stringContaining("in use") });
  expect(await first.stop("SIGINT")).toEqual([3, null]);
  await (await started(folder)).stop("SIGKILL");
  const check = checkOf(folder);
  expect(check).toMatchObject(WHOLE);
  expect(check.resumedStates).toBeGreaterThan(0);
  expect(filesIn(folder, ".pages")).toEqual([]);
});

longTest("a search stops at a full disk, and goes on once there is room", () => {
  const folder = new Scratch(LARGE);
  const limited = ["-c", 'ulimit -f 200; exec "$@"', "sh", process.execPath, TSPIN, ...WORK];
  const { status, stdout } = spawnSync("sh", limited, { cwd: folder.path, encoding: "utf8" });
  expect([status, stdout]).toEqual([3, expect.stringContaining("incomplete (the work folder's disk is full)")]);
  expect(checkOf(folder)).toMatchObject(WHOLE);
});

function flip(path) {
  const bytes = readFileSync(path);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(path, bytes);
}

longTest.each([
  ["a flipped bit in the states", ".pages", flip],
  ["states that are cut short", ".pages", (path) => writeFileSync(path, "")],
  ["missing states", ".pages", rmSync],
  ["a flipped bit in the checkpoint", "checkpoint", flip],
])("%s never gives a verdict", async (_, ending, damage) => {
  const folder = new Scratch(LARGE);
  await (await started(folder)).stop("SIGINT");
  for (const path of filesIn(folder, ending)) damage(path);
  expect(checkOf(folder)).toMatchObject({ result: "incomplete", reason: expect.stringContaining("the work folder is damaged") });
});
