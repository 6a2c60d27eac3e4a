// Writes PNML, and asks the solver or the whole driver about it.
import { Budget } from "../../src/budget/budget.js";
import { checksOf } from "../../src/nets/checks.js";
import { readPnml } from "../../src/nets/pnml/unfold.js";
import { NetSolver } from "../../src/nets/solver.js";
import { sourceFile } from "../../src/text/source.js";

export const pnml = (...parts: string[]) => `<pnml>\n<net id="n">\n<page id="page">\n${parts.join("\n")}\n</page></net></pnml>`;
export const label = (name: string, text) => `<${name}><text>${text}</text></${name}>`;
export const structured = (name: string, term?: string) => (term ? `<${name}><structure>${term}</structure></${name}>` : "");
export const place = (id: string, tokens = 0, more = "") => `<place id="${id}">${label("initialMarking", tokens)}${more}</place>`;
export const transition = (id: string, more = "") => `<transition id="${id}">${more}</transition>`;
export const arc = (source: string, target: string, weight: number | string = 1) =>
  `<arc source="${source}" target="${target}">${typeof weight === "number" ? label("inscription", weight) : weight}</arc>`;

export const netOf = (text: string) => readPnml(sourceFile("net.pnml", text), new Budget());

export function solverOf(text: string, formulas: readonly (readonly [string, string])[] = [], files = [], tuning?) {
  const budget = new Budget({ memoryBytes: 2 ** 29 });
  const net = netOf(text);
  const checks = checksOf(net, {
    formulas: formulas.map(([logic, formula]) => ({ logic, name: formula, source: sourceFile(`--${logic}`, formula) })),
    formulaFiles: files.map((file) => sourceFile("formulas.xml", file)),
    budget,
  });
  const solver = new NetSolver(net, budget, tuning);
  const answer = (name: string) => budget.finish(solver.answer(checks.find((check) => check.name === name)));
  return { net, checks, solver, budget, answer, count: () => budget.finish(solver.count()) };
}
