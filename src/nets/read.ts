// Reads a Petri net, with the formulas that are asked of it.
import type { LanguageModel, ReadModel } from "../language/model.js";
import type { CounterFormula } from "../lts/counters.js";
import { ticker } from "../text/checkpoint.js";
import { checksOf } from "./checks.js";
import { drawNet } from "./drawing.js";
import { NodeNames } from "./formulas/names.js";
import { displayOf, NetInterpreter } from "./interpreter.js";
import { readPnml } from "./pnml/unfold.js";
import { NetSolver } from "./solver.js";

export const readNet: ReadModel = (source, options): LanguageModel<CounterFormula> => {
  const net = readPnml(source, options.budget);
  const names = new NodeNames(net);
  const checks = checksOf(net, options, names);
  return {
    warnings: names.warnings,
    checks,
    interpreter: new NetInterpreter(net, ticker(options.budget.check)),
    display: displayOf(net),
    solver: ({ budget }) => new NetSolver(net, budget),
    graph: () => drawNet(net),
  };
};
