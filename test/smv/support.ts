import { Budget } from "../../src/budget/budget.js";
import { readTunedSmv } from "../../src/smv/read.js";
import { sourceFile } from "../../src/text/source.js";
import { flawIn, shownBy } from "../../src/verify/languages/judge.js";

/** Collects, reorders and cuts turns short all the time, and uses every cone of influence. */
export const RESTLESS = { collectionNodes: 0, siftingNodes: 0, siftingShare: 1000, headStart: 1, leastSavedBits: 0 };

export function read(text, tuning?, budget = new Budget({ memoryBytes: 2 ** 31, seconds: 60 })) {
  return { budget, model: readTunedSmv(sourceFile("model.smv", text), { formulas: [], formulaFiles: [], budget }, tuning) };
}

/** The symbolic engine's answers. It throws if the interpreter does not confirm a counterexample. */
export function solve(text, tuning?) {
  const { model, budget } = read(text, tuning);
  const warnings = [];
  const solver = model.solver({ budget, warn: (warning) => warnings.push(warning) });
  const answers = model.checks
    .filter(({ isOptional, question }) => !isOptional && question.kind !== "unsupported")
    .map((check) => {
      const answer = budget.finish(solver.answer(check));
      if (answer.run) {
        const flaw = flawIn(model.interpreter, answer.run, budget.check);
        const shown = flaw ?? shownBy(model.interpreter, check.question, answer.run, budget.check);
        if (shown !== "violation" && shown !== "open") throw new Error(`the counterexample of ${check.name}: ${shown}`);
      }
      return { ...answer, name: check.name, logic: check.logic };
    });
  const states = budget.finish(solver.count());
  solver.release();
  if (budget.reservedBytes !== 0) throw new Error("the solver keeps memory");
  return { states, answers, warnings };
}
