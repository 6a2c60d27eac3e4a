import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";

/** Like `mkdir -p`. Node's `recursive` option loops for ever where a folder cannot have children, as under /proc. */
export function makeFolder(path: string): void {
  const parent = dirname(path);
  if (parent !== path && !existsSync(parent)) makeFolder(parent);
  try {
    mkdirSync(path);
  } catch (error) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw error;
  }
}
