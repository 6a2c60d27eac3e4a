// Reads a model in NuSMV's language.

import type { LanguageModel, ReadModel, ReadOptions } from "../language/model.js";
import { ticker } from "../text/checkpoint.js";
import { refuse } from "../text/diagnostic.js";
import type { SourceFile } from "../text/source.js";
import { isStackOverflow } from "../text/stack-overflow.js";
import { UsageError } from "../text/usage-error.js";
import { refuseFailures } from "./encoding/failures.js";
import { SmvInterpreter } from "./interpreter/interpreter.js";
import { flatten } from "./model/flatten.js";
import type { SmvCheck, SmvModel } from "./model/model.js";
import type { Term } from "./model/terms.js";
import type { SmvTuning } from "./solver.js";
import { SmvSolver } from "./solver.js";
import { parseFormula, parseModules } from "./syntax/parse.js";

const DEADLOCK_FREE: SmvCheck = {
  name: "deadlock-free",
  text: "every reachable state has a successor",
  question: { kind: "deadlock-free" },
  terms: [],
};

function flatModelOf(source: SourceFile, { formulas, budget }: ReadOptions): SmvModel {
  const tick = ticker(budget.check);
  try {
    const modules = parseModules(source, tick);
    const model = flatten(
      modules,
      formulas.map(({ logic, name, source: text }) => ({ ...parseFormula(text, logic, tick), title: name })),
      tick,
    );
    refuseFailures(model, budget);
    return model;
  } catch (error) {
    if (!isStackOverflow(error)) throw error;
    return refuse(
      "limit-exceeded",
      { file: source, start: 0, end: 0 },
      "this model's expressions or assignments depend on each other too deeply",
    );
  }
}

export function readTunedSmv(source: SourceFile, options: ReadOptions, tuning?: SmvTuning): LanguageModel<Term> {
  if (options.formulaFiles.length > 0) throw new UsageError("--formulas is for Petri nets; use --ltl or --ctl with an SMV model");
  const model = flatModelOf(source, options);
  const interpreter = new SmvInterpreter(model, options.budget.check);
  return {
    warnings: [],
    checks: [...model.checks, { ...DEADLOCK_FREE, isOptional: model.checks.length > 0 }],
    interpreter,
    display: interpreter.display,
    solver: (context) => new SmvSolver(model, interpreter, context, tuning),
  };
}

export const readSmv: ReadModel = (source, options) => readTunedSmv(source, options);
