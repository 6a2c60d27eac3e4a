// Reading models, and writing trails and other output.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { getSystemErrorMap } from "node:util";
import { plainLine } from "../report/escape.js";
import { UsageError } from "../run/load.js";
import { formatTrail, parseTrail, type Trail } from "../run/trail.js";
import { writeError } from "./terminal.js";

/** The cause of a failed system call, in plain words. */
export function causeOf(error: unknown): string {
  const { code, errno = 0, message } = error as NodeJS.ErrnoException;
  return code === "EISDIR" ? "it is a folder" : (getSystemErrorMap().get(errno)?.[1] ?? message);
}

export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

export function readText(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    const hint = existsSync(`${path}.pml`) ? `; did you mean ${path}.pml?` : "";
    throw new UsageError(`cannot read ${path}: ${causeOf(error)}${hint}`);
  }
}

/** Trails go to the current folder: `m.pml.trail`, then `m.pml.2.trail` and so on. */
export function trailName(modelPath: string, tag: number | "kept" | "branch" = 1): string {
  return `${basename(modelPath)}${tag === 1 ? "" : `.${tag}`}.trail`;
}

export function readTrailFile(name: string): Trail {
  const text = readText(name);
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
  const temporary = `${name}.${process.pid}.tmp`;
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
