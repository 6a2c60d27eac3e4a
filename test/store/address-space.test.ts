// Clusters often limit a job's address space, of which every WebAssembly memory takes a great deal.
import { spawnSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";

const MODEL = `
  byte c[5];
  active [5] proctype p() { end: do :: atomic { c[_pid] < 11 -> c[_pid]++ } od }
  active proctype watch() { timeout -> assert(false) }`;

test.runIf(process.platform === "linux").each([
  [4, [1, 3]],
  [24, [1, 3]],
  [64, [1]],
])("within %i GiB of addresses a search finds the error or says that it cannot", (gibibytes, codes) => {
  const cwd = mkdtempSync(join(inject("buildFolder"), "addresses-"));
  writeFileSync(join(cwd, "model.pml"), MODEL);
  const command = [process.execPath, join(inject("buildFolder"), "bin", "tspin.cjs"), "-a", "model.pml"];
  const options = ["--threads", "4", "--memory", "1G"];
  const { status, stderr } = spawnSync(
    "sh",
    ["-c", `ulimit -v ${gibibytes * 2 ** 20} && exec "$@"`, "sh", ...command, ...options],
    {
      cwd,
      encoding: "utf8",
    },
  );
  expect(codes, stderr).toContain(status);
});
