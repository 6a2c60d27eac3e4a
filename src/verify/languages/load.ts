// Reads a model in a language other than Promela, and picks its checks.
import xxhash from "xxhash-wasm";
import type { Budget } from "../../budget/budget.js";
import { LANGUAGES, type Language, languageOf, MOST_FILE_BYTES } from "../../language/languages.js";
import type { LanguageModel, ModelCheck, ReadModel } from "../../language/model.js";
import type { TrailOptions } from "../../promela/interpreter/trail.js";
import type { ReadOptions } from "../../promela/syntax/parse.js";
import { listOf, unwrapped } from "../../text/one-or-many.js";
import { type SourceFile, sourceFile } from "../../text/source.js";
import { UsageError } from "../../text/usage-error.js";
import type { CheckChoice } from "../select-checks.js";
import { readerOf } from "./readers.js";

export interface LanguageSource extends ReadOptions {
  /** @internal For tests: it reads the model in place of the language's own reader. */
  readonly reader?: ReadModel;
}

export interface Loaded {
  readonly language: Language;
  readonly file: SourceFile;
  readonly model: LanguageModel;
  readonly fingerprint: string;
  /** What a trail needs to read the model in the same way. */
  readonly options: TrailOptions;
  /** The checks of `--ltl` and `--ctl`. */
  readonly formulaNames: readonly string[];
}

/** Throws a `UsageError` that names the first of these options that has a value. */
export function refuseForLanguage(language: Language, options: Readonly<Record<string, unknown>>): void {
  const isGiven = (value: unknown): boolean => value !== false && listOf(value).length > 0;
  const name = Object.keys(options).find((name) => isGiven(options[name]));
  if (name) throw new UsageError(`${name} does not apply to ${LANGUAGES[language].model}`);
}

function fileOf({ path, text }: SourceFile): SourceFile {
  // A longer file has been cut when it was read. Its length in characters tells, unless many take several bytes.
  if (text.length >= MOST_FILE_BYTES / 2)
    throw new UsageError(`${path} goes past the limit of ${MOST_FILE_BYTES / 2 ** 21} million characters`);
  return sourceFile(path, text, MOST_FILE_BYTES);
}

/** Throws a `ModelError` or a `UsageError` for bad input. */
export async function load(source: LanguageSource, budget: Budget): Promise<Loaded> {
  const { path, formula, ctlFormula, formulaFile, defines, claimFile, propertiesFile } = source;
  const language = languageOf(path);
  if (!language) throw new Error(`${path} is a Promela model`);
  refuseForLanguage(language, { defines, claimFile, propertiesFile, formulaFile: language !== "pnml" && formulaFile });
  const file = fileOf(source);
  const formulas = [
    ...listOf(formula).map((text) => ({ logic: "ltl" as const, source: sourceFile("--ltl", text) })),
    ...listOf(ctlFormula).map((text) => ({ logic: "ctl" as const, source: sourceFile("--ctl", text) })),
  ].map((each, index) => ({ ...each, name: index === 0 ? "formula" : `formula_${index + 1}` }));
  const read = source.reader ?? (await readerOf(language));
  const model = read(file, { formulas, formulaFiles: listOf(formulaFile).map(fileOf), budget });
  const names = new Set<string>();
  const twice = model.checks.find(({ name }) => names.size === names.add(name).size);
  if (twice) throw new UsageError(`two checks are named "${twice.name}"`);
  return {
    language,
    file,
    model,
    fingerprint: (await xxhash()).h64ToString(file.text),
    options: { formula: unwrapped(formula), ctlFormula: unwrapped(ctlFormula), formulaFile: unwrapped(formulaFile) },
    formulaNames: formulas.map(({ name }) => name),
  };
}

export function checkNamed({ checks }: LanguageModel, name: string): ModelCheck {
  const check = checks.find((check) => check.name === name);
  if (check) return check;
  const choice = checks.length > 0 ? `choose from ${checks.map(({ name }) => name).join(", ")}` : "the model has none";
  throw new UsageError(`there is no check named "${name}"; ${choice}`);
}

/** Every formula is checked, whatever the choice. Naming some formulas of the files picks those. */
export function chosenChecks({ model, formulaNames, options }: Loaded, choice: CheckChoice = []): ModelCheck[] {
  const defaults = model.checks.filter(({ isOptional }) => !isOptional);
  const namesOf = (checks: readonly ModelCheck[]): string[] => checks.map(({ name }) => name);
  const names = typeof choice === "function" ? choice(namesOf(defaults), namesOf(model.checks)) : choice;
  const named = names.map((name) => checkNamed(model, name));
  const picksFromFiles = named.some(({ name, isOptional }) => !isOptional && !formulaNames.includes(name));
  const keepsDefaults = named.length === 0 || (options.formulaFile !== undefined && !picksFromFiles);
  const chosen = new Set([...named, ...defaults.filter(({ name }) => keepsDefaults || formulaNames.includes(name))]);
  return model.checks.filter((check) => chosen.has(check));
}
