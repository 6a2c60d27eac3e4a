import { expect, test } from "vitest";
import { formatTrail, parseTrail, replay, verify } from "../../src/index.js";
import { seedsFor } from "../effort.js";
import { ENGINES } from "../engine/run-check.js";
import { evaluator, modelOf, randomCase, textOf } from "./naive.js";

const seeds = seedsFor(6, 60);

function optionsOf({ fairness }, seed, checks) {
  const tuning = seed % 10 === 0 ? ENGINES.refitting : seed % 10 === 5 ? ENGINES.shared : ENGINES.stepper;
  return { fair: fairness === "weak", strongFair: fairness === "strong", checks, tuning, threads: 1, memoryBytes: 2 ** 26 };
}

const verdictOf = (isTrue, hasFairRun) => (isTrue ? (hasFairRun ? "holds" : "incomplete") : "violated");

test.each(seeds)("CTL on random graph %i agrees with its definition, and the trails replay", async (seed) => {
  const graph = randomCase(seed);
  const { isTrue, hasFairRun } = evaluator(graph);
  const goals = ["EF", "AG"].map((op) => ({ op, p: graph.atom() }));
  const formulas = [...goals, ...[1, 1, 1, 2, 2, 2, 3, 3].map(graph.formula)];
  const text = modelOf(
    graph,
    formulas.map((formula, index) => `ctl f${index} { ${textOf(formula)} }`),
  );
  const source = { path: "random.pml", text };
  // The goals alone are answered on the fly.
  for (const chosen of [formulas, goals]) {
    const options = optionsOf(
      graph,
      seed,
      chosen.map((_, index) => `f${index}`),
    );
    const { checks, warnings } = await verify(source, { ...options, reduce: seed % 4 < 2 });
    expect(
      checks.map(({ result }) => result),
      text,
    ).toEqual(chosen.map((formula) => verdictOf(isTrue(formula), hasFairRun)));
    expect(
      warnings.some(({ code }) => code === "no-fair-run"),
      text,
    ).toBe(!hasFairRun);
    const { result, trail, violation, witness } = checks[seed % checks.length];
    if (!trail) continue;
    const [again] = (await replay(source, parseTrail(formatTrail(trail)))).checks;
    expect([again.result, again.violation?.message, again.witness?.message], text).toEqual([
      result,
      violation?.message,
      witness?.message,
    ]);
  }
});

test.each(seeds)("LTL on random graph %i agrees with CTL where the two logics meet", async (seed) => {
  const graph = randomCase(seed);
  const { isTrue, hasFairRun } = evaluator(graph);
  const [p, q] = [graph.atom(), graph.atom()];
  const unary = (op, operand) => ({ op, p: operand });
  const whenever = (consequence) => unary("AG", { op: "->", p, q: consequence });
  const formulas = [
    ...["AG", "AF", "AX"].map((op) => unary(op, p)),
    { op: "AU", p, q },
    unary("AG", unary("AF", q)),
    ...["AG", "AF", "AX"].map((op) => whenever(unary(op, q))),
  ];
  const blocks = ["ltl", "ctl"].flatMap((logic) => formulas.map((formula) => `${logic} { ${textOf(formula, logic === "ltl")} }`));
  const text = modelOf(graph, blocks);
  const options = optionsOf(graph, seed, (defaults) => defaults.slice(1));
  const { checks } = await verify({ path: "random.pml", text }, { ...options, reduce: seed % 4 >= 2 });
  expect(
    checks.map(({ result }) => result),
    text,
  ).toEqual([...formulas, ...formulas].map((formula) => verdictOf(isTrue(formula), hasFairRun)));
});
