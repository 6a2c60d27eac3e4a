// Text to syntax tree.

import type { Formula } from "../../logic/formula.js";
import { refuse } from "../../text/diagnostic.js";
import { sourceFile } from "../../text/source.js";
import { checkBrackets } from "./brackets.js";
import { buildUnit } from "./build/units.js";
import { applyContext } from "./context.js";
import { expandInlines } from "./inlines.js";
import { matchUnits } from "./phrases.js";
import { Preprocessor, type PreprocessorOptions } from "./preprocessor/preprocessor.js";
import { makeToken, refuseInvalidToken, type Token, toTokens } from "./tokens.js";
import type { Expression, Program, Unit } from "./tree.js";

export interface ReadOptions extends PreprocessorOptions {
  readonly path: string;
  readonly text: string;
  /** From `--ltl`. Read after the model, with its macros, as a last unit `ltl formula { ... }`. */
  readonly formula?: string;
  /** From `--ctl`. The same, as a unit `ctl formula { ... }`. */
  readonly ctlFormula?: string;
  /** From `-N`. Read after the model, with its macros. */
  readonly claimFile?: { readonly path: string; readonly text: string };
}

/** Throws a `ModelError` at the first mistake. */
export function parseProgram(options: ReadOptions): Program {
  const { claimFile, formula, ctlFormula } = options;
  const preprocessor = new Preprocessor(options);
  const file = sourceFile(options.path, options.text);
  const tokens = toTokens(preprocessor.read(file)).concat(
    claimFile ? toTokens(preprocessor.read(sourceFile(claimFile.path, claimFile.text))) : [],
    formula === undefined ? [] : formulaTokens(preprocessor, "--ltl", formula),
    ctlFormula === undefined ? [] : formulaTokens(preprocessor, "--ctl", ctlFormula, "ctl"),
  );
  return { units: parseUnits(tokens), canonicalText: tokens.map(({ text }) => text).join(" "), span: { file, start: 0, end: 0 } };
}

/** A formula without a model, as given to `-f`. */
export function parseFormula(text: string): Formula<Expression> {
  const [unit] = parseUnits(formulaTokens(new Preprocessor({}), "-f", text));
  if (unit.kind !== "ltl") throw new Error("a formula was not read as an ltl unit");
  return unit.formula;
}

function parseUnits(written: readonly Token[]): Unit[] {
  const { tokens, inlineNames } = expandInlines(written);
  const invalid = tokens.find(({ kind }) => kind === "invalid");
  if (invalid) refuseInvalidToken(invalid);
  checkBrackets(tokens);
  return matchUnits(applyContext(tokens), inlineNames).map(buildUnit);
}

function formulaTokens(preprocessor: Preprocessor, path: string, text: string, logic: "ltl" | "ctl" = "ltl"): Token[] {
  const file = sourceFile(path, text);
  const whole = { file, start: 0, end: file.text.length };
  const tokens = toTokens(preprocessor.read(file));
  if (tokens.length === 0) refuse("syntax", whole, "the formula is empty");
  checkBrackets(tokens);
  const opening = [makeToken(logic, whole, logic, true), makeToken("name", whole, "formula"), makeToken("{", whole)];
  return opening.concat(tokens, makeToken("}", whole));
}
