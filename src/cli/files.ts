// Reading models, and writing trails and other output.
import { closeSync, existsSync, fstatSync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { readAtMost } from "../node/read-file.js";
import { realPathOnDisk } from "../node/real-path.js";
import { parseTrail, type Trail } from "../promela/interpreter/trail.js";
import { plainLine } from "../report/escape.js";
import { MOST_SOURCE_BYTES } from "../text/source.js";
import { UsageError } from "../text/usage-error.js";
import { writeError } from "./terminal.js";

/** For a trail or a report. It is read as one string, and V8's longest has just under 512 MiB. */
export const MAX_RESULT_BYTES = 500 * 2 ** 20;
export const RESULT_LIMIT = `the limit of ${MAX_RESULT_BYTES / 2 ** 20} MiB for a trail or a report`;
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

/** Gives `undefined` if the call fails, as it does for a file that is absent or out of reach. */
export function ifAccessible<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

/** Equal for all the names, links and descriptors of one file or folder. */
export function identityOf(file: string | number): string | undefined {
  const status = ifAccessible(() =>
    typeof file === "string" ? statSync(file, { bigint: true }) : fstatSync(file, { bigint: true }),
  );
  // Some network drives give every file the number 0.
  if (status?.ino === 0n) return typeof file === "string" ? realPathOnDisk(file) : undefined;
  return status && `${status.dev}:${status.ino}`;
}

export function isSameFile(first: string, second: string | number): boolean {
  const identity = identityOf(first);
  return identity !== undefined && identity === identityOf(second);
}

/** Unlike `path.join` it keeps a `..`, whose meaning depends on links. */
export function inFolder(folder: string, name: string): string {
  if (folder === ".") return name;
  return folder.endsWith("/") || folder.endsWith(sep) ? folder + name : folder + sep + name;
}

/** The start of a regular file, or nothing. A pipe would block. */
export function readStart(path: string, bytes: number): string {
  return ifAccessible(() => (statSync(path).isFile() ? readAtMost(path, bytes) : "")) ?? "";
}

/** Gives `undefined` if the file is absent. An unreadable one is an error, or `#include` would pick another from a later folder. */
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

/** Reads a trail or a report, and refuses one that is past the limit. */
export function readResult(path: string): string {
  const size = ifAccessible(() => statSync(path).size) ?? 0;
  // A pipe has no size, so the text is measured too.
  const text = size <= MAX_RESULT_BYTES ? readText(path, MAX_RESULT_BYTES + 1) : undefined;
  if (text !== undefined && Buffer.byteLength(text) <= MAX_RESULT_BYTES) return text;
  throw new UsageError(`${path} goes past ${RESULT_LIMIT}`);
}

export function readTrailFile(name: string): Trail {
  const text = readResult(name);
  try {
    return parseTrail(text);
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${name}: ${error.message}`) : error;
  }
}

/** Gives whether the file is now absent. */
export function removeFile(name: string): boolean {
  try {
    rmSync(name, { force: true });
    return true;
  } catch {
    return false;
  }
}

export interface WriteOptions {
  readonly label?: "warning" | "error";
  /** Gives the finished temporary file its name. By default that replaces any file which has the name. */
  readonly install?: (temporary: string, name: string) => void;
}

/** Writes all of it or nothing. A failure must not hide the verdict, so it is reported on standard error and gives false. */
export function writeWhole(
  name: string,
  chunks: Iterable<string>,
  { label = "warning", install = renameSync }: WriteOptions = {},
): boolean {
  // It is not derived from `name`, which may have the greatest length allowed, or from the pid, which containers may share.
  const temporary = inFolder(dirname(name), `tspin-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    const descriptor = openSync(temporary, "wx");
    try {
      for (const chunk of chunks) writeFileSync(descriptor, chunk);
    } finally {
      closeSync(descriptor);
    }
    install(temporary, name);
    return true;
  } catch (error) {
    writeError(`tspin: ${label}: cannot write ${plainLine(name)}: ${plainLine(causeOf(error))}\n`);
    return false;
  } finally {
    removeFile(temporary);
  }
}
