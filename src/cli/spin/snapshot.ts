// A model with all that its preprocessing read, so that a `pan` checks it as it was when it was generated.
import { type LoadedModel, loadModel } from "../../promela/load.js";
import type { ReadOptions } from "../../promela/syntax/parse.js";
import { isObject, parseJson } from "../../text/json-shape.js";
import { UsageError } from "../../text/usage-error.js";

const SNAPSHOT_VERSION = 1;

export interface Snapshot extends Omit<ReadOptions, "readFile" | "realPath"> {
  readonly version: number;
  /** The text of each included file, by its path. */
  readonly included: readonly (readonly [string, string])[];
  readonly realPaths: readonly (readonly [string, string])[];
  /** SPIN's `-m` */
  readonly loseMessages?: boolean;
}

function recording(answer: ((path: string) => string | undefined) | undefined, answers: Map<string, string>) {
  return (path: string): string | undefined => {
    const found = answer?.(path);
    if (found !== undefined) answers.set(path, found);
    return found;
  };
}

/** Throws a `ModelError` if the model has errors. */
export function takeSnapshot(source: ReadOptions, loseMessages?: boolean): { snapshot: Snapshot; loaded: LoadedModel } {
  const [included, realPaths] = [new Map<string, string>(), new Map<string, string>()];
  const { readFile, realPath, ...rest } = source;
  const resolve = recording(realPath, realPaths);
  const loaded = loadModel({ ...rest, readFile: recording(readFile, included), realPath: (path) => resolve(path) ?? path });
  return {
    snapshot: { version: SNAPSHOT_VERSION, ...rest, included: [...included], realPaths: [...realPaths], loseMessages },
    loaded,
  };
}

export function parseSnapshot(text: string): Snapshot {
  const snapshot = parseJson(text);
  if (isObject(snapshot) && snapshot.version === SNAPSHOT_VERSION) return snapshot as unknown as Snapshot;
  throw new UsageError("this pan is damaged, or is from another version of tspin; run `spin -a` again");
}

export function sourceIn({ included, realPaths, ...rest }: Snapshot): ReadOptions {
  const [texts, resolved] = [new Map(included), new Map(realPaths)];
  const files = { readFile: (name: string) => texts.get(name), realPath: (name: string) => resolved.get(name) ?? name };
  return { ...rest, ...files };
}
