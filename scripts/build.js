// Bundles the command line and its pages into dist/, and makes its code cache by running it.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { buildPages } from "./build-pages.js";

const dist = resolve(process.argv[2] ?? "dist");
mkdirSync(dist, { recursive: true });
// V8 only checks a cache against the length of its source.
rmSync(join(dist, "cli.cache"), { force: true });

buildSync({
  entryPoints: {
    cli: "src/cli/main.ts",
    launch: "src/cli/launch.ts",
    worker: "src/node/worker.ts",
    lsp: "src/node/language-server.ts",
    graphviz: "src/node/graphviz.ts",
    "playground-server": "src/node/playground-server.ts",
  },
  outdir: dist,
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20.19",
  alias: Object.fromEntries(["assert", "ohm-js", "picocolors", "string-width"].map((name) => [name, `./scripts/${name}.js`])),
  legalComments: "external",
  minifyWhitespace: true,
  // yargs would open standard output as a stream, for a width that we always give it.
  define: { "import.meta.url": "bundleUrl", "process.stdout.columns": "undefined" },
  banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
});

buildPages(dist);

const model = resolve("scripts/warm-up.pml");
const commands = [
  ["-a", model],
  ["-a", "--json", "--fair", "-DLARGE", model],
  ["-t", model],
  ["-n1", "-u100", "-p", model],
];
const scratch = mkdtempSync(join(tmpdir(), "tspin-build-"));
const warmUp = `require(${JSON.stringify(join(dist, "launch.cjs"))}).makeCache(${JSON.stringify(dist)}, ${JSON.stringify(commands)})`;
execFileSync(process.execPath, ["-e", warmUp], { cwd: scratch, stdio: ["ignore", "ignore", "pipe"] });
rmSync(scratch, { recursive: true });
