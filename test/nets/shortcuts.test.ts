import { expect, test, vi } from "vitest";
import { Budget, LIMITS, LimitReached } from "../../src/budget/budget.js";
import { isEnabled, shifted } from "../../src/lts/counters.js";
import { seededRandom } from "../../src/lts/random.js";
import { CounterSearch } from "../../src/symbolic/counters/search.js";
import { StateEquation } from "../../src/symbolic/counters/state-equation.js";
import { Walks } from "../../src/symbolic/counters/walks.js";
import { seedsFor } from "../effort.js";
import { ctlTruth, graphOf, randomFormula, randomNet } from "./naive.js";
import { arc, place, pnml, solverOf, transition } from "./support.js";

function goalOf(text: string, condition: string) {
  const { net, checks } = solverOf(text, [["ctl", `AG !(${condition})`]]);
  return { net, goal: { kind: "not", operand: checks.at(-1).question.proposition } };
}

function rulesOut(text: string, condition: string): boolean {
  const [{ net, goal }, budget] = [goalOf(text, condition), new Budget()];
  return budget.finish(new StateEquation(net, budget).rulesOut(goal));
}

test("the state equation rules out no goal that is met, and a walk reaches each that is", () => {
  const counts = { met: 0, ruledOut: 0, open: 0 };
  for (const seed of seedsFor(200, 20_000)) {
    const random = seededRandom(seed);
    const naive = randomNet(random);
    const graph = graphOf(naive, 200);
    const formula = randomFormula(naive, "state", 1 + random(4), random);
    const truthIn = (markings) => ctlTruth({ markings, next: markings.map(() => []) }, formula);
    const [isMet, isRuledOut] = [truthIn(graph.markings).includes(true), rulesOut(naive.text, formula.text)];
    expect(isMet && isRuledOut, `seed ${seed}`).toBe(false);
    counts[isMet ? "met" : isRuledOut ? "ruledOut" : "open"]++;
    if (!isMet || !graph.isComplete) continue;
    const [{ net, goal }, budget] = [goalOf(naive.text, formula.text), new Budget()];
    const walks = new Walks(net);
    let marking = net.initial;
    for (const shift of budget.finish(walks.shortened(budget.finish(walks.to(goal)), goal)).shifts) {
      expect(isEnabled(net.shifts[shift], marking), `seed ${seed}`).toBe(true);
      marking = shifted(net.shifts[shift], marking);
    }
    expect(truthIn([[...marking]]), `seed ${seed}`).toEqual([true]);
  }
  expect(counts.ruledOut).toBeGreaterThan(2 * counts.open);
}, 600_000);

const PAIRS = pnml(place("p"), place("q"), place("even"), transition("t"), arc("t", "p"), arc("t", "q"), arc("t", "even", 2));

test.each([
  ["AG p == q", "holds"],
  ["AG even != 7", "holds"],
  ["EF (p > 300 && even < 600)", "violated"],
  ["EF p == 300", "holds"],
  ["AG q < 300", "violated"],
])("of an unbounded net, %s", (formula, result) => {
  expect(solverOf(PAIRS, [["ctl", formula]]).answer(formula).result).toBe(result);
});

test("a question that is too much for the diagrams leaves them to the next", () => {
  const { answer } = solverOf(pnml(place("p", 2), place("q"), transition("t"), arc("p", "t"), arc("t", "q")), [
    ["ctl", "AG q < 2"],
  ]);
  vi.spyOn(CounterSearch.prototype, "pathWhere").mockImplementationOnce(() => {
    throw new LimitReached(LIMITS.memory);
  });
  expect([answer("AG q < 2").result, answer("bounded").value]).toEqual(["violated", 2]);
});

test("numbers too large to be exact prove nothing", () => {
  const names = ["a", "b", "c", "d"];
  const chain = pnml(
    ...names.map((name, at) => place(name, Number(at === 0))),
    ...names
      .slice(1)
      .flatMap((name, at) => [transition(`to_${name}`), arc(names[at], `to_${name}`), arc(`to_${name}`, name, 999_999_937)]),
  );
  expect(rulesOut(chain, "d > 999999937 && c > 5 && b > 7")).toBe(false);
  expect(rulesOut(chain, "a > 1")).toBe(true);
});
