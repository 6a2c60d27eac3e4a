// Several models, sweeps, JUnit, JSON, --strict and --parse.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { junitReport } from "../../src/report/junit.js";
import { Scratch, TSPIN, tspin } from "./tspin.js";

const MODELS = {
  "holds.pml": "byte x; init { x = 1; assert(x == 1) }",
  "fails.pml": "byte x; init { x = 1; assert(x == 2) }",
  "broken.pml": "init { x = }",
  "sized.pml": "#ifndef SIZE\n#define SIZE 1\n#endif\nbyte x; init { x = SIZE; assert(x == 3) }",
  "endless.pml": "int a, b; active proctype P() { do :: a++ :: b++ :: assert(a != -5 || b != -7) od }",
};
const words = (line) => line.split(" ");
const results = (stdout) => JSON.parse(stdout).runs.map(({ result }) => result);

describe("several models", () => {
  test("a bad or missing model hides no other result", () => {
    const folder = new Scratch(MODELS);
    const { status, stdout } = folder.tspin(words("-a --junit out/r.xml broken.pml fails.pml absent.pml holds.pml ./holds.pml"));
    expect(status).toBe(2);
    expect(stdout).toMatch(/broken.pml +error +broken.pml:1: .*\n +fails.pml +violated .* safety violated\n/);
    expect(stdout).toContain("4 runs: 2 error, 1 violated, 1 holds");
    expect(folder.read("out/r.xml")).toContain('<testsuites name="tspin" tests="4" failures="1" errors="2"');
  });

  test("a crash costs one result", () => {
    const crash = `const { emit } = process;
      process.emit = function (name, job) {
        if (job?.request?.files[0] === "fails.pml") process.kill(process.pid, "SIGKILL");
        return emit.apply(this, arguments);
      }`;
    const env = { NODE_OPTIONS: "--require ./crash.cjs" };
    const { status, stdout } = tspin(words("-a --json fails.pml holds.pml"), { ...MODELS, "crash.cjs": crash }, { env });
    expect([status, ...results(stdout)]).toEqual([70, "crashed", "holds"]);
  });

  test("the JSON names each namesake's own trail", () => {
    const folder = new Scratch({ "a/m.pml": MODELS["fails.pml"], "b/m.pml": "init { assert(false) }" });
    const { runs } = JSON.parse(folder.tspin(words("-a --json a/m.pml b/m.pml")).stdout);
    expect(runs.map(({ checks }) => JSON.parse(folder.read(checks[0].trail)).model)).toEqual(["a/m.pml", "b/m.pml"]);
  });

  test.each(["--timeout", "--timeout-each"])("%s stops each endless run", (option) => {
    const files = { ...MODELS, "other.pml": MODELS["endless.pml"] };
    const { status, stdout } = tspin(words(`-a --json --memory 200M ${option} 0.2 endless.pml other.pml`), files);
    expect([status, ...results(stdout)]).toEqual([3, "incomplete", "incomplete"]);
  });

  test.skipIf(process.platform === "win32")("an interruption still gives the table and the JUnit file", async () => {
    const folder = new Scratch(MODELS);
    const args = words("-a --memory 500M --junit r.xml holds.pml endless.pml fails.pml");
    const child = spawn(process.execPath, [TSPIN, ...args], { cwd: folder.path });
    let stdout = "";
    child.stdout.on("data", (data) => {
      stdout += data;
      if (stdout.includes("== endless") && !child.killed) child.kill("SIGINT");
    });
    expect((await once(child, "close"))[0]).toBe(3);
    expect(stdout).toMatch(/fails.pml +incomplete +not started: interrupted\n3 runs: 2 incomplete, 1 holds/);
    expect(folder.read("r.xml")).toContain('tests="3" failures="0" errors="2"');
  });
});

