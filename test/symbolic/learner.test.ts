import { expect, test } from "vitest";
import { Budget, LimitReached } from "../../src/budget/budget.js";
import { Diagrams } from "../../src/symbolic/diagrams/diagrams.js";
import { Learner } from "../../src/symbolic/learner.js";
import { Supports } from "../../src/symbolic/supports.js";

const ROWS = [0, 1, 2].flatMap((first) => [0, 1, 2].map((second) => [first, second]));
const LABEL = { set: 0n, offers: 0n, serves: 0n };

/** Its one test reads slot 0, and then slot 1 unless that was 0. It is true where they are equal. */
function equalSlots() {
  const given = new Map();
  const run = () => {
    const needed = given.get(0) === 0 ? [0] : [0, 1];
    const missing = needed.find((slot) => !given.has(slot));
    const isTrue = missing === undefined && given.get(0) > 0 && given.get(0) === given.get(1);
    const reads = needed.filter((slot) => slot < (missing ?? 2));
    return { reads, missing, moves: isTrue ? [{ writes: [], label: LABEL }] : [], groups: [] };
  };
  const [give, withhold] = [(slot, value) => given.set(slot, value), (slot) => given.delete(slot)];
  return { initial: new Int32Array(2), arrays: [[0, 2]], roots: [], give, withhold, run };
}

test("learning that a limit has ended at any operation can go on", () => {
  for (let [operations, isStopped] = [0, true]; isStopped; operations++) {
    const diagrams = new Diagrams(new Budget(), 2, { sliceWork: 1000, collectionNodes: 1000 });
    const { sets, forest } = diagrams;
    const model = equalSlots();
    const learner = new Learner(diagrams, model, [0, 1], new Supports(model));
    const [rules, states] = [learner.ofTest({ rank: 0 }), sets.fromRows([...ROWS])];
    const learn = () => learner.learn(rules, 0, states, 0, () => false);
    let left = operations;
    forest.step = () => {
      if (left-- === 0) throw new LimitReached("out of time");
    };
    try {
      isStopped = !learn();
    } catch {
      learn();
    }
    left = -1;
    const holding = diagrams.matching(states, diagrams.union(...rules.byLabel.values()));
    expect(sets.rowsOf(holding, ROWS.length).map(String), `after ${operations}`).toEqual(["1,1", "2,2"]);
  }
});
