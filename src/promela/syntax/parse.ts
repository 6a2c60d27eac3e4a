// Runs the passes that turn a model's text into its syntax tree.

import { dirname } from "pathe";
import type { Formula } from "../../logic/formula.js";
import type { Tick } from "../../text/checkpoint.js";
import { refuse } from "../../text/diagnostic.js";
import { listOf, type OneOrMany } from "../../text/one-or-many.js";
import { type SourceFile, sourceFile } from "../../text/source.js";
import { UsageError } from "../../text/usage-error.js";
import { checkBrackets } from "./brackets.js";
import { buildUnit } from "./build/units.js";
import { applyContext } from "./context.js";
import { withoutEmbeddedC } from "./embedded-c.js";
import { type Inline, pasteInlines, takeInlines } from "./inlines.js";
import { Quota } from "./limits.js";
import { matchUnits } from "./phrases.js";
import { macroNameOf, Preprocessor, type PreprocessorOptions } from "./preprocessor/preprocessor.js";
import { readPropertiesFile, starvationWarnings, withoutOwnProperties } from "./properties-file.js";
import { closedValue, withoutQuantifiers } from "./quantifiers.js";
import { makeToken, refuseInvalidToken, type Token, toTokens } from "./tokens.js";
import type { Atom, Expression, Program, Unit } from "./tree.js";

export interface ReadOptions extends PreprocessorOptions {
  readonly path: string;
  readonly text: string;
  /**
   * From `--ltl`. Each is read after the model, with its macros, as a unit `ltl formula { ... }`, then `formula_2` and so on.
   * Names that the model's own properties have are skipped.
   */
  readonly formula?: OneOrMany<string>;
  /** From `--ctl`. The same, as `ctl` units, numbered after the LTL formulas. */
  readonly ctlFormula?: OneOrMany<string>;
  /** @internal From `--values` and `--where`. Each is read as a formula is. */
  readonly query?: { readonly values: string; readonly where?: string };
  /** From `-N`. Each is read after the model, with its macros. */
  readonly claimFile?: OneOrMany<SourceFile>;
  /** From `--properties`. It is read without the model's macros, and replaces the model's properties and fairness constraints. */
  readonly propertiesFile?: SourceFile;
  /** From `--formulas`, for a Petri net: formulas in the XML of the Model Checking Contest. */
  readonly formulaFile?: OneOrMany<SourceFile>;
  /** @internal For a simulation: embedded C draws a warning and does nothing. */
  readonly skipsEmbeddedC?: boolean;
}

/** Throws a `ModelError` at the first mistake. */
export function parseProgram(options: ReadOptions): Program {
  if (options.propertiesFile) return parseWithProperties(options, options.propertiesFile);
  const preprocessor = new Preprocessor(options);
  const readers: Preprocessor[] = [];
  const file = sourceFile(options.path, options.text);
  const { tick } = preprocessor;
  const written = toTokens(preprocessor.read(file), tick);
  const own = options.skipsEmbeddedC ? withoutEmbeddedC(written, preprocessor.warnings) : written;
  const ownMacros = new Map(preprocessor.definedInText);
  const afterModelAlone = (): Preprocessor => {
    const reader = new Preprocessor(options);
    reader.read(file);
    readers.push(reader);
    return reader;
  };
  // A formula may use a new macro of the first claim file, but none that gives a name of the model another meaning.
  const formulaReader = (): Preprocessor => {
    const added = [...preprocessor.definedInText].filter(([name, span]) => ownMacros.get(name) !== span);
    const clashes = added.some(([name]) => ownMacros.has(name) || own.some(({ text }) => text === name));
    return clashes ? afterModelAlone() : preprocessor;
  };
  const claims = listOf(options.claimFile).map(({ path, text }, index) => {
    // The macros of one claim file must not change the meaning of the next.
    const reader = index === 0 ? preprocessor : afterModelAlone();
    const earlierWarnings = reader.warnings.length;
    const tokens = toTokens(reader.read(sourceFile(path, text)), tick);
    if (index > 0) preprocessor.warnings.push(...reader.warnings.slice(earlierWarnings));
    return { path, tokens };
  });
  const names = freeFormulaNames([own, ...claims.map(({ tokens }) => tokens)]);
  const formulas = [
    ...listOf(options.formula).map((text) => ({ logic: "ltl" as const, text })),
    ...listOf(options.ctlFormula).map((text) => ({ logic: "ctl" as const, text })),
  ].map(({ logic, text }, index) => {
    const name = names.next().value;
    const path = index === 0 ? `--${logic}` : `--${logic} (${name})`;
    return { path, tokens: formulaTokens(formulaReader(), path, text, logic, name) };
  });
  const added = [...claims, ...formulas];
  const query = Object.entries(options.query ?? {}).flatMap(([kind, text]) =>
    text === undefined ? [] : formulaTokens(formulaReader(), `--${kind}`, text, kind),
  );
  const tokens = own.concat(...added.map(({ tokens }) => tokens), query);
  return {
    units: parseTokens(tokens, tick),
    additions: added.map(({ path, tokens }) => ({ path, files: new Set(tokens.map(({ span }) => span.file)) })),
    ...canonical(tokens),
    warnings: [...preprocessor.warnings, ...preprocessor.unreadMacros(readers)],
    span: { file, start: 0, end: 0 },
  };
}