describe("--sweep", () => {
  test("values add up, and each run keeps a trail that replays", () => {
    const folder = new Scratch(MODELS);
    const { status, stdout } = folder.tspin(words("-a --json --sweep SIZE=2..3 --sweep SIZE=3,8/2 sized.pml"));
    const { runs } = JSON.parse(stdout);
    expect(status).toBe(1);
    expect(runs.map(({ sweep, result, checks }) => [sweep.SIZE, result, checks[0].trail])).toEqual([
      ["2", "violated", "sized.pml.SIZE=2.trail"],
      ["3", "holds", undefined],
      ["8/2", "violated", "sized.pml.SIZE=8%2f2.trail"],
    ]);
    expect(folder.tspin(words("-t -k sized.pml.SIZE=2.trail sized.pml")).stdout).toContain("x = 2");
  });

  test.each([
    ["#define N 1\ninit { assert(N == 1) }", "the command line sets `N`"],
    ["#undef N\n#ifndef N\ninit { skip }\n#endif", "the command line sets `N`"],
    ["init { skip }", "nothing reads N"],
  ])("a macro that has no effect is an error: %j", (model, message) => {
    const { status, stderr } = tspin(words("-a --sweep N=2 m.pml"), { "m.pml": model });
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

test.each([
  ["-a --sweep N=3..2 holds.pml", "the range is empty"],
  ["-a --sweep N=1..x holds.pml", "two whole numbers"],
  ["-a --sweep N=1, holds.pml", "a value is empty"],
  ["-a --sweep N holds.pml", "a macro and its values"],
  ["-a --sweep N=1..200 --sweep M=1..200 holds.pml", "at most 10000 runs"],
  ["-a --sweep N=1 -DN=2 holds.pml", "give one"],
  ["-a --html r.html holds.pml fails.pml", "takes one model"],
  ["-a --parse fails.pml", "verifies nothing"],
  ["-a --junit holds.pml fails.pml", "ends in .xml"],
  ["-a --junit a.xml --junit b.xml holds.pml", "given twice"],
  ["-a --jsno holds.pml", "unknown option"],
  ["-a", "no model is named"],
  ["-t holds.pml", "there is no holds.pml.trail"],
])("%s is refused, in JSON too", (line, message) => {
  const { status, stdout } = tspin([...words(line), "--json"], MODELS);
  expect(status).toBe(2);
  expect(JSON.parse(stdout)).toMatchObject({ result: "error", errors: [{ message: expect.stringContaining(message) }] });
});

test.skipIf(process.platform === "win32")("a sweep refuses a model that can be read only once", () => {
  const { status, stderr } = tspin(words("-a --sweep SIZE=1,2 /dev/stdin"), {}, { input: MODELS["sized.pml"] });
  expect([status, stderr]).toEqual([2, expect.stringContaining("is a pipe")]);
});

test("the JSON places a model's errors, and has a counterexample's steps", () => {
  const { errors, checks } = JSON.parse(tspin(words("-a --json broken.pml"), MODELS).stdout);
  expect([errors, checks]).toMatchObject([[{ file: "broken.pml", line: 1, column: expect.any(Number) }], undefined]);
  const model = "byte x; init { do :: x < 100 -> x++ :: else -> assert(false) od }";
  const [{ steps, stepCount }] = JSON.parse(tspin(words("-a --json m.pml"), { "m.pml": model }).stdout).checks;
  expect([steps.length, steps.at(-1).number, stepCount]).toEqual([4, 202, 202]);
});

test("a task that failed hides no violation from --merge", () => {
  const folder = new Scratch(MODELS);
  folder.write("1.json", folder.tspin(words("-a --json --swarm 1/2 --table-size 1M fails.pml")).stdout);
  folder.write("2.json", folder.tspin(words("-a --json --swarm 2/2 absent.pml")).stdout);
  expect(folder.tspin(words("--merge 1.json 2.json")).status).toBe(1);
});

describe("--junit", () => {
  test.each(["in.xml holds.pml", "m.pml", "m.pml holds.pml", "--properties in.xml holds.pml"])(
    "spares the input of %s",
    (inputs) => {
      const folder = new Scratch({ ...MODELS, "in.xml": "init { skip }", "m.pml": '#include "in.xml"' });
      expect(folder.tspin(words(`-a --junit in.xml ${inputs}`)).status).toBe(2);
      expect(folder.read("in.xml")).toBe("init { skip }");
    },
  );

  test("a file that cannot be written fails the command", () => {
    expect(tspin(words("-a --junit holds.pml/r.xml holds.pml"), MODELS).status).toBe(70);
  });

  test("any text stays text", () => {
    const text = '<a b="&">]]>\0\x1b\r\uffff\ud800é😀';
    const checks = [{ name: text, result: "violated", message: `${text}\n`, text }] as const;
    const xml = junitReport([{ model: text, swept: [], result: "violated", checks, warnings: [] }]);
    const safe = "&lt;a b=&quot;&amp;&quot;&gt;]]&gt;\\x00\\x1b\\x0d\\uffff\\ud800é😀";
    expect(xml).toContain(`<testcase name="${safe}" classname="${safe}" file="${safe}"`);
    expect(xml).toContain(`message="${safe}\\n">${safe}</failure>`);
  });
});

describe("warnings", () => {
  test("--strict fails a run that has one, and leaves a violation its exit code", () => {
    const folder = new Scratch(MODELS);
    expect(folder.tspin(words("-a -DUNREAD holds.pml")).status).toBe(0);
    expect(folder.tspin(words("-a --strict --junit r.xml -DUNREAD holds.pml")).status).toBe(2);
    expect(folder.read("r.xml")).toContain('<failure type="warnings"');
    const { status, stdout } = folder.tspin(words("-a --strict -DSIEZ=3 sized.pml"));
    expect([status, stdout]).toEqual([1, expect.stringContaining("did you mean `SIZE`?")]);
  });

  test("a macro is read by a use, a test or a formula, and not by a comment, #undef or skipped text", () => {
    const model = "#if defined(A) && B\n#endif\n#ifdef C\n#endif\n#undef E\n#if 0\nF\n#endif\nbit x; init { x = D(1) /* G */ }";
    const args = words("--parse --json -DA -DB -DC -DD(x)=x -DE -DF -DG -DH=1 -DI -UI --ltl []H m.pml");
    const { warnings } = JSON.parse(tspin(args, { "m.pml": model }).stdout);
    expect(warnings.map(({ message }) => /`(\w)`/.exec(message)?.[1])).toEqual(["E", "F", "G"]);
  });

  test("pan's own macros draw none", () => {
    const { stdout } = tspin(words("-run -DSAFETY -DVECTORSZ=2048 -DMEMLIM=100 -DTYPO holds.pml"), MODELS);
    expect(stdout.match(/nothing reads the macro \S+/g)).toEqual(["nothing reads the macro `TYPO`,"]);
  });
});

test("--parse finds mistakes in every model, and searches nothing", () => {
  const folder = new Scratch({ ...MODELS, "name.pml": "init { y = 1 }" });
  expect(folder.tspin(words("--parse fails.pml endless.pml")).status).toBe(0);
  expect(folder.has("fails.pml.trail")).toBe(false);
  const { status, stdout } = folder.tspin(words("--parse --json broken.pml name.pml holds.pml"));
  expect([status, ...results(stdout)]).toEqual([2, "error", "error", "parsed"]);
});
