import { expect, test } from "vitest";
import { DEADLOCK, ENDLESS, FAILING, SAFE, STARVING, THREE_ERRORS } from "./models.js";
import { Scratch, tspin } from "./tspin.js";

const MODELS = {
  safe: SAFE,
  failing: FAILING,
  deadlock: DEADLOCK,
  starving: STARVING,
  three: THREE_ERRORS,
  accepting: "bit x; active proctype P() { accept: do :: x = 1 - x od }",
  leftover: "chan c = [1] of {bit}; init { c!1 }",
  fixable: "init {\n#ifndef FIX\nassert(false)\n#endif\nskip }",
  ending: "byte x; init { x = 1 } ltl two { <> (x == 2) }",
  forking: "proctype P() { false } init { do :: run P() od }",
  printed:
    'byte x, unused; init { byte y; select(x : 1 .. 3); select(y : 1 .. 2); select(unused : 1 .. 2); printf("%d %d", x, y); assert(false) }',
  paths: 'init { atomic { if :: printf("a") :: printf("b") fi; assert(false) } }',
  clash: "bit x; init { x = 1 }\nltl progress { [] !x }",
};

test.each([
  ["-run safe", 0, "total actual memory usage"],
  ["-search -O2 -m100 -w20 -DVECTORSZ=4 -DCOLLAPSE safe", 0, "states, stored"],
  ["-run failing", 1, "pan:1: assertion violated (x == 2) (at depth 2)\npan: wrote failing.trail"],
  ["-run -A failing", 0, "- (disabled by -A flag)"],
  ["-run deadlock", 1, "pan:1: invalid end state"],
  ["-run -E deadlock", 0, 'deadlock:1, state 1, "x == 1"'],
  ["-run starving", 1, "+ (small, done)"],
  ["-run -ltl small starving", 0, "+ (small)"],
  ["-run -Ndone -a -f starving", 0, "(fairness enabled)"],
  ["-run -bfs -ltl done starving", 1, "pan:1: acceptance cycle"],
  ["-run -safety -N done starving", 1, "pan:1: acceptance cycle"],
  ["-run -noclaim starving", 0, "- (none specified)"],
  ["-run -DNP -DNOCLAIM starving", 1, "pan:1: non-progress cycle"],
  ["-run accepting", 1, "pan:1: acceptance cycle"],
  ["-run -DSAFETY accepting", 0, "acceptance   cycles \t- (not selected)"],
  ["-run -safety -a accepting", 1, "pan:1: acceptance cycle"],
  ["-run -q leftover", 1, "pan:1: invalid end state"],
  ["-run -c2 three", 2, "pan:2: assertion violated"],
  ["-run -c0 three", 3, "pan:3: assertion violated"],
  ["-run -c0 printed", 1, "pan:1: assertion violated"],
  ["-run -c0 -e printed", 6, "pan: wrote printed6.trail"],
  ["-run -c4 -e printed", 4, "pan: wrote printed4.trail"],
  ["-run -c0 -e paths", 2, "pan: wrote paths2.trail"],
  ["-run ending", 1, "pan:1: acceptance cycle"],
  ["-run -DNOSTUTTER ending", 0, "+ (two)"],
  ["-run -DNP=2 -noclaim starving", 0, "- (none specified)"],
  ["-run forking", 1, "pan:1: too many processes"],
  ["-run -DFIX fixable", 0, "unreached in init"],
  ["-run -ltl progress clash", 1, "assertion violated (ltl ltl:progress)"],
])("%s", (line, errors, text) => {
  const { status, stdout } = tspin(line.split(" "), MODELS);
  expect(stdout.match(/errors: .*/g)).toEqual([`errors: ${errors}`]);
  expect(stdout).toContain(text);
  expect(status).toBe(Math.min(errors, 1));
});

test("an incomplete search never says errors: 0", () => {
  const { status, stdout } = tspin(["-run", "-DMEMLIM=4", "m"], { m: ENDLESS });
  expect([status, stdout.match(/errors: .*/g)]).toEqual([3, ["errors: unknown"]]);
});

test("-n leaves out the unreached statements", () => {
  expect(tspin(["-run", "-n", "safe"], MODELS).stdout).not.toContain("unreached");
});

test("-e numbers the trails as pan does, and -t finds them", () => {
  const folder = new Scratch({ m: THREE_ERRORS });
  folder.tspin(["-run", "-e", "m"]);
  expect(folder.files()).toEqual(["m", "m1.trail", "m2.trail", "m3.trail"]);
  expect([folder.tspin(["-t", "m"]).status, folder.tspin(["-t3", "m"]).status]).toEqual([1, 1]);
});

test.each(["-c0 -e", "--every-state"])("-a %s gives a trail for each thing that can be printed", (flags) => {
  const folder = new Scratch(MODELS);
  folder.tspin(["-a", ...flags.split(" "), "printed"]);
  const trails = folder.files().filter((name) => name.endsWith(".trail"));
  const printed = trails.map((trail) => folder.tspin(["-T", "-k", trail, "printed"]).stdout.split("\n")[0]);
  expect(printed.sort()).toEqual(["1 1", "1 2", "2 1", "2 2", "3 1", "3 2"]);
});

test("-e finds the errors in pan's order, in which processes are started before they move", () => {
  const m = 'byte x; proctype P() { x = 10 * x + _pid } init { run P(); run P(); _nr_pr == 1; printf("%d", x); assert(false) }';
  const folder = new Scratch({ m });
  folder.tspin(["-run", "-c0", "-e", "m"]);
  expect([1, 2, 3].map((number) => folder.tspin(["-T", `-t${number}`, "m"]).stdout.split("\n")[0])).toEqual(["21", "12", "11"]);
});

test("a bad model is also reported in SPIN's format", () => {
  expect(tspin(["-run", "m"], { m: "init { y++ }" }).stdout).toMatch(/^spin: m:1, Error: /m);
});
