import { expect, test } from "vitest";
import { MODELS } from "../models/support.js";
import { Scratch, tspin } from "./tspin.js";

function edgesOf(args: string[], model: string): string[] {
  const { stdout, stderr } = tspin(["--graph", ...args, "m.pml"], { "m.pml": model });
  expect(stderr).toBe("");
  const edges = stdout.matchAll(/_(\d+) -> g\d+_(\d+) \[label=" (.*?) "(, style="dashed")?/g);
  return [...edges].map(([, from, to, label, dashed]) => `${from} ${dashed ? "~>" : "->"} ${to}: ${label}`).sort();
}

test("a process's automaton", () => {
  const model = "byte x; active proctype P() { do :: atomic { x < 2 -> x++ } :: else -> break od } init { x = 9 }";
  expect(edgesOf(["process", "--proctype", "P"], model)).toEqual([
    expect.stringMatching(/^0 -> \d: else$/),
    expect.stringMatching(/^0 ~> \d: x < 2$/),
    expect.stringMatching(/^\d -> 0: x\+\+$/),
  ]);
  expect(edgesOf(["process"], model)).toContain("0 -> 1: x = 9");
});

test("a claim accepts the violations of its formula", () => {
  const model = "byte p, q; init { skip }\nltl answered { [] (p > 1 -> <> q) }\nnever watch { do :: !p :: p -> break od }";
  expect(edgesOf(["claim", "--check", "answered"], model)).toEqual(["0 -> 0: true", "0 -> 1: (p > 1) && !q", "1 -> 1: !q"]);
  expect(edgesOf(["claim", "--ltl", "[] !p"], model)).toEqual(["0 -> 0: !p", "0 -> 1: p", "1 -> 1: true"]);
  expect(edgesOf(["claim", "-N", "watch"], model)).toEqual(["0 -> 0: !p", "0 -> 1: p", "1 -> 1: true"]);
});

test.each(["philosophers.pml", "alternating-bit.pml", "semaphore.pml", "foxes-and-rabbits.pml", "lock-one-flag.pml"])(
  "the states of %s are those of an unreduced search",
  (name) => {
    const [{ states, transitions }] = JSON.parse(
      tspin(["-a", "--json", "--no-reduce", "-AE", "--check", "safety", name], MODELS).stdout,
    ).checks;
    const { stdout } = tspin(["--graph", "states", "-AE", name], MODELS);
    expect([stdout.match(/shape="box"/g).length, stdout.match(/_\d+ -> /g).length]).toEqual([states, transitions]);
  },
);

test("the state graph shows a rendezvous, a failed assertion and a deadlock", () => {
  const model =
    "chan c = [0] of { bit }; active proctype A() { c!1; if :: assert(0) :: skip; false fi } active proctype B() { end: do :: c?_ od }";
  expect(edgesOf(["states"], model)).toEqual([
    "0 -> 1: A[0]: c!1 \\n B[1]: c?_",
    "1 -> 2: A[0]: skip",
    "1 -> 3: A[0]: assert(0)",
  ]);
  const red = tspin(["--graph", "states", "m.pml"], { "m.pml": model }).stdout.match(/.*#fecaca.*/g);
  expect(red).toEqual([expect.stringContaining("no process can move"), expect.stringContaining("assert(0) fails")]);
});

test("the ways through an `atomic` that start and end alike are one edge", () => {
  const loop = "byte a; init { atomic { skip; do :: a < 10 -> a++ :: a < 10 -> a = a + 1 :: else -> break od; assert(a == N) } }";
  const ways = expect.stringMatching(/^0 -> 1: init\[0\]: skip .* \(one of 1,024 ways\)$/);
  expect(edgesOf(["states", "-DN=10"], loop)).toEqual([ways, "1 -> 2: init[0]: (ends)"]);
  expect(edgesOf(["states", "-DN=0"], loop)).toEqual([ways]);
});

test("text from the model stays text in an SVG", () => {
  const folder = new Scratch({ "m.pml": 'init { printf("\\"]<b>&lt;\\\\N\x01\uffff") }' });
  expect(folder.tspin(["--graph", "process", "--output", "g.svg", "m.pml"])).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(folder.read("g.svg")).toContain("printf(&quot;\\&quot;]&lt;b&gt;&amp;lt;\\\\N\\x01\\uffff&quot;)");
});

test.each([
  [["cats"], 2, "--graph needs process, claim, states or net"],
  [["states"], 2, "at most 2,000 states and 20,000 transitions"],
  [["states", "-DSTEP=x = (x + 1) % 1024", "--output", "g.svg"], 2, "an SVG takes at most 1,000 edges, and this graph has 1,024"],
  [["states", "-DSTEP=x = (x + 1) % 99 :: x = 0", "--output", "g.svg"], 2, "an SVG takes at most 2,500 crossings of a row"],
  [["claim"], 2, "the model has no `ltl` or `never` block"],
  [["process", "--proctype", "Q"], 2, 'there is no proctype named "Q"; choose from P'],
  [["process", "--ltl", "x"], 2, "--ltl goes with --graph claim"],
  [["process", "--output", "m.pml"], 2, "--output needs a file name that ends in .svg or .dot or .gv"],
  [["process", "--output", "no/g.dot"], 70, "cannot write no/g.dot"],
])("--graph %j is refused", (args, status, message) => {
  const model = "int x; active proctype P() { do :: STEP od }";
  const folder = new Scratch({ "m.pml": `#ifndef STEP\n#define STEP x++\n#endif\n${model}` });
  expect(folder.tspin(["--graph", ...args, "m.pml"])).toEqual({ status, stdout: "", stderr: expect.stringContaining(message) });
  expect(folder.files()).toEqual(["m.pml"]);
});
