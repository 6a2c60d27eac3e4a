// The examples in docs/library.md, against the package as a user would have it installed.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, expect, test } from "vitest";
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
  symlinkSync(resolve("node_modules"), join(installed, "node_modules"), "junction");
  const flags = ["--strict", "--module", "nodenext", "--target", "es2023"];
  const compiled = node(resolve("node_modules/typescript/bin/tsc"), ...flags, ...EXAMPLES.map(({ name }) => `${name}.mts`));
  expect(compiled).toMatchObject({ stdout: "", status: 0 });
}, 60_000);

test.each(EXAMPLES)("$name prints what the page says", ({ name, output }) => {
  expect(node(`${name}.mjs`)).toMatchObject({ stdout: output, stderr: "", status: 0 });
});
