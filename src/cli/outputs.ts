// Refuses a command whose outputs would replace its inputs or each other, before it searches or writes.

import { readlinkSync } from "node:fs";
import { dirname, extname, isAbsolute, resolve } from "node:path";
import { UsageError } from "../text/usage-error.js";
import type { Request } from "./command-line.js";
import { ifAccessible, inFolder, isSameFile } from "./files.js";
import { STDOUT } from "./terminal.js";
import { isTrailFileOf } from "./trail-names.js";

const EXTENSIONS = { html: [".html", ".htm"], output: [".svg", ".dot", ".gv"], junit: [".xml"] };
/** As in Linux. */
const MAX_LINKS = 40;

/** An output has the place of an input. */
export class OverwriteError extends UsageError {}

function namedOutputs({ given }: Request): { readonly option: keyof typeof EXTENSIONS; readonly path: string }[] {
  return (["html", "output", "junit"] as const).flatMap((option) =>
    given[option] === undefined ? [] : [{ option, path: given[option] }],
  );
}

/** The path, and each that its symbolic links lead to. The last need not exist. */
function linkChain(path: string): string[] {
  const chain = [path];
  for (const link of chain) {
    const target = chain.length <= MAX_LINKS ? ifAccessible(() => readlinkSync(link)) : undefined;
    if (target !== undefined) chain.push(isAbsolute(target) ? target : inFolder(dirname(link), target));
  }
  return chain;
}

/** Throws if the command may write or move a trail of `model` at `path`. */
export function refuseTrailName({ given, command }: Request, model: string, path: string): void {
  if (!(["verify", "simulate", "merge"].includes(command) || given.interactive)) return;
  const taken = linkChain(path).find((name) => isTrailFileOf(model, given["trail-folder"] ?? ".", name));
  if (taken === undefined) return;
  const subject = taken === path ? path : `${path} leads to ${taken}, which`;
  throw new UsageError(`${subject} has the name of a trail of ${model}; rename it, or give another --trail-folder`);
}

/** Call it for every file that the command reads. */
export function refuseOverwriting(request: Request, input: string): void {
  for (const { option, path } of namedOutputs(request)) {
    if (isSameFile(path, input)) throw new OverwriteError(`--${option} ${path} would overwrite the input ${input}`);
  }
}

export function refuseBadOutputs(request: Request): void {
  const { given, files } = request;
  for (const { option, path } of namedOutputs(request)) {
    // If the name is forgotten, the next word is often a model.
    if (!EXTENSIONS[option].includes(extname(path).toLowerCase()))
      throw new UsageError(`--${option} needs a file name that ends in ${EXTENSIONS[option].join(" or ")}, not "${path}"`);
    if (isSameFile(path, STDOUT)) throw new UsageError(`--${option} ${path} would overwrite standard output`);
    if (resolve(path) === resolve(given["trail-folder"] ?? "."))
      throw new UsageError(`--${option} and --trail-folder both name ${path}`);
    for (const file of files) refuseTrailName(request, file, path);
  }
}
