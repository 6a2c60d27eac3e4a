// Follows symbolic links as the operating system does. Node's other `realpathSync` first removes `..` from the text.
import { realpathSync } from "node:fs";
import { basename, dirname, join, normalize } from "pathe";

function existingPath(path: string): string | undefined {
  try {
    return normalize(realpathSync.native(path));
  } catch {
    return undefined;
  }
}

/** A path that leads nowhere stays as it is. */
export function realPathOnDisk(path: string): string {
  return existingPath(path) ?? path;
}

/** For files that may exist only in memory: follows links as far as the path exists. */
export function realPathSoFar(path: string): string {
  const folder = dirname(path);
  return existingPath(path) ?? (folder === path ? path : join(realPathSoFar(folder), basename(path)));
}
