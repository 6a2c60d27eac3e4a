// Bad files, disks and threads.
import { describe, expect, test } from "vitest";
import { verify } from "../../src/index.js";
import { Signal } from "../../src/search/threads/work-queue.js";
import { Scratch } from "../cli/tspin.js";
import { inShell } from "./shell.js";

/** Its trail takes a few kilobytes. */
const FAILING = "byte x; init { do :: x < 200 -> x++ :: else -> assert(false) od }";

test.each([
  ["a folder", { "m.pml/inner": "" }, "tspin: cannot read m.pml: it is a folder"],
  ["an empty file", { "m.pml": "" }, /^m.pml:1:1: error: .*process/],
  ["a model without processes", { "m.pml": "byte x;" }, /^m.pml:1:1: error: .*process/],
  ["a file in UTF-16", { "m.pml": Buffer.from(`\uFEFF${FAILING}`, "utf16le") }, "save the file as UTF-8"],
  ["a file that is too long", { "m.pml": `${FAILING}${"\r\n".repeat(17_000_000)}` }, "limit of 8,000,000 characters"],
])("%s is refused", (_name, files, message) => {
  const { status, stderr } = new Scratch(files).tspin(["-a", "m.pml"]);
  expect(status).toBe(2);
  expect(stderr).toMatch(message);
});

test("a trail that is cut short is refused", () => {
  const folder = new Scratch({ "m.pml": FAILING });
  folder.tspin(["-a", "m.pml"]);
  folder.write("m.pml.trail", folder.read("m.pml.trail").slice(0, -10));
  expect(folder.tspin(["-t", "m.pml"])).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("damaged") });
});

test("a worker that dies in a job never gives `holds`", async () => {
  // It takes a part in the job, as a real one would, and is gone.
  const startWorker = (onDeath) => ({
    post({ queue, thread }) {
      queue.serving[thread] = queue.signals[Signal.active] = 1;
      onDeath();
    },
    stop() {},
  });
  const text = "byte a, b, c; init { do :: a++ :: b++ :: c++ od }";
  const { checks } = await verify({ path: "m.pml", text }, { host: { startWorker }, threads: 2, reduce: false });
  expect(checks).toMatchObject([{ result: "incomplete", reason: "a worker thread failed" }]);
});

describe.runIf(process.platform === "linux")("on Linux", () => {
  const run = (line) => inShell(new Scratch({ "m.pml": FAILING }), line);
  const VIOLATED = { status: 1, stdout: expect.stringMatching(/^safety: violated/) };

  test("a disk that fills up costs neither the verdict nor an older page, and leaves no part of a file", () => {
    const folder = new Scratch({ "m.pml": FAILING, "m.html": "older" });
    const outcome = inShell(folder, "ulimit -f 1; tspin -a m.pml --html m.html");
    expect(outcome).toMatchObject(VIOLATED);
    expect(outcome.stderr).toMatch(/cannot write m.pml.trail: file too large\n.*cannot write m.html/);
    expect([folder.files(), folder.read("m.html")]).toEqual([["m.html", "m.pml"], "older"]);
  });

  test("nor does a folder that not even root can write to", () => {
    const outcome = run('cd /proc; tspin -a "$OLDPWD/m.pml"');
    expect(outcome).toMatchObject({ ...VIOLATED, stderr: expect.stringContaining("cannot write m.pml.trail") });
  });

  test("a trail may have the longest name that there is", () => {
    const name = "m".repeat(255 - ".trail".length);
    expect(run(`mv m.pml ${name}; tspin -a ${name}`)).toMatchObject({ ...VIOLATED, stderr: "" });
  });

  test("a model may come from a pipe", () => {
    expect(run("cat m.pml | tspin -a /dev/stdin")).toMatchObject(VIOLATED);
  });

  test.each([
    ["tspin -a m.pml >/dev/full", 70, "no space left"],
    ["mkdir gone; cd gone; rmdir ../gone; tspin -a m.pml", 2, "cannot read m.pml"],
    ["tspin -a --trail-folder /proc/a/b m.pml", 2, "cannot make the --trail-folder"],
    ["tspin -a /dev/zero", 2, "limit of 8,000,000 characters"],
    ["tspin -t -k /dev/zero m.pml", 2, "limit of 500 MiB"],
    [`ln -s loop loop; echo '#include "loop"' >m.pml; tspin m.pml`, 2, "cannot read loop: too many symbolic links"],
  ])("%s", (line, status, message) => {
    expect(run(line)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  });
});
