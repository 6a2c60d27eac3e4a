// `--properties FILE`: properties that the model under test cannot rewrite or void.

import type { Tick } from "../../text/checkpoint.js";
import { type Diagnostic, refuse } from "../../text/diagnostic.js";
import { type SourceFile, sourceFile } from "../../text/source.js";
import { Preprocessor, type PreprocessorOptions } from "./preprocessor/preprocessor.js";
import { type Token, toTokens } from "./tokens.js";
import type { Unit } from "./tree.js";

const PROPERTIES: readonly Unit["kind"][] = ["ltl", "ctl", "never"];

/** The file sees the macros of the command line, and none of the model's. `model` has read the model. */
export function readPropertiesFile(
  { path, text }: SourceFile,
  options: PreprocessorOptions,
  model: Preprocessor,
  tick: Tick,
): { tokens: Token[]; reader: Preprocessor } {
  const reader = new Preprocessor(options);
  const tokens = toTokens(reader.read(sourceFile(path, text)), tick);
  // With `#define inside other`, the model would never touch the variable that the properties watch.
  for (const word of new Set(tokens.map(({ text }) => text))) {
    const definition = model.definedInText.get(word);
    if (definition)
      refuse("macro-hides-name", definition, `\`${word}\` cannot be a macro, since ${path} uses that word`, "rename the macro");
  }
  return { tokens, reader };
}

/** A process of lower priority moves only while the others are blocked, so a model could keep a monitor from ever running. */
export function starvationWarnings(own: readonly Token[], added: readonly Token[], { path }: SourceFile): Diagnostic[] {
  const priority = own.find(({ kind }) => kind === "priority" || kind === "set_priority");
  if (!priority || !added.some(({ kind }) => kind === "proctype" || kind === "D_proctype" || kind === "init")) return [];
  return [{ code: "starved-monitor", span: priority.span, message: `a priority can keep the processes of ${path} from moving` }];
}

/** Leaves out the properties and fairness constraints of the model, whose units are the first `ownCount`. */
export function withoutOwnProperties(
  units: readonly Unit[],
  ownCount: number,
  file: SourceFile,
): { units: Unit[]; warnings: Diagnostic[] } {
  const [own, added] = [units.slice(0, ownCount), units.slice(ownCount)];
  if (!added.some(({ kind }) => [...PROPERTIES, "proctype", "trace", "notrace"].includes(kind)))
    refuse("no-property", { file: sourceFile(file.path, file.text), start: 0, end: 0 }, "this file holds no property");
  const message = `this constraint is ignored, since only those in ${file.path} apply`;
  return {
    units: [...own.filter(({ kind }) => kind !== "fairness" && !PROPERTIES.includes(kind)), ...added],
    warnings: own.flatMap((unit) => (unit.kind === "fairness" ? [{ code: "ignored-fairness", span: unit.span, message }] : [])),
  };
}
