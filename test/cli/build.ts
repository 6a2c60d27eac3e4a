// Builds the command once for the whole run, in a folder of its own, so that tests never meet a stale or half-written dist/.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    /** Holds bin/, dist/ and the tests' scratch folders. */
    buildFolder: string;
  }
}

export default function setup(project: TestProject): () => void {
  const folder = mkdtempSync(join(tmpdir(), "tspin-test-"));
  cpSync("bin", join(folder, "bin"), { recursive: true });
  execFileSync(process.execPath, ["scripts/build.js", join(folder, "dist")]);
  project.provide("buildFolder", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
