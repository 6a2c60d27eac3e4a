// Reading models, and writing trails and other output.
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { readAtMost } from "../node/read-file.js";
import { formatTrail, parseTrail, type Trail } from "../promela/interpreter/trail.js";
import { plainLine } from "../report/escape.js";
import { MOST_SOURCE_BYTES } from "../text/source.js";
import { UsageError } from "../text/usage-error.js";
import { writeError } from "./terminal.js";

const MOST_RESULT_BYTES = 2 ** 27;
const ABSENT = ["ENOENT", "ENOTDIR", "EISDIR"];

/** The cause of a failed system call, in plain words. */
export function causeOf(error: unknown): string {
  const { code, errno = 0, message } = error as NodeJS.ErrnoException;
  return code === "EISDIR" ? "it is a folder" : (getSystemErrorMap().get(errno)?.[1] ?? message);
}

function refuseUnreadable(path: string, error: unknown): never {
  const hint = existsSync(`${path}.pml`) ? `; did you mean ${path}.pml?` : "";
  throw new UsageError(`cannot read ${path}: ${causeOf(error)}${hint}`);
}

/** Of a very long file, only the start. */
export function readIfPresent(path: string): string | undefined {
  try {
    return readAtMost(path, MOST_SOURCE_BYTES);
  } catch {
    return undefined;
  }
}

/** A file that is there but unreadable must not give way to one of the same name in a later folder. */
export function readIncluded(path: string): string | undefined {
  try {
    return readAtMost(path, MOST_SOURCE_BYTES);
  } catch (error) {
    return ABSENT.includes((error as NodeJS.ErrnoException).code ?? "") ? undefined : refuseUnreadable(path, error);
  }
}

/** By default it reads enough for the preprocessor to refuse a model that is too long. */
export function readText(path: string, mostBytes = MOST_SOURCE_BYTES): string {
  try {
    return readAtMost(path, mostBytes);
  } catch (error) {
    refuseUnreadable(path, error);
  }
}

/** A trail or a report. */
export function readResult(path: string): string {
  const text = readText(path, MOST_RESULT_BYTES + 1);
  if (Buffer.byteLength(text) <= MOST_RESULT_BYTES) return text;
  throw new UsageError(`${path} goes past the limit of ${MOST_RESULT_BYTES / 2 ** 20} MiB for a trail or a report`);
}

/** Trails go to the current folder: `m.pml.trail`, then `m.pml.2.trail` and so on. */
export function trailName(modelPath: string, tag: number | "kept" | "branch" = 1): string {
  return `${basename(modelPath)}${tag === 1 ? "" : `.${tag}`}.trail`;
}

export function readTrailFile(name: string): Trail {
  const text = readResult(name);
  try {
    return parseTrail(text);
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${name}: ${error.message}`) : error;
  }
}

/** Whether the file is gone. */
export function removeFile(name: string): boolean {
  try {
    rmSync(name, { force: true });
    return true;
  } catch {
    return false;
  }
}

/** Writes all of it or nothing. A failure must not cost the verdict, so it is told on standard error and gives false. */
export function writeWhole(name: string, text: string, label: "warning" | "error" = "warning"): boolean {
  // The name may be as long as a name can be, and containers that share a folder may also share a pid.
  const temporary = join(dirname(name), `tspin-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeFileSync(temporary, text, { flag: "wx" });
    renameSync(temporary, name);
    return true;
  } catch (error) {
    removeFile(temporary);
    writeError(`tspin: ${label}: cannot write ${plainLine(name)}: ${causeOf(error)}\n`);
    return false;
  }
}

export function writeTrailFile(name: string, trail: Trail): boolean {
  return writeWhole(name, formatTrail(trail));
}

/** A forgotten name must not make the model the output. */
export function refuseOutputName(flag: string, name: string | undefined, endings: readonly string[]): void {
  if (name !== undefined && !endings.includes(extname(name).toLowerCase()))
    throw new UsageError(`${flag} needs a file name that ends in ${endings.join(" or ")}, not "${name}"`);
}
