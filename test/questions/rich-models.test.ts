// On models with atomics, rendezvous, escapes, priorities and `run`, two ways to the same answer check each other.

import { expect } from "vitest";
import { seededRandom } from "../../src/lts/random.js";
import { reportOf } from "../ctl/support.js";
import { longTest, seedsFor } from "../effort.js";
import { ENGINES } from "../engine/engines.js";
import { randomModel } from "../engine/random-model.js";

const COUNTING = { ignoreAssertions: true, ignoreEndStates: true, checks: ["safety"], reduce: false, maxStates: 4000 };

async function smallModel(seed) {
  for (let attempt = 1000 * seed; ; attempt++) {
    const text = randomModel(attempt).replace(/^ltl .*/m, "");
    const [{ result, statistics }] = (await reportOf(text, COUNTING)).checks;
    if (result === "holds" && statistics.states > 20) return text;
  }
}

const checksOf = async (text, options) =>
  (await reportOf(text, { checks: (all) => all.filter((name) => /tl_/.test(name)), ...options })).checks;
const verdictsOf = async (text, options) => (await checksOf(text, options)).map(({ result }) => result);

longTest.each(seedsFor(1, 10))("model %i: premises mean what their automaton does", async (seed) => {
  const text = await smallModel(seed);
  const premises = [
    "[]<> x == 0 && ([]<> len(c) > 0 -> []<> f)",
    "(<>[] f -> []<> x > 0) && []<> a[0] != 1",
    "[]<> f -> []<> !f",
  ];
  const formulas = ["[]<> x == 1", "[] len(c) < 2", "<> f"].map((goal, index) => `(${premises[(seed + index) % 3]}) -> ${goal}`);
  const options = { fair: seed % 3 === 0, tuning: seed % 2 ? ENGINES.kernel : ENGINES.stepper };
  // A conjunction is translated whole.
  const blocks = (form) => formulas.map((formula) => `ltl { ${form(formula)} }`).join("\n");
  expect(await verdictsOf(text + blocks(String), options), text).toEqual(
    await verdictsOf(text + blocks((formula) => `(${formula}) && true`), { ...options, reduce: false }),
  );
});

longTest.each(seedsFor(1, 10))("model %i: with fair options, LTL on kernels agrees with CTL on the stepper", async (seed) => {
  const below = seededRandom(seed);
  const blocks = [];
  const lines = (await smallModel(seed)).split("\n").map((line) => {
    const [, name] = /proctype (\w+)/.exec(line) ?? [];
    return line.replace(/:: (?!else)/g, (start) => {
      if (below(3) === 0) return start;
      blocks.push(`fairness { ${below(2) ? "weak" : "strong"} ${name}@o${blocks.length} }`);
      return `:: o${blocks.length - 1}: `;
    });
  });
  const goals = ["x == 0", "f", "len(c) > 0"];
  const model = [...lines, ...blocks].join("\n");
  const fairness = [{}, { fair: true }, { strongFair: true }][seed % 3];
  expect(
    await verdictsOf(model + goals.map((goal) => `ltl { []<> ${goal} }`).join(""), { ...fairness, tuning: ENGINES.refitting }),
    model,
  ).toEqual(
    await verdictsOf(model + goals.map((goal) => `ctl { AG AF ${goal} }`).join(""), { ...fairness, tuning: ENGINES.stepper }),
  );
});

longTest.each(seedsFor(1, 10))("model %i: reductions change no value, and runs find only real errors", async (seed) => {
  const text = await smallModel(seed);
  const question = { values: ["x + 300 * s", "len(c) - a[1]", "p:l"][seed % 3], where: seed % 2 ? "!f" : undefined };
  const valuesWith = async (options) => (await reportOf(text, { ...question, ...options })).checks[0].values.values;
  expect(await valuesWith({ tuning: ENGINES.kernel }), text).toEqual(await valuesWith({ reduce: false }));
  const invariant = `${text} ltl { [] x + len(c) < 4 }`;
  const [found] = (await reportOf(invariant, { runs: 200, seed, maxSteps: 300 })).checks;
  if (found.violation) expect((await reportOf(invariant, { checks: [found.name] })).checks[0].result).toBe("violated");
});
