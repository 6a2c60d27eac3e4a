// `tspin -f`.

import type { Formula } from "../logic/formula.js";
import { printNeverClaim } from "../logic/never-claim.js";
import { FormulaTooLarge, translate } from "../logic/translate.js";
import { parseFormula } from "../promela/syntax/parse.js";
import { printExpression } from "../promela/syntax/print.js";
import type { Atom } from "../promela/syntax/tree.js";
import { plainLine } from "../report/escape.js";
import { UsageError } from "../text/usage-error.js";
import { writeError, writeOutput } from "./terminal.js";

const BINDING: Readonly<Record<string, number>> = { "->": 1, "<->": 1, "||": 2, "\\/": 2, "&&": 3, "/\\": 3 };

function withPrintedPropositions(formula: Formula<Atom>): Formula<string> {
  if (formula.kind === "proposition") {
    if (formula.proposition.kind === "option-fairness") throw new Error("only a fairness block can name an option");
    return { kind: "proposition", proposition: printExpression(formula.proposition) };
  }
  if (formula.kind === "constant") return formula;
  if ("operand" in formula) return { kind: formula.kind, operand: withPrintedPropositions(formula.operand) };
  return { kind: formula.kind, left: withPrintedPropositions(formula.left), right: withPrintedPropositions(formula.right) };
}

/** `spin -f` groups these connectives from the left, so it differs from an `ltl` block where a tighter one comes second. */
export function ambiguousPair(text: string): readonly [string, string] | undefined {
  const previousByDepth = [""];
  for (const [token] of text.matchAll(/<->|->|\|\||&&|\\\/|\/\\|[()]/g)) {
    if (token === "(") previousByDepth.push("");
    else {
      const previous = previousByDepth.pop() ?? "";
      if (BINDING[previous] < BINDING[token]) return [previous, token];
      if (token !== ")") previousByDepth.push(token);
    }
  }
  return undefined;
}

export function claimFor(text: string): string {
  try {
    return printNeverClaim(translate(withPrintedPropositions(parseFormula(text))), plainLine(text));
  } catch (error) {
    throw error instanceof FormulaTooLarge ? new UsageError(error.message) : error;
  }
}

function warnOfGrouping(text: string): void {
  const [loose, tight] = ambiguousPair(text) ?? [];
  if (loose) {
    const [ours, spins] = [`a ${loose} (b ${tight} c)`, `(a ${loose} b) ${tight} c`];
    writeError(`tspin: warning: a ${loose} b ${tight} c means ${ours}, as in an ltl block; spin -f reads it as ${spins}\n`);
  }
}

export function translateCommand(formulas: readonly string[]): number {
  writeOutput(formulas.map(claimFor).join(""));
  for (const formula of formulas) warnOfGrouping(formula);
  return 0;
}
