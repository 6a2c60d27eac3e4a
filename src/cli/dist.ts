// The other files of dist/. Each is read only when a command needs it, to keep start-up fast.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

export function inDist(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

/** Loads one of Node's modules, or another bundle in dist/, on first use. */
export function loadLate<Module>(name: string): Module {
  return createRequire(import.meta.url)(name.startsWith("node:") ? name : inDist(`${name}.cjs`));
}
