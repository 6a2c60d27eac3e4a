import xxhash from "xxhash-wasm";
import { buildModel } from "../model/build.js";
import type { Model } from "../model/model.js";
import { parseProgram, type ReadOptions } from "../syntax/parse.js";

/** A request that cannot be met, such as an unknown check or a trail of another model. */
export class UsageError extends Error {}

export interface LoadedModel {
  readonly model: Model;
  /** Of the tokens after preprocessing, so comments and layout do not change it. */
  fingerprint(): Promise<string>;
}

/** Throws a `ModelError` at the first mistake. */
export function loadModel(source: ReadOptions): LoadedModel {
  const program = parseProgram(source);
  return { model: buildModel(program), fingerprint: async () => (await xxhash()).h64ToString(program.canonicalText) };
}
