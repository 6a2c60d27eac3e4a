// Starts the bundled command line.
import { createRequire } from "node:module";
import { join } from "node:path";
import { compileCached } from "./code-cache.js";
import { EXIT } from "./exit-codes.js";
import { NODE_RANGE } from "./version.js";

export async function launch(folder: string, args: readonly string[]): Promise<void> {
  try {
    // npm only warns of `engines`. This is the newest of Node's functions that tspin calls.
    if (!process.getBuiltinModule) throw new Error(`it needs Node ${NODE_RANGE}, and this is ${process.versions.node}`);
    const filename = join(folder, "cli.cjs");
    const module = { exports: {} as typeof import("./main.js") };
    compileCached(filename).runInThisContext()(module, createRequire(filename), filename);
    process.exitCode = await module.exports.main(args);
  } catch (error) {
    // Node's own exit code, 1, would read as `violated`.
    console.error(`tspin: cannot start: ${error instanceof Error ? error.message : error}`);
    process.exitCode = EXIT.internalError;
  }
}
