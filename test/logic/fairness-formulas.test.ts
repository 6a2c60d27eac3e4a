import { expect, test } from "vitest";
import { withoutFairnessPremises } from "../../src/logic/fairness-formulas.js";
import { seededRandom } from "../../src/lts/random.js";
import { ltl } from "./formulas.js";
import { satisfies } from "./lasso.js";

test("taking the fairness premises out of a formula keeps its meaning", () => {
  const below = seededRandom(1);
  const pick = (...items) => items[below(items.length)];
  const premise = (depth) =>
    depth === 0 || below(4) === 0
      ? pick("[]<>", "<>[]", "[]<>", "<>", "[]", "", "X") + pick(" a", " !b", " c", " (a -> c)", " true")
      : pick(
          () => `${pick("[]", "<>", "!")}(${premise(depth - 1)})`,
          () => `((${premise(depth - 1)}) ${pick("&&", "||", "->", "->", "<->")} (${premise(depth - 1)}))`,
        )();
  const letters = (count) => Array.from({ length: count }, () => ["a", "b", "c"].filter(() => below(2)));
  const recurs = (lasso, operand) => satisfies(lasso, { kind: "always", operand: { kind: "eventually", operand } });
  let taken = 0;
  for (let round = 0; round < 1500; round++) {
    const text = pick(`(${premise(3)}) -> [] b`, `!(${premise(2)}) || ((${premise(2)}) -> [] b)`);
    const { conditions, rest } = withoutFairnessPremises(ltl(text), 3);
    taken += conditions.length;
    for (let word = 0; word < 12 && conditions.length > 0; word++) {
      const lasso = { stem: letters(below(3)), cycle: letters(1 + below(3)) };
      const isFair = conditions.every(({ request, response }) => recurs(lasso, response) || (request && !recurs(lasso, request)));
      if ((!isFair || satisfies(lasso, rest)) !== satisfies(lasso, ltl(text))) expect.fail(`${text} on ${JSON.stringify(lasso)}`);
    }
  }
  expect(taken).toBeGreaterThan(300);
});
