// Bundles what runs in a browser: page.html, which `--html` fills in, and the folder of the playground.
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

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

function buildPlayground(folder) {
  rmSync(folder, { recursive: true, force: true });
  const entryPoints = ["main.tsx", "service-worker.ts", "playground.css"].map((name) => `src/playground/${name}`);
  const define = { WORKER_SCRIPT: JSON.stringify(bundled("src/playground/engine/worker.ts")) };
  buildSync({ ...BROWSER, entryPoints, define, outdir: folder });
  copyFileSync("src/playground/index.html", join(folder, "index.html"));
  const examples = readdirSync("models")
    .filter((path) => path.endsWith(".pml"))
    .map((path) => ({ path, text: readFileSync(join("models", path), "utf8") }));
  const project = { version: 1, files: examples.filter(({ path }) => path === FIRST_EXAMPLE), defines: [], includePaths: [] };
  writeFileSync(join(folder, "examples.json"), JSON.stringify(examples));
  writeFileSync(join(folder, "project.json"), JSON.stringify(project));
}

export function buildPages(dist) {
  buildReport(dist);
  buildPlayground(join(dist, "playground"));
}
