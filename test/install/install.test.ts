// Installs the package as a user would, in a folder outside the checkout. The git URL gives the last commit.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const scratch = mkdtempSync(join(tmpdir(), "tspin-install-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** The script of the npm that runs these tests. */
const NPM = process.env.npm_execpath;
const npm = (cwd, ...args) => execFileSync(process.execPath, [NPM, ...args], { cwd, stdio: "pipe" });

function tarball() {
  npm(".", "pack", "--pack-destination", scratch);
  return join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith(".tgz")),
  );
}

const FILES = {
  "package.json": "{}",
  "cube.pml": "byte a, b, c; init { do :: a++ :: b++ :: c = (c + 1) % 16 od }",
  "watch-workers.cjs": `process.on("worker", (worker) => console.error("a worker started", worker.on("error", console.error).threadId));`,
  "load-worker.cjs": `
    const { Worker } = require("node:worker_threads");
    new Worker('require("./node_modules/tspin/dist/worker.cjs"); process.exit()', { eval: true, workerData: {} });`,
  "use.mts": `
    import { type Report, verify } from "tspin";
    const report: Report = await verify({ path: "m.pml", text: "init { assert(false) }" });
    // @ts-expect-error: this is only an error if the types are there
    const wrong: number = report.checks[0].result;
    console.log(wrong);`,
};

const GIT_URL = `git+${pathToFileURL(resolve("."))}`;

test("the README's install line gives a working command", () => {
  const [, line] = /`npm (install -g .*?) git\+URL`/.exec(readFileSync("README.md", "utf8"));
  const prefix = join(scratch, "global");
  npm(scratch, ...line.split(" "), "--prefer-offline", "--prefix", prefix, GIT_URL);
  const output = execFileSync(join(prefix, "bin", "tspin"), ["-a", resolve("models/dekker.pml")], { cwd: scratch });
  expect(String(output)).toContain("safety: holds");
});

describe.each([
  ["the tarball", tarball],
  ["a git URL", () => GIT_URL],
])("from %s", (_name, source) => {
  // With a space, as in many a home folder.
  const cwd = join(mkdtempSync(join(scratch, "user-")), "my project");
  const node = (...args) => spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  const tspin = (...args) => node(NPM, "exec", "--no", "--", "tspin", ...args);
  const read = (name) => readFileSync(join(cwd, name), "utf8");

  beforeAll(() => {
    mkdirSync(cwd);
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
    npm(cwd, "install", "--prefer-offline", "--allow-git=all", source());
  });

  test("it comes with no code cache, and the first start makes one", () => {
    const caches = () =>
      readdirSync(join(cwd, "node_modules/tspin"), { recursive: true }).filter((name) => name.endsWith(".cache"));
    expect(caches()).toEqual([]);
    tspin("--version");
    expect(caches()).toHaveLength(1);
  });

  test("the command verifies an example, and writes its page", () => {
    const { status, stdout } = tspin("-a", "node_modules/tspin/models/lock-one-flag.pml", "--html", "report.html");
    expect([status, stdout.split("\n")[0]]).toEqual([1, "safety: violated"]);
    expect(read("report.html")).toContain("<script>");
  });

  test("it draws an SVG", () => {
    expect(tspin("--graph", "process", "cube.pml", "--output", "cube.svg").status).toBe(0);
    expect(read("cube.svg")).toContain("<svg");
  });

  test("it searches on threads", () => {
    const options = ["-a", "--json", "--no-reduce", "--threads", "2", "--memory", "1G", "cube.pml"];
    const { stdout, stderr } = node("-r", "./watch-workers.cjs", "node_modules/tspin/bin/tspin.cjs", ...options);
    expect(JSON.parse(stdout).checks).toMatchObject([{ result: "holds", states: 2 ** 20 }]);
    expect(stderr).toContain("a worker started");
    expect(stderr).not.toContain("Error");
    // A busy machine may finish the search before the worker has loaded its script.
    expect(node("load-worker.cjs")).toMatchObject({ status: 0, stderr: "" });
  });

  test("the library imports with its types", () => {
    const flags = ["--strict", "--module", "nodenext", "--target", "es2023"];
    expect(node(resolve("node_modules/typescript/bin/tsc"), ...flags, "use.mts")).toMatchObject({ stdout: "", status: 0 });
    expect(node("use.mjs")).toMatchObject({ stdout: "violated\n", stderr: "", status: 0 });
  });

  test("the licence is there", () => {
    expect(read("node_modules/tspin/LICENSE")).toContain("MIT License");
  });
});
