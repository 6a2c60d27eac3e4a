// One trail file: whose it is, and writing it without losing the file that has its name.
import { linkSync, lstatSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { realPathOnDisk } from "../node/real-path.js";
import { type Trail, trailChunks } from "../promela/interpreter/trail.js";
import { plainLine } from "../report/escape.js";
import { parseJson } from "../text/json-shape.js";
import { ifAccessible, MAX_RESULT_BYTES, RESULT_LIMIT, readStart, removeFile, writeWhole } from "./files.js";
import { writeError } from "./terminal.js";
import { keptName } from "./trail-names.js";

/** Enough for the longest path. */
const HEADER_BYTES = 2 ** 15;
const HEADER =
  /^\s*\{\s*"format":\s*"tspin trail",\s*"version":\s*\d+,\s*(?:"model":\s*("(?:[^"\\]|\\.)*"),\s*)?"fingerprint":\s*"(\w*)"/;

export type TrailHeader = Pick<Trail, "model" | "fingerprint">;

/** Without reading the steps. Gives `undefined` for a file that is not a trail of tspin's. */
export function readTrailHeader(path: string): TrailHeader | undefined {
  const match = HEADER.exec(readStart(path, HEADER_BYTES));
  return match ? { model: parseJson(match[1] ?? "") as string | undefined, fingerprint: match[2] } : undefined;
}

/** The `model` field of a trail file at `path`. It is relative, so that a project can move. A model from a pipe has none. */
export function modelField(model: string, path: string): string | undefined {
  if (ifAccessible(() => statSync(model).isFile()) === false) return undefined;
  const [from, to] = [dirname(path), model].map(realPathOnDisk);
  return relative(from, to).replaceAll(sep, "/");
}

function* withinLimit(chunks: Iterable<string>): Generator<string> {
  let bytes = 0;
  for (const chunk of chunks) {
    bytes += Buffer.byteLength(chunk);
    if (bytes > MAX_RESULT_BYTES) throw new Error(`it goes past ${RESULT_LIMIT}`);
    yield chunk;
  }
}

const hasCode = (error: unknown, code: string): boolean => (error as NodeJS.ErrnoException).code === code;

/** Creates an empty file under the first free name, so that no other process takes that name. */
function reserveKeptName(path: string): string {
  for (let number = 1; ; number++) {
    try {
      writeFileSync(keptName(path, number), "", { flag: "wx" });
      return keptName(path, number);
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
    }
  }
}

function moveAside(path: string): void {
  const kept = reserveKeptName(path);
  try {
    renameSync(path, kept);
    writeError(`tspin: moved the earlier ${plainLine(path)} to ${plainLine(kept)}\n`);
  } catch (error) {
    removeFile(kept);
    // Another process may have moved it first.
    if (!hasCode(error, "ENOENT")) throw error;
  }
}

/** Unlike a rename, a hard link never replaces a file, even one that another process has only just written. */
function installWithoutLoss(temporary: string, path: string): void {
  for (;;) {
    try {
      linkSync(temporary, path);
      return;
    } catch (error) {
      const obstacle = lstatSync(path, { throwIfNoEntry: false });
      if (obstacle?.isDirectory()) throw new Error("it is a folder");
      if (obstacle) moveAside(path);
      else if (!hasCode(error, "EEXIST")) break;
    }
  }
  // This file system has no hard links.
  renameSync(temporary, path);
}

/** Moves aside any file that has the name. Gives whether the trail was written, and warns if not. */
export function writeTrailFile(path: string, { model: _, fingerprint, ...rest }: Trail, model: string): boolean {
  // `readTrailHeader` relies on this order.
  const trail = { model: modelField(model, path), fingerprint, ...rest };
  return writeWhole(path, withinLimit(trailChunks(trail)), { install: installWithoutLoss });
}
