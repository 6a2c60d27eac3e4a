// Finds the files that a model may include. An edit or a macro can make any `#include` active, so conditions are ignored.
import { dirname, isAbsolute, normalize } from "pathe";
import { pathIn } from "../promela/syntax/preprocessor/include-path.js";
import { type ProjectFile, textOf } from "./project-file.js";

const INCLUDE = /#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>|(\w+))/g;
const NAMED_FILE = /#[ \t]*define[ \t]+(\w+)[ \t]+"([^"\n]+)"/g;

export interface IncludeSearch {
  readonly includePaths: readonly string[];
  readonly realPath?: (path: string) => string;
  /** Gives the file for one `#include`. The paths are those that the preprocessor would try, in its order. */
  readonly find: (paths: readonly string[]) => ProjectFile | undefined;
  /** The text to search. By default all of it, with the comments. */
  readonly searchedText?: (file: ProjectFile) => string;
}

function pathsToTry(text: string, beside: string, { includePaths, realPath = normalize }: IncludeSearch): string[][] {
  const within = (folders: readonly string[], name: string): string[] =>
    isAbsolute(name) ? [name] : folders.map((folder) => pathIn(folder, name, realPath));
  const macros = [...text.matchAll(NAMED_FILE)];
  return [...text.matchAll(INCLUDE)].flatMap(([, quoted, bracketed, macro]) => {
    if (bracketed) return [within([...includePaths, beside], bracketed)];
    const names = quoted ? [quoted] : macros.filter(([, name]) => name === macro).map(([, , value]) => value);
    return names.map((name) => within([beside, ...includePaths], name));
  });
}

/** These files, and then all that they may include. */
export function withIncludes(files: readonly ProjectFile[], search: IncludeSearch): ProjectFile[] {
  const { find, searchedText = textOf } = search;
  const all = new Map(files.map((file) => [file.path, file]));
  for (const file of all.values()) {
    for (const paths of pathsToTry(searchedText(file), dirname(file.path), search)) {
      const found = find(paths);
      if (found && !all.has(found.path)) all.set(found.path, found);
    }
  }
  return [...all.values()];
}
