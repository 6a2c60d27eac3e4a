// Node's files, for an editor.
import { readdirSync, statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isAbsolute, normalize } from "pathe";
import type { Disk } from "../lsp/files.js";
import { MOST_SOURCE_BYTES } from "../text/source.js";
import { readAtMost } from "./read-file.js";
import { realPathSoFar } from "./real-path.js";
import { unlessFailing } from "./unless-failing.js";

export const DISK: Disk = {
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
