import { expect, test } from "vitest";
import { formatTrail, parseTrail, replay, verify } from "../../src/index.js";
import { seedsFor } from "../effort.js";
import { ENGINES } from "../engine/run-check.js";
import { fairLimits, modelOf, pairText, randomSystem, textOf } from "./naive.js";

test.each(seedsFor(2, 100))("random system %i has the verdicts of the definitions, and its trails replay", async (seed) => {
  let [system, limits] = [];
  for (let attempt = 0; !limits; attempt++) {
    system = randomSystem(1000 * seed + attempt);
    limits = fairLimits(system);
  }
  const goal = system.atom();
  const recurs = limits.every((members) => members.some((state) => goal.includes(state)));
  const settles = limits.every((members) => members.every((state) => goal.includes(state)));
  const formulas = [`[]<> ${textOf(goal)}`, `<>[] ${textOf(goal)}`];
  const pairs = system.pairs.map(pairText);
  const options = {
    fair: system.scheduler === "weak",
    strongFair: system.scheduler === "strong",
    checks: (all) => all.slice(1),
    tuning: [ENGINES.stepper, ENGINES.kernel, ENGINES.stepper, ENGINES.refitting][seed % 4],
    reduce: seed % 3 > 0,
    threads: 1,
    memoryBytes: 2 ** 26,
  };
  const expectVerdicts = async (blocks, truths, pass) => {
    const source = { path: "random.pml", text: [modelOf(system), ...blocks].join("\n") };
    const { checks } = await verify(source, options);
    expect(
      checks.map(({ result }) => result),
      source.text,
    ).toEqual(truths.map((isTrue) => (isTrue ? pass : "violated")));
    const trail = checks.findLast((check) => check.trail)?.trail;
    if (trail) expect((await replay(source, parseTrail(formatTrail(trail)))).checks[0].result, source.text).toBe("violated");
  };
  await expectVerdicts(
    [
      ...pairs.map((pair) => `fairness { ${pair} }`),
      ...formulas.map((formula) => `ltl { ${formula} }`),
      `ctl { AG AF ${textOf(goal)} }`,
    ],
    [recurs, settles, recurs],
    limits.length > 0 ? "holds" : "incomplete",
  );
  if (pairs.length === 0) return;
  await expectVerdicts(
    formulas.map((formula) => `ltl { (${pairs.join(" && ")}) -> ${formula} }`),
    [recurs, settles],
    "holds",
  );
});
