// Bundles what runs in a browser: page.html, which `--html` fills in, and the folder of the playground.
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, buildSync } from "esbuild";
import { buildReaders, lateReaders } from "./late-readers.js";

const BROWSER = { bundle: true, minify: true, format: "iife", target: "es2023", legalComments: "eof" };
const FIRST_EXAMPLE = "hippies.pml";

function bundled(entry) {
  return buildSync({ ...BROWSER, entryPoints: [entry], write: false }).outputFiles[0].text;
}

export function buildReport(dist) {
  const script = bundled("src/viewer/main.tsx");
  const page = readFileSync("src/viewer/page.html", "utf8")
    .replace("SCRIPT_HASH", `sha256-${createHash("sha256").update(script).digest("base64")}`)
    .replace("<!-- STYLE -->", () => `<style>${bundled("src/viewer/viewer.css")}</style>`)
    .replace("<!-- SCRIPT -->", () => `<script>${script}</script>`);
  writeFileSync(join(dist, "page.html"), page);
}

async function buildPlayground(folder) {
  rmSync(folder, { recursive: true, force: true });
  const entryPoints = ["main.tsx", "service-worker.ts", "playground.css"].map((name) => `src/playground/${name}`);
  await buildReaders({ ...BROWSER, globalName: "reader", outdir: folder });
  // The page tells its worker where the folder is.
  const plugins = [lateReaders((name) => `(importScripts(globalThis.folderUrl + "${name}.js"), globalThis.reader)`)];
  const worker = await build({ ...BROWSER, entryPoints: ["src/playground/engine/worker.ts"], plugins, write: false });
  const define = { WORKER_SCRIPT: JSON.stringify(worker.outputFiles[0].text) };
  buildSync({ ...BROWSER, entryPoints, define, outdir: folder });
  copyFileSync("src/playground/index.html", join(folder, "index.html"));
  const examples = readdirSync("models")
    .filter((path) => /\.(pml|smv|pnml)$/.test(path))
    .map((path) => ({ path, text: readFileSync(join("models", path), "utf8") }));
  const project = { version: 1, files: examples.filter(({ path }) => path === FIRST_EXAMPLE), defines: [], includePaths: [] };
  writeFileSync(join(folder, "examples.json"), JSON.stringify(examples));
  writeFileSync(join(folder, "project.json"), JSON.stringify(project));
}

export async function buildPages(dist) {
  buildReport(dist);
  await buildPlayground(join(dist, "playground"));
}
