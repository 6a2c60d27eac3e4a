import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, inject, test } from "vitest";

test("V8 accepts the code cache that the build made", () => {
  const dist = join(inject("buildFolder"), "dist");
  const script = "console.log(require(path.join(process.argv[1], 'launch.cjs')).usesCache(process.argv[1]))";
  expect(execFileSync(process.execPath, ["-e", script, dist], { encoding: "utf8", env: { NO_COLOR: "1" } }).trim()).toBe("true");
});
