// Parses a command line into a request, and reads the model and claim files that it names.

import { existsSync, statSync } from "node:fs";
import { dirname, sep } from "node:path";
import { languageOf, MOST_FILE_BYTES } from "../language/languages.js";
import { realPathOnDisk } from "../node/real-path.js";
import type { CheckOptions } from "../promela/checks.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import type { SourceFile } from "../text/source.js";
import { UsageError } from "../text/usage-error.js";
import { normaliseArguments } from "./arguments.js";
import type { Request } from "./command-line.js";
import { macroRulesOf } from "./defines.js";
import type { DisplayOptions } from "./display.js";
import { isSameFile, readIncluded, readText } from "./files.js";
import { refuseOptionsOfOtherLanguages } from "./language-options.js";
import { type Command, type Given, parseOptions } from "./options.js";
import { refuseOverwriting, refuseTrailName } from "./outputs.js";

function commandOf(given: Given): Command {
  if (given.merge) return "merge";
  if (given["install-spin"] !== undefined) return "install";
  if (given.lsp) return "lsp";
  if (given.playground) return "playground";
  if (given.site !== undefined) return "site";
  if (given.graph) return "graph";
  if (given.verify || given.run || given.parse || given.count || (given.values ?? given.where ?? given.runs) !== undefined)
    return "verify";
  if (given.replay || given.trail !== undefined) return "replay";
  return given.translate === undefined ? "simulate" : "translate";
}

export function readRequest(args: readonly string[]): Request {
  const { options, files, pan, trailNumber } = normaliseArguments(args);
  const given = parseOptions(options);
  return { given, command: commandOf(given), files, pan, trailNumber };
}

/** Gives the path of a model, an included file or a claim file, or throws if an output would take its place. */
function safeInput(request: Request, path: string): string {
  refuseOverwriting(request, path);
  refuseTrailName(request, request.files[0] ?? "", path);
  return path;
}

function readInput(request: Request, path: string, mostBytes?: number): string {
  return request.handover?.texts.get(path) ?? readText(safeInput(request, path), mostBytes);
}

/** The properties that the command line asks for: formulas, claim files, and the names given with `-N` or pan's `-ltl`. */
export interface Properties {
  readonly formula: readonly string[];
  readonly ctlFormula: readonly string[];
  readonly claimFile: readonly SourceFile[];
  readonly propertiesFile?: SourceFile;
  readonly formulaFile: readonly SourceFile[];
  readonly names: readonly string[];
}

export function propertiesOf(request: Request): Properties {
  const { given, pan } = request;
  const { ltl = [], ctl = [], claim = [] } = given;
  const paths = claim.filter((name) => existsSync(name) && !statSync(name).isDirectory());
  const distinct = paths.filter((path, index) => !paths.slice(0, index).some((earlier) => isSameFile(earlier, path)));
  const read = (path: string): SourceFile => ({ path, text: readInput(request, path) });
  return {
    formula: ltl,
    ctlFormula: ctl,
    claimFile: distinct.map(read),
    propertiesFile: given.properties === undefined ? undefined : read(given.properties),
    formulaFile: [...new Set(given.formulas)].map((path) => ({ path, text: readInput(request, path, MOST_FILE_BYTES) })),
    names: [...claim.filter((name) => !paths.includes(name)), ...(pan.claims ?? [])],
  };
}

export function sourceOf(request: Request): ReadOptions {
  const { files, given } = request;
  const [path] = files;
  if (path === undefined && given.include)
    throw new UsageError(
      `no model is named, since -I takes ${given.include.at(-1)} as a folder; SPIN's -I is in the stand-in (--install-spin)`,
    );
  if (path === undefined) throw new UsageError("no model is named; try tspin -a model.pml, or tspin --help");
  if (files.length > 1)
    throw new UsageError(`this command takes one model, not ${files.map((file) => `"${file}"`).join(" and ")}`);
  refuseOptionsOfOtherLanguages(request, path);
  if (languageOf(path)) return { path, text: readInput(request, path, MOST_FILE_BYTES) };
  // A trail records each folder as given and as an absolute path, so it replays from another folder and also after the whole project has moved.
  const { include = [] } = given;
  const includePaths = [...new Set([...include, ...include.map(realPathOnDisk)])];
  // The preprocessor takes a backslash for Windows's separator, and would read another folder's files.
  const misread = sep === "/" ? [dirname(path), ...include].find((folder) => folder.includes("\\")) : undefined;
  const readFile = (name: string): string | undefined => {
    if (misread) throw new UsageError(`cannot include files from ${misread}, since it has a backslash in its name`);
    const text = request.handover?.texts.get(name) ?? readIncluded(name);
    if (text !== undefined) safeInput(request, name);
    return text;
  };
  return {
    path,
    text: readInput(request, path),
    readFile,
    realPath: realPathOnDisk,
    defines: given.define,
    ...macroRulesOf(request),
    includePaths,
  };
}

export const CHECK_FLAGS = {
  fair: "fair",
  strongFair: "strong-fair",
  ignoreAssertions: "ignore-assertions",
  ignoreEndStates: "ignore-end-states",
  emptyChannels: "empty-channels",
  loseMessages: "lose-messages",
  noStutter: "no-stutter",
  ignoreFairness: "ignore-fairness",
} as const satisfies Record<keyof CheckOptions, keyof Given>;

export function checkOptionsOf(given: Given): CheckOptions {
  return Object.fromEntries(Object.entries(CHECK_FLAGS).map(([option, flag]) => [option, given[flag]]));
}

export function displayOf(given: Given): DisplayOptions {
  const { steps, globals, locals, sends, receives, columns, skip } = given;
  const renamed = { noIndent: given["no-indent"], noPrint: given["no-print"], maxSteps: given["max-steps"] };
  return { steps, globals, locals, sends, receives, columns, skip, ...renamed };
}
