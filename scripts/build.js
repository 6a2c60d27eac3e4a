// Bundles the command line and its pages into dist/.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { buildPages } from "./build-pages.js";
import { buildReaders, lateReaders } from "./late-readers.js";
import { leanOhm, NODE_BUNDLE } from "./node-bundle.js";

const isStale = (grammar) =>
  !existsSync(`${grammar}-bundle.js`) || statSync(`${grammar}-bundle.js`).mtimeMs < statSync(grammar).mtimeMs;
if (["src/promela/syntax/promela.ohm", "src/smv/syntax/smv.ohm"].some(isStale)) execSync("npm run grammar");

const dist = resolve(process.argv[2] ?? "dist");
mkdirSync(dist, { recursive: true });
for (const stale of ["cache", "cli.cache"]) rmSync(join(dist, stale), { recursive: true, force: true });

await buildReaders({ ...NODE_BUNDLE, outdir: dist });
await build({
  ...NODE_BUNDLE,
  plugins: [
    leanOhm,
    lateReaders((name) => `process.getBuiltinModule("node:module").createRequire(import.meta.url)("./${name}.cjs")`),
  ],
  entryPoints: {
    cli: "src/cli/main.ts",
    launch: "src/cli/launch.ts",
    thread: "src/cli/thread-entry.ts",
    worker: "src/node/worker.ts",
    lsp: "src/node/language-server.ts",
    help: "src/node/help.ts",
    graphviz: "src/node/graphviz.ts",
    playground: "src/node/playground.ts",
  },
  outdir: dist,
});

// The launcher reads this bundle as ASCII, and esbuild leaves other characters in regular expressions as they are.
const cli = join(dist, "cli.cjs");
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync(cli, readFileSync(cli, "utf8").replace(/[\u0080-\uffff]/g, escaped));

await buildPages(dist);

// The first start makes the code cache. It is for this Node only, so package.json keeps it out of the tarball.
const start = `require(${JSON.stringify(join(dist, "launch.cjs"))}).launch(${JSON.stringify(dist)}, ["--version"])`;
execFileSync(process.execPath, ["-"], { input: start, stdio: ["pipe", "ignore", "inherit"] });
