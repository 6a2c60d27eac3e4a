import { normalize } from "pathe";
import type { ReadOptions } from "../promela/syntax/parse.js";
import type { SourceFile } from "../text/source.js";

/** What the page opens with. */
export const PROJECT_FILE = "project.json";
/** A `SourceFile` for each. */
export const EXAMPLES_FILE = "examples.json";

export interface Project {
  /** The model, then what it includes. */
  readonly files: readonly SourceFile[];
  readonly defines: readonly string[];
  readonly includePaths: readonly string[];
  /** Where paths lead on the server's disk, since a browser cannot follow its symbolic links. */
  readonly realPaths?: readonly (readonly [path: string, real: string])[];
}

export function sourceIn({ files, defines, includePaths, realPaths }: Project): ReadOptions {
  const links = new Map(realPaths);
  const readFile = (wanted: string): string | undefined => files.find(({ path }) => path === wanted)?.text;
  return { ...files[0], defines, includePaths, readFile, realPath: (path) => links.get(path) ?? normalize(path) };
}
