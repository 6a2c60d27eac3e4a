// The examples in docs/library.md, against the package as a user would have it installed.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, expect, inject, test } from "vitest";
import { verify } from "../../src/index.js";
import { longTest } from "../effort.js";
import { Scratch } from "./tspin.js";

const EXAMPLES = [...readFileSync("docs/library.md", "utf8").matchAll(/```ts\n(.*?)```\n\n```text\n(.*?)```/gs)].map(
  ([, code, output], index) => ({ name: `example${index + 1}`, code, output }),
);

const project = new Scratch({
  "node_modules/tspin/package.json": readFileSync("package.json", "utf8"),
  ...Object.fromEntries(EXAMPLES.map(({ name, code }) => [`${name}.mts`, code])),
});
const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd: project.path, encoding: "utf8" });

beforeAll(() => {
  const installed = join(project.path, "node_modules/tspin");
  execFileSync(process.execPath, ["scripts/build-library.js", join(installed, "dist")]);
  copyFileSync(join(inject("buildFolder"), "dist/worker.cjs"), join(installed, "dist/worker.cjs"));
  symlinkSync(resolve("node_modules"), join(installed, "node_modules"), "junction");
  const flags = ["--strict", "--module", "nodenext", "--target", "es2023"];
  const compiled = node(resolve("node_modules/typescript/bin/tsc"), ...flags, ...EXAMPLES.map(({ name }) => `${name}.mts`));
  expect(compiled).toMatchObject({ stdout: "", status: 0 });
}, 60_000);

test.each(EXAMPLES)("$name prints what the page says", ({ name, output }) => {
  expect(node(`${name}.mjs`)).toMatchObject({ stdout: output, stderr: "", status: 0 });
});

const CUBE = { path: "cube.pml", text: "byte a, b, c; init { do :: a++ :: b++ :: c = (c + 1) % 16 od }" };

test("the package starts its own workers", () => {
  project.write(
    "threads.mjs",
    `import { verify } from "tspin";
    // A busy machine may finish the search before the worker is up, so only its failure is telling.
    const workers = [];
    process.on("worker", (worker) => workers.push(worker.on("error", console.log)));
    const { checks } = await verify(${JSON.stringify(CUBE)}, { threads: 2, reduce: false });
    process.on("exit", () => console.log(workers.length, checks[0].statistics.states));`,
  );
  expect(node("threads.mjs")).toMatchObject({ stdout: `1 ${2 ** 20}\n`, stderr: "", status: 0 });
});

test("where no worker can start, the calling thread does the work", async () => {
  expect((await verify(CUBE, { threads: 3, reduce: false })).checks).toMatchObject([
    { result: "holds", statistics: { states: 2 ** 20 } },
  ]);
});

longTest("a program can still start a process after many searches", () => {
  project.write(
    "many.mjs",
    `import { spawnSync } from "node:child_process";
    import { verify } from "tspin";
    const text = "byte a, b; init { do :: a++ :: b++ od } ltl { [] <> (a + b < 999) }";
    let started = 0;
    for (let round = 0; round < 8; round++) {
      await verify({ path: "m.pml", text }, { threads: 1, reduce: false });
      if (spawnSync(process.execPath, ["--version"]).status === 0) started++;
    }
    console.log(started);`,
  );
  expect(node("many.mjs")).toMatchObject({ stdout: "8\n", status: 0 });
});
