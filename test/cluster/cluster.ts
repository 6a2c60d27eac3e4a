import { spawnSync } from "node:child_process";
import { afterAll, beforeAll } from "vitest";
import { type Outcome, Scratch, TSPIN } from "../cli/tspin.js";
import { type Scheduler, startScheduler } from "./scheduler.js";

export interface Cluster extends Omit<Scheduler, "stop"> {
  /** Runs a shell script in the folder. It may call `tspin`, `srun`, `sbatch` and `mpirun`. */
  sh(script: string, folder?: Scratch): Outcome;
}

/** A cluster that is up while the tests of the calling file run. */
export function useCluster(): Cluster {
  let scheduler: Scheduler;
  beforeAll(async () => {
    scheduler = await startScheduler({ tspin: `#!/bin/sh\nexec "${process.execPath}" "${TSPIN}" "$@"\n` });
  });
  afterAll(() => scheduler?.stop());
  return {
    get env() {
      return scheduler.env;
    },
    idle: () => scheduler.idle(),
    sh: (script, folder = new Scratch()) =>
      spawnSync("sh", ["-c", script], { cwd: folder.path, env: scheduler.env, input: "", encoding: "utf8", timeout: 280_000 }),
  };
}
