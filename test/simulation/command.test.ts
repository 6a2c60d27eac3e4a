import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { Scratch, TSPIN, tspin } from "../cli/tspin.js";
import { COUNT_INPUT, DEADLOCK, ENDLESS, OVERFLOW, TALK } from "./models.js";

const talk = (...flags: string[]): string => tspin([...flags, "m.pml"], { "m.pml": TALK }).stdout;

test("a failure exits 1, tells the seed, and leaves a trail", () => {
  const folder = new Scratch({ "m.pml": DEADLOCK });
  const { status, stdout } = folder.tspin(["-n42", "m.pml"]);
  expect(status).toBe(1);
  for (const part of ["timeout (no process can move)\n#processes: 2\n", "waits for x == 5", "-n42", "tspin -t m.pml"])
    expect(stdout).toContain(part);
  expect(folder.tspin(["-t", "m.pml"]).status).toBe(1);
});

test("failures keep the trail of a verification", () => {
  const folder = new Scratch({ "m.pml": DEADLOCK });
  folder.tspin(["-a", "m.pml"]);
  const verified = folder.read("m.pml.trail");
  folder.tspin(["-t", "-i", "m.pml"], { input: "g 0\nr\n" });
  expect(folder.read("m.pml.trail")).toBe(verified);
  expect(folder.tspin(["m.pml"]).stderr).toContain("m.pml.kept.trail");
  expect(folder.tspin(["m.pml"]).stderr).toBe("");
  expect(folder.read("m.pml.kept.trail")).toBe(verified);
  expect(folder.files()).toContain("m.pml.branch.trail");
});

test("-u ends a run without a failure", () => {
  const folder = new Scratch({ "m.pml": ENDLESS });
  const { status, stdout } = folder.tspin(["-p", "-b", "-j999", "-u2001", "m.pml"]);
  expect([status, folder.files()]).toEqual([0, ["m.pml"]]);
  const numbers = [...stdout.matchAll(/^(\d+):.*\]$/gm)].map((match) => Number(match[1]));
  expect(numbers).toEqual(Array.from({ length: 1003 }, (_, index) => 999 + index));
  expect(stdout).toContain("depth-limit (-u2001 steps) reached");
});

test("-p -g -l -s -r print SPIN's lines", () => {
  expect(talk("-p", "-g", "-l", "-s", "-r").replace(/\(state \d+\)/g, "(state N)")).toContain(`\
  3:\tproc  0 (A:1) m.pml:8 Send req,2\t-> queue 1 (q)
  3:\tproc  0 (A:1) m.pml:8 (state N)\t[q!req, 2]
\t\tqueue 1 (q): [req,2]
  4:\tproc  1 (B:1) m.pml:5 Recv req,2\t<- queue 1 (q)
  4:\tproc  1 (B:1) m.pml:5 (state N)\t[q?z, y]
\t\tqueue 1 (q):\x20
\t\tB(1):y = 2
\t\tB(1):z = req
          got req 2
`);
});

test("-c charts the messages", () => {
  expect(talk("-c", "-b")).toContain(
    "proc 0 = A\nproc 1 = B\nq\\p   0   1\n  1   q!req,2\n  1   .   q?req,2\n  2   .   r!3\n  2   r?3\n",
  );
});

test("printf is indented by pid, unless -T, and -b drops it", () => {
  expect(talk()).toMatch(/^ {10}got req 2\n/);
  expect(talk("-T")).toMatch(/^got req 2\n/);
  expect(talk("-b")).not.toContain("got");
});

test("printf cannot drive the terminal", () => {
  expect(tspin(["-T", "m.pml"], { "m.pml": 'init { printf("%c[2J", 27) }' }).stdout).toMatch(/^\\x1b\[2J\n/);
});

test("trails carry -m, -D and the input", () => {
  const folder = new Scratch({ "lose.pml": OVERFLOW, "count.pml": COUNT_INPUT, "d.pml": "init { assert(N) }" });
  for (const args of [["-m", "lose.pml"], ["count.pml"], ["-DN=0", "d.pml"]]) {
    expect(folder.tspin(args, { input: "abc" }).stdout).toContain("assertion violated");
    expect(folder.tspin(["-t", args[args.length - 1]]).stdout).toContain("assertion violated");
  }
  expect(folder.tspin(["-t", "-T", "count.pml"]).stdout).toMatch(/^abc3 bytes\n/);
});

test("--json gives one document", () => {
  const expected = { seed: 1, output: "got req 2\n", stopped: "violation", violation: { line: 10 }, trail: "m.pml.trail" };
  expect(JSON.parse(talk("--json", "-n1"))).toMatchObject(expected);
});

test("a closed pipe ends it quietly", () => {
  const { path } = new Scratch({ "m.pml": ENDLESS });
  const script = '"$0" "$1" -p m.pml | head -1';
  const { stdout, stderr } = spawnSync("sh", ["-c", script, process.execPath, TSPIN], { cwd: path, encoding: "utf8" });
  expect([stdout, stderr]).toEqual(["  0:\tproc  - (:root:) creates proc  0 (P)\n", ""]);
});

test("-t -p marks the cycle and the end, and obeys -j and -u", () => {
  const folder = new Scratch({ "m.pml": "byte x;\ninit { x = 2; do :: x = 5 - x od }\nltl p { <> (x == 7) }" });
  folder.tspin(["-a", "m.pml"]);
  const { status, stdout } = folder.tspin(["-t", "-p", "m.pml"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/\[x = 2\]\n {2}<<<<<START OF CYCLE>>>>>\n {2}2:.*\n {2}3:.*\nspin: trail ends after 3 steps\n/);
  const cut = folder.tspin(["-t", "-p", "-j2", "-u2", "m.pml"]);
  expect([cut.status, cut.stdout.match(/^ +\d+(?=:.*\]$)/gm)]).toEqual([3, ["  2"]]);
});