function canonical(tokens: readonly Token[]): Pick<Program, "canonicalText" | "lineStarts"> {
  return {
    canonicalText: tokens.map(({ text }) => text).join(" "),
    lineStarts: tokens.map(({ startsLine }) => (startsLine ? "1" : "0")).join(""),
  };
}

function parseWithProperties(options: ReadOptions, propertiesFile: SourceFile): Program {
  const { path, text, defines = [], includePaths = [], formula, ctlFormula, claimFile } = options;
  if ([formula, ctlFormula, claimFile].some((given) => listOf<unknown>(given).length > 0))
    throw new UsageError(`a formula or a claim file would be read with the model's macros; put it in ${propertiesFile.path}`);
  const includableFolders = [dirname(path), ...includePaths];
  const preprocessor = new Preprocessor({ ...options, fixedMacros: defines.map(macroNameOf), includableFolders });
  const file = sourceFile(path, text);
  const { tick } = preprocessor;
  const span = { file, start: 0, end: 0 };
  const own = toTokens(preprocessor.read(file), tick);
  const added = readPropertiesFile(propertiesFile, options, preprocessor, tick);
  const tokens = own.concat(makeToken(";", span), added.tokens);
  // The model must be complete by itself, so that nothing at its end can take in what follows.
  const ownCount = parseTokens(own, tick, takeInlines(tokens).inlines).length;
  const { units, warnings } = withoutOwnProperties(parseTokens(tokens, tick), ownCount, propertiesFile);
  return {
    units,
    additions: [],
    ...canonical(tokens),
    warnings: [
      ...preprocessor.warnings,
      ...added.reader.warnings,
      ...preprocessor.unreadMacros([added.reader]),
      ...warnings,
      ...starvationWarnings(own, added.tokens, propertiesFile),
    ],
    span,
  };
}

/** `formula`, `formula_2` and so on, less those that name a property in these texts. */
function* freeFormulaNames(texts: readonly (readonly Token[])[]): Generator<string, never> {
  const named = texts.flatMap((tokens) => tokens.filter((_, index) => /^(ltl|ctl|never)$/.test(tokens[index - 1]?.text ?? "")));
  for (let number = 1; ; number++) {
    const name = number === 1 ? "formula" : `formula_${number}`;
    if (!named.some(({ text }) => text === name)) yield name;
  }
}

/** A formula without a model, as given to `-f`. */
export function parseFormula(text: string): Formula<Atom> {
  const preprocessor = new Preprocessor({});
  const [unit] = parseTokens(formulaTokens(preprocessor, "-f", text), preprocessor.tick);
  if (unit.kind !== "ltl") throw new Error("a formula was not read as an ltl unit");
  const boundOf = (bound: Expression): number =>
    closedValue(bound) ?? refuse("not-constant", bound.span, "without a model, the bounds of a quantifier must be numbers");
  return withoutQuantifiers(unit.formula, { boundOf, quota: new Quota("quantified") });
}

/** `known` replaces the inlines that the tokens define. */
function parseTokens(written: readonly Token[], tick: Tick, known?: ReadonlyMap<string, Inline>): Unit[] {
  const { inlines: defined, rest } = takeInlines(written);
  const inlines = known ?? defined;
  return parseUnits(pasteInlines(rest, inlines, tick), [...inlines.keys()], tick);
}

/** Inlines must have been pasted. `adjust` may edit the tokens once their separators are in place. */
export function parseUnits(tokens: readonly Token[], inlineNames: string[], tick: Tick, adjust = (row: Token[]) => row): Unit[] {
  const invalid = tokens.find(({ kind }) => kind === "invalid");
  if (invalid) refuseInvalidToken(invalid);
  checkBrackets(tokens, tick);
  return matchUnits(adjust(applyContext(tokens, tick)), inlineNames, tick).map(buildUnit);
}

function formulaTokens(preprocessor: Preprocessor, path: string, text: string, logic = "ltl", name = "formula"): Token[] {
  const file = sourceFile(path, text);
  const whole = { file, start: 0, end: file.text.length };
  const tokens = toTokens(preprocessor.read(file), preprocessor.tick);
  if (tokens.length === 0) refuse("syntax", whole, `the ${logic === "values" ? "expression" : "formula"} is empty`);
  checkBrackets(tokens);
  const opening = [makeToken(logic, whole, logic, true), makeToken("name", whole, name), makeToken("{", whole)];
  return opening.concat(tokens, makeToken("}", whole));
}
