// Builds what `import "tspin"` gives: one module, and its types. Its threads run the worker.cjs that build.js makes.
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";

const dist = resolve(process.argv[2] ?? "dist");

buildSync({
  entryPoints: ["src/index.ts"],
  outfile: join(dist, "index.js"),
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "es2023",
});

execFileSync(
  process.execPath,
  ["node_modules/typescript/bin/tsc", "--project", "scripts/tsconfig.types.json", "--outDir", join(dist, "types")],
  {
    stdio: "inherit",
  },
);
