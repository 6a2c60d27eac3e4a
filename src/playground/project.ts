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
}

export function sourceIn({ files, defines, includePaths }: Project): ReadOptions {
  return { ...files[0], defines, includePaths, readFile: (wanted) => files.find(({ path }) => path === wanted)?.text };
}
