// The language server on standard input and output, with Node's files.
import { readdirSync, statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isAbsolute, normalize } from "pathe";
import { createConnection } from "vscode-languageserver/node";
import type { Settings } from "../lsp/analysis.js";
import type { Disk } from "../lsp/files.js";
import { listen } from "../lsp/server.js";
import { MOST_SOURCE_BYTES } from "../text/source.js";
import { readAtMost } from "./read-file.js";
import { realPathSoFar } from "./real-path.js";

function unlessFailing<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const DISK: Disk = {
  read: (path) =>
    unlessFailing(() => {
      // Reading a pipe or a device might never end.
      return statSync(path).isFile() ? readAtMost(path, MOST_SOURCE_BYTES) : undefined;
    }),
  list: (folder) =>
    (unlessFailing(() => readdirSync(folder, { withFileTypes: true })) ?? []).map((entry) => ({
      name: entry.name,
      isFolder: entry.isDirectory(),
    })),
  identify: (path) => (isAbsolute(path) ? realPathSoFar(path) : path),
  pathOf: (uri) => unlessFailing(() => normalize(fileURLToPath(uri))),
  uriOf: (path) => pathToFileURL(path).href,
};

/** Never settles: the protocol's library ends the process, with the exit code that the protocol prescribes. */
export function serve({ defines, includePaths = [] }: Settings): Promise<number> {
  const settings = { defines, includePaths: includePaths.map(realPathSoFar) };
  listen(createConnection(process.stdin, process.stdout), DISK, settings);
  return new Promise(() => {});
}
