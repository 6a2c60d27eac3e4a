// Reads a model and all that it may include, for the playground.
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, normalize, relative, resolve } from "pathe";
import { withIncludes } from "../playground/includes.js";
import type { Sources } from "../playground/project.js";
import { fileOf, type ProjectFile, textOf } from "../playground/project-file.js";
import { lex, spell } from "../promela/syntax/preprocessor/lexer.js";
import { Preprocessor } from "../promela/syntax/preprocessor/preprocessor.js";
import { attempt, ModelError } from "../text/diagnostic.js";
import { MOST_SOURCE_BYTES, type SourceFile, sourceFile } from "../text/source.js";
import { realPathOnDisk } from "./real-path.js";

const ABSENT = ["ENOENT", "ENOTDIR", "ENAMETOOLONG"];

export interface DiskOptions {
  readonly defines: readonly string[];
  readonly includePaths: readonly string[];
  /** Whether to take a file whose `#include` is in a comment. */
  readonly searchComments: boolean;
}

function sourceOf(file: ProjectFile): SourceFile {
  return sourceFile(file.path, textOf(file));
}

function withoutComments(file: ProjectFile): string {
  const lexemes = attempt(() => lex(sourceOf(file)));
  return lexemes instanceof ModelError ? "" : spell(lexemes);
}

/** Nothing if there is no plain file. One that cannot be read must not give way to another of its name, so that throws. */
function readBytes(path: string): Buffer | undefined {
  try {
    const status = statSync(path);
    if (!status.isFile()) return undefined;
    if (status.size > MOST_SOURCE_BYTES) throw Object.assign(new Error("it is too large for the playground"), { path });
    return readFileSync(path);
  } catch (error) {
    if (ABSENT.includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** Paths are relative to the model's folder, so that a link or a site does not tell where that is. Errors have a `path`. */
export function projectOnDisk(path: string, options: DiskOptions): Sources {
  const { defines, searchComments } = options;
  const folder = resolve(realPathOnDisk(dirname(path)));
  const fromFolder = (name: string): string => relative(folder, resolve(realPathOnDisk(name))) || ".";
  const includePaths = options.includePaths.map(fromFolder);
  const links = new Map<string, string>();
  const realPath = (name: string): string => {
    const real = fromFolder(isAbsolute(name) ? name : `${folder}/${name}`);
    if (real !== normalize(name)) links.set(name, real);
    return real;
  };
  const files = new Map<string, ProjectFile>();
  const read = (name: string): ProjectFile | undefined => {
    const bytes = files.has(name) ? undefined : readBytes(resolve(folder, name));
    if (bytes) files.set(name, fileOf(name, bytes));
    return files.get(name);
  };
  const model = read(basename(path));
  if (!model) throw Object.assign(new Error("there is no such plain file"), { path });

  // Only the preprocessor finds a name that macros compute. The editor will show any mistake.
  const readFile = (name: string): string | undefined => {
    const file = read(name);
    return file && textOf(file);
  };
  attempt(() => new Preprocessor({ defines, includePaths, readFile, realPath }).read(sourceOf(model)));

  const find = (paths: readonly string[]): ProjectFile | undefined => {
    try {
      return files.get(paths.find(read) ?? "");
    } catch {
      // The model does not need that file yet.
      return undefined;
    }
  };
  const searchedText = searchComments ? textOf : withoutComments;
  const all = withIncludes([...files.values()], { includePaths, realPath, find, searchedText });
  // `#pragma once` asks for these.
  for (const file of all) realPath(file.path);
  return { files: all, defines, includePaths, realPaths: [...links] };
}
