// A random walk moves in place and in batches. It must agree with the interpreter, which copies the state for each move.

import { expect, test } from "vitest";
import { sameState } from "../../src/promela/interpreter/stepper.js";
import { NO_LISTENER, type StepListener } from "../../src/promela/simulation/random-walk.js";
import { type Setup, Simulation, setUp } from "../../src/promela/simulation/simulation.js";
import { SpinSteps, type StepFlags } from "../../src/report/spin-steps.js";
import { seedsFor } from "../effort.js";
import { randomModel } from "../engine/random-model.js";

const compile = (text: string): Setup => setUp({ path: "m.pml", text }, false, () => new Uint8Array());

async function transcript(setup: Setup, seed: number, flags: StepFlags, way: "seeBatch" | "see" | "copy", maxSteps = 200) {
  let text = "";
  const printer = new SpinSteps(setup.stepper.layout, flags, (piece) => (text += piece));
  const seeBatch = way === "seeBatch" ? printer.batchPrinter((bytes) => (text += Buffer.from(bytes))) : undefined;
  const watcher: StepListener = {
    hears: printer.hears,
    everyStep: printer.everyStep,
    see: (step) => printer.step(step, step.index + 1) === undefined,
    seeBatch: seeBatch && ((batch) => seeBatch(batch) === undefined),
  };
  const walked = new Simulation(setup, seed);
  await walked.run(way === "copy" ? NO_LISTENER : watcher, { maxSteps });
  const copied = new Simulation(setup, seed);
  for (const step of walked.steps() ?? []) {
    const move = copied.find(step);
    if (way === "copy") watcher.see(copied.preview(move));
    copied.take(move);
  }
  expect(sameState(walked.state, copied.state)).toBe(true);
  expect(walked.fault()).toEqual(copied.fault());
  printer.finish(walked.state, walked.length);
  return text;
}

async function expectAgreement(text: string, seed: number, maxSteps?: number): Promise<void> {
  const setup = compile(text);
  const detailed = { steps: true, globals: true, locals: true, sends: true, receives: true };
  for (const flags of [{}, { steps: true }, { steps: true, skip: 7, noIndent: true }, detailed]) {
    const expected = await transcript(setup, seed, flags, "copy", maxSteps);
    for (const way of ["seeBatch", "see"] as const)
      expect(await transcript(setup, seed, flags, way, maxSteps), text).toBe(expected);
  }
}

test("walks agree with the interpreter on random models", async () => {
  for (const seed of seedsFor(15, 60, 0)) await expectAgreement(randomModel(seed), seed);
}, 120_000);

test.each([
  [
    "a receiver prints, and changes what its sender's guard reads",
    `chan c[2] = [0] of { byte }; byte i;
    active proctype S() { do :: c[i]!7 od }
    active proctype R() { byte v; do :: d_step { c[0]?v; printf("got %d\\n", v); i = 9 }; i = 0 od }`,
  ],
  [
    "output is odd",
    `mtype = { one }; active [2] proctype P() { int n = -2147483647 - 1;
    do :: printf("%d é %4d%%%c|%e", n, n, n, 1); n = n / 3 + 1 :: printf("%c", 10) :: printf("%d,", n) :: printf("") od }`,
  ],
  ["processes come and go", `proctype W() { printf("w\\n") } init { do :: atomic { _nr_pr < 4 -> run W(); run W() } od }`],
  ["a d_step fails after changing the state", `byte x; init { do :: d_step { x++; printf("%d\\n", x); assert(x < 9) } od }`],
])("and where %s", async (_, text) => {
  for (const seed of [1, 2]) await expectAgreement(text, seed);
});

test("and where the output of a batch is larger than every buffer", async () => {
  const text = `init { int i; do :: d_step { for (i : 1 .. 5000) { printf("%d.\\n", i) } } od }`;
  await expectAgreement(text, 1, 10);
});
