import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { NODE_BUNDLE } from "./node-bundle.js";

/** Bundles the entry points in a temporary folder, and runs the one named `run` with this process's arguments. */
export function runBundled(entryPoints, nodeFlags = []) {
  const outdir = mkdtempSync(join(tmpdir(), "tspin-run-"));
  try {
    buildSync({ ...NODE_BUNDLE, entryPoints, outdir });
    const { status } = spawnSync(process.execPath, [...nodeFlags, join(outdir, "run.cjs"), ...process.argv.slice(2)], {
      stdio: "inherit",
    });
    process.exitCode = status ?? 1;
  } finally {
    rmSync(outdir, { recursive: true, force: true });
  }
}
