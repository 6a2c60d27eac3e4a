// Loads the bundled command line through V8's code cache, which saves parsing and compiling it on every run.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import { EXIT } from "./exit-codes.js";

type Main = (args: readonly string[]) => Promise<number>;

function load(folder: string): { readonly main: Main; readonly cached: boolean; readonly saveCache: () => void } {
  const filename = join(folder, "cli.cjs");
  const cache = join(folder, "cli.cache");
  // V8 rejects a cache from another version of itself, and then compiles as usual.
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(`(function (module, require, __filename) {${readFileSync(filename, "latin1")}\n})`, {
    filename,
    cachedData,
  });
  const module = { exports: {} as { main: Main } };
  script.runInThisContext()(module, createRequire(filename), filename);
  return {
    main: module.exports.main,
    cached: script.cachedDataRejected === false,
    saveCache: () => writeFileSync(cache, script.createCachedData()),
  };
}

export async function launch(folder: string, args: readonly string[]): Promise<void> {
  try {
    process.exitCode = await load(folder).main(args);
  } catch (error) {
    // As in a folder that has been removed. Node's own exit code would read as `violated`.
    console.error(`tspin: cannot start: ${error instanceof Error ? error.message : error}`);
    process.exitCode = EXIT.internalError;
  }
}

export function usesCache(folder: string): boolean {
  return load(folder).cached;
}

/** The cache holds the functions that these command lines used. */
export async function makeCache(folder: string, commands: readonly (readonly string[])[]): Promise<void> {
  const { default: v8 } = await import("node:v8");
  const { setFlagsFromString } = v8;
  // The commands must not change V8's flags, or every later start would reject the cache.
  v8.setFlagsFromString = () => {};
  // V8 would drop the code of functions that have not run lately, and start-up consists of those.
  setFlagsFromString("--no-flush-bytecode");
  const { main, saveCache } = load(folder);
  for (const args of commands) await main(args);
  // A cache only fits the flags that it was saved with.
  setFlagsFromString("--flush-bytecode");
  saveCache();
}
