// node scripts/compare-nusmv.js [--first SEED] [--models COUNT]
// Compares verdicts, values and state counts with NuSMV's on random models, if NuSMV is on the path.
import { spawnSync } from "node:child_process";
import { runBundled } from "./run-bundled.js";

if (spawnSync("NuSMV", ["-h"]).error) console.log("skipped: NuSMV is not on the path");
else runBundled({ run: "test/smv/against-nusmv.ts" });
