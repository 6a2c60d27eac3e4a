// The other files of dist/. They are only read when a command needs them, so that they cost the rest no time.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

export function inDist(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

/** One of Node's modules, or a bundle of ours. */
export function loadLate<Module>(name: string): Module {
  return createRequire(import.meta.url)(name.startsWith("node:") ? name : inDist(`${name}.cjs`));
}
