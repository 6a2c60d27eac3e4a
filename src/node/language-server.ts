// The language server on standard input and output, with Node's files.
import { createConnection } from "vscode-languageserver/node";
import type { Settings } from "../lsp/analysis.js";
import { listen } from "../lsp/server.js";
import { DISK } from "./disk.js";
import { realPathSoFar } from "./real-path.js";

/** Never settles: the protocol's library ends the process, with the exit code that the protocol prescribes. */
export function serve({ defines, includePaths = [] }: Settings): Promise<number> {
  const settings = { defines, includePaths: includePaths.map(realPathSoFar) };
  listen(createConnection(process.stdin, process.stdout), DISK, settings);
  return new Promise(() => {});
}
