import { expect, test } from "vitest";
import {
  formatTrail,
  parseTrail,
  replay,
  type SimulateOptions,
  type SimulationStep,
  simulate,
  UsageError,
} from "../../src/index.js";
import { COUNT_INPUT, DEADLOCK, ENDLESS, OVERFLOW, TALK } from "./models.js";

const source = (text: string) => ({ path: "m.pml", text });

async function printed(text: string, options: SimulateOptions = {}): Promise<string> {
  let output = "";
  await simulate(source(text), { seed: 1, ...options, onOutput: (piece) => (output += piece) });
  return output;
}

test.each([
  ["every process ends", "init { skip }", "finished", 2],
  ["a process waits at an end label", "init { end: false }", "finished", 0],
  ["it reaches the limit", ENDLESS, "step-limit", 50],
  ["timeout comes true once nothing else can move", "active [2] proctype P() { timeout }", "finished", 4],
  [
    "an atomic blocks and goes on",
    "bit b; active proctype P() { atomic { skip; b } } active proctype Q() { b = 1 }",
    "finished",
    5,
  ],
  ["a claim is ignored", "init { skip } never { assert(false) }", "finished", 2],
])("it says why it stopped when %s", async (_, text, stopped, steps) => {
  expect(await simulate(source(text), { maxSteps: 50 })).toMatchObject({ stopped, steps });
});

test.each<[string, string, string, SimulateOptions]>([
  ["a failed assertion", TALK, "assertion", {}],
  ["a deadlock", DEADLOCK, "invalid-end-state", {}],
  ["a deadlock at the limit", DEADLOCK, "invalid-end-state", { maxSteps: 2 }],
  ["a deadlock inside an atomic", "init { atomic { skip; false } }", "invalid-end-state", {}],
  ["an error in a guard", "byte a[2], i = 2; init { a[i] == 0 }", "runtime-error", {}],
  ["an error in an initialiser", "byte z; byte x = 1 / z; init { skip }", "runtime-error", {}],
  ["a violated trace", "chan q = [1] of { bit }; init { q!0 } trace { q!1 }", "trace", {}],
  ["a lost message", OVERFLOW, "assertion", { loseMessages: true }],
  ["input", COUNT_INPUT, "assertion", { input: "abc" }],
  ["a long run", "int n; active [3] proctype P() { do :: n++ :: assert(n < 9000) od }", "assertion", {}],
])("the trail of %s replays", async (_, text, kind, options) => {
  const { stopped, violation, trail } = await simulate(source(text), { seed: 3, ...options });
  expect([stopped, violation?.kind]).toEqual(["violation", kind]);
  const report = await replay(source(text), parseTrail(trail ? formatTrail(trail) : ""));
  expect(report.checks[0].violation).toMatchObject({ kind, message: violation?.message });
});

test("a seed fixes the run, whatever is watched and wherever it is cut", async () => {
  const run = (options: SimulateOptions) => simulate(source(ENDLESS), { seed: 5, maxSteps: 20_000, ...options });
  const { finalState } = await run({});
  expect((await run({ onStep: () => {} })).finalState).toEqual(finalState);
  const whole = await printed(ENDLESS, { maxSteps: 20_000 });
  expect(whole.startsWith(await printed(ENDLESS, { maxSteps: 9999 }))).toBe(true);
  expect(await printed(ENDLESS, { maxSteps: 20_000, seed: 2 })).not.toBe(whole);
});

test("every move has its chance", async () => {
  const text = `active [8] proctype P() { _pid % 7 == 0; if :: printf("%da ", _pid) :: printf("%db ", _pid) fi }`;
  const outcomes = new Set<string>();
  for (let seed = 0; seed < 100; seed++) outcomes.add(await printed(text, { seed }));
  expect(outcomes.size).toBe(8);
});

test("priorities are obeyed", async () => {
  const text = `active proctype L() { printf("l") } active proctype H() priority 2 { printf("h"); printf("h") }`;
  for (let seed = 0; seed < 10; seed++) expect(await printed(text, { seed })).toBe("hhl");
});

test("steps tell who moved and what changed", async () => {
  const steps: SimulationStep[] = [];
  await simulate(source(TALK), { onStep: (step) => steps.push(step) });
  expect(steps.map(({ number }) => number)).toEqual([1, 2, 3, 4, 5, 6, 7]);
  expect(steps[4].output).toBe("got req 2\n");
  expect(steps[5]).toMatchObject({ actions: [{ proctype: "B" }, { proctype: "A" }], changes: [{ name: "x", value: "3" }] });
});

test("a signal stops it", async () => {
  const [byStep, byProgress] = [new AbortController(), new AbortController()];
  const onStep = ({ number }: SimulationStep): void => void (number === 7 && byStep.abort());
  expect(await simulate(source(ENDLESS), { signal: byStep.signal, onStep })).toMatchObject({ stopped: "interrupted", steps: 7 });
  const { stopped } = await simulate(source(ENDLESS), { signal: byProgress.signal, onProgress: () => byProgress.abort() });
  expect(stopped).toBe("interrupted");
  expect((await simulate(source(ENDLESS), { signal: AbortSignal.abort() })).steps).toBe(0);
});

test("STDIN gives bytes and then -1, and is read only when a process looks at it", async () => {
  expect(await printed(COUNT_INPUT, { input: "hello" })).toBe("hello5 bytes\n");
  expect(await printed(COUNT_INPUT)).toBe("0 bytes\n");
  const input = (): never => expect.unreachable();
  expect((await simulate(source("chan STDIN; init { skip }"), { input })).stopped).toBe("finished");
});

test.each([{ seed: 0.5 }, { maxSteps: -1 }, { maxSteps: Number.NaN }])("%o is refused", async (options) => {
  await expect(simulate(source(DEADLOCK), options)).rejects.toThrow(UsageError);
});
