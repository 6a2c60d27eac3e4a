// Small files of a work folder, which are whole or absent and carry a checksum. What the disk does wrong becomes a limit.
import { closeSync, fsyncSync, openSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { crc32 } from "node:zlib";
import { LimitReached } from "../../budget/budget.js";
import { WORK_LIMITS } from "../../search/sorted/folder.js";
import { unlessFailing } from "../unless-failing.js";

/** The ending of a file that is being written. */
export const UNFINISHED = ".new";

export function damaged(path: string): LimitReached {
  return new LimitReached(`${WORK_LIMITS.damage} (${basename(path)})`);
}

export const isMissing = (error: unknown): boolean => ["ENOENT", "ESTALE"].includes((error as NodeJS.ErrnoException).code ?? "");

export function onDisk<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const { code, errno } = error as NodeJS.ErrnoException;
    if (errno === undefined) throw error;
    const isFull = code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG" || errno === -122;
    throw new LimitReached(isFull ? WORK_LIMITS.space : `${WORK_LIMITS.access}: ${getSystemErrorMap().get(errno)?.[1] ?? code}`, {
      cause: error,
    });
  }
}

/** Waits until a file or a folder's list would outlast a reboot. */
export function sync(path: string, flags = "r+"): void {
  const file = openSync(path, flags);
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

const checksumLine = (bytes: Uint8Array): string => `${crc32(bytes).toString(16).padStart(8, "0")}\n`;

export function writeWhole(path: string, bytes: Uint8Array, isDurable = false): void {
  onDisk(() => {
    writeFileSync(path + UNFINISHED, Buffer.concat([Buffer.from(checksumLine(bytes)), bytes]));
    if (isDurable) sync(path + UNFINISHED);
    renameSync(path + UNFINISHED, path);
    // Windows cannot open a folder.
    if (isDurable && process.platform !== "win32") sync(dirname(path), "r");
  });
}

/** Gives nothing if there is no such file. */
export function readWhole(path: string): Buffer | undefined {
  const contents = onDisk(() => {
    try {
      return readFileSync(path);
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw error;
    }
  });
  const bytes = contents?.subarray(contents.indexOf("\n") + 1);
  if (bytes && contents?.toString("latin1", 0, contents.length - bytes.length) !== checksumLine(bytes)) throw damaged(path);
  return bytes;
}

/** It is empty if the folder cannot be read. */
export function namesIn(folder: string): string[] {
  return unlessFailing(() => readdirSync(folder)) ?? [];
}

/** A file that cannot be removed only wastes room. */
export function removeAll(folder: string, isUnwanted: (name: string) => boolean): void {
  for (const name of namesIn(folder).filter(isUnwanted)) unlessFailing(() => rmSync(join(folder, name)));
}
