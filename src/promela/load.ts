import xxhash from "xxhash-wasm";
import { refuse } from "../text/diagnostic.js";
import { unwrapped } from "../text/one-or-many.js";
import { UsageError } from "../text/usage-error.js";
import { heaviestStep } from "./codegen/lower/parts.js";
import { Input, withInput } from "./interpreter/stdin.js";
import type { Trail, TrailOptions } from "./interpreter/trail.js";
import { buildModel } from "./model/build.js";
import type { Model } from "./model/model.js";
import { checkLimit } from "./syntax/limits.js";
import { parseProgram, type ReadOptions } from "./syntax/parse.js";
import type { Program } from "./syntax/tree.js";

export interface LoadedModel {
  readonly model: Model;
  /** For each claim file and formula that was given beside the model, the names of its properties. Never an empty list. */
  readonly requested: readonly (readonly string[])[];
  /** Of the tokens after preprocessing, so comments and layout do not change it. */
  fingerprint(): Promise<string>;
  /** Also of the line breaks, since one can end a statement. */
  strictFingerprint(): Promise<string>;
}

/** A constraint applies to every check, so one in a claim file could void a formula or a claim that was given beside it. */
function refuseSharedFairness({ additions }: Program, { fairness, fairOptions }: Model): void {
  const added = [...fairness, ...fairOptions].find(({ span }) => additions.some(({ files }) => files.has(span.file)));
  if (!added || additions.length < 2) return;
  const message = "this constraint would also apply to the other formulas and claim files of the command";
  refuse("shared-fairness", added.span, message, "check this file by itself, or move the constraint into the model");
}

/** Throws a `ModelError` if the model has errors. */
export function loadModel(source: ReadOptions): LoadedModel {
  const program = parseProgram(source);
  const model = buildModel(program, source.checkpoint);
  const heaviest = heaviestStep(model.proctypes);
  checkLimit("stepWeight", heaviest.weight, heaviest);
  refuseSharedFairness(program, model);
  const requested = program.additions.map(({ path, files }) => {
    const names = model.properties.filter(({ span }) => files.has(span.file)).map(({ name }) => name);
    if (names.length === 0) throw new UsageError(`${path} holds no claim`);
    return names;
  });
  const { canonicalText, lineStarts } = program;
  const hashOf = async (text: string): Promise<string> => (await xxhash()).h64ToString(text);
  return {
    model,
    requested,
    fingerprint: () => hashOf(canonicalText),
    strictFingerprint: () => hashOf(`${canonicalText} ${lineStarts}`),
  };
}

/** What a trail records so that `loadForTrail` can read the model in the same way. */
export function recordedOptions({
  defines,
  includePaths,
  formula,
  ctlFormula,
  claimFile,
  propertiesFile,
}: ReadOptions): TrailOptions {
  return {
    defines,
    includePaths,
    formula: unwrapped(formula),
    ctlFormula: unwrapped(ctlFormula),
    claimFile: unwrapped(claimFile),
    propertiesFile,
  };
}

export const ANOTHER_MODEL = "the model has changed since this trail was made, or it is another model's; verify it again";

/** Reads the model with the options that the trail was made with. */
export function loadAsRecorded(source: ReadOptions, trail: Trail): LoadedModel {
  const { defines = [], includePaths = [], formula, ctlFormula, claimFile, propertiesFile, input } = trail.options;
  const loaded = loadModel({
    ...source,
    defines: [...defines, ...(source.defines ?? [])],
    includePaths: [...includePaths, ...(source.includePaths ?? [])],
    formula,
    ctlFormula,
    claimFile,
    propertiesFile,
    skipsEmbeddedC: trail.options.simulated,
  });
  return input ? { ...loaded, model: withInput(loaded.model, new Input(input)) } : loaded;
}

/** The same, but it throws a `UsageError` if it is not the trail's model. */
export async function loadForTrail(source: ReadOptions, trail: Trail): Promise<LoadedModel> {
  const loaded = loadAsRecorded(source, trail);
  if ((await loaded.fingerprint()) !== trail.fingerprint) throw new UsageError(ANOTHER_MODEL);
  return loaded;
}
