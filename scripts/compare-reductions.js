// node scripts/compare-reductions.js [--first SEED] [--small MODELS] [--large MODELS] [--symmetric MODELS]
//   [--engines MODELS_OF_EACH_KIND] [--theme NAME] [--bail]
// Runs test/reduce/long-run.ts as a bundle, which is several times as fast as under the test runner.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { NODE_BUNDLE } from "./node-bundle.js";

const outdir = mkdtempSync(join(tmpdir(), "tspin-reductions-"));
try {
  buildSync({ ...NODE_BUNDLE, entryPoints: { run: "test/reduce/long-run.ts", worker: "src/node/worker.ts" }, outdir });
  // Each model's code runs too briefly to be worth optimising.
  const flags = [
    "--liftoff-only",
    "--wasm-lazy-compilation",
    "--wasm-lazy-validation",
    "--single-threaded-gc",
    "--max-semi-space-size=64",
  ];
  const { status } = spawnSync(process.execPath, [...flags, join(outdir, "run.cjs"), ...process.argv.slice(2)], {
    stdio: "inherit",
  });
  process.exitCode = status ?? 1;
} finally {
  rmSync(outdir, { recursive: true, force: true });
}
