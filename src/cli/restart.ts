// Under `ulimit -v` a command runs in a second Node, since the flags that save addresses only count at the start.

import { LimitReached } from "../budget/budget.js";
import { BOUNDS_CHECKS, flagsWithin, LEAST_ADDRESSES } from "../node/address-space.js";
import { addressHeadroom } from "../node/limits.js";
import type { Request } from "./command-line.js";
import { loadLate } from "./dist.js";
import { EXIT } from "./exit-codes.js";
import type { Command } from "./options.js";

const RUNS_MODEL: readonly Command[] = ["verify", "replay", "simulate", "graph"];
/** Ctrl-C reaches both processes, and a second one would cost the report. */
const PASSED_ON = ["SIGTERM", "SIGHUP"] as const;

export function needsRestart({ command }: Pick<Request, "command">): boolean {
  return RUNS_MODEL.includes(command) && !process.execArgv.includes(BOUNDS_CHECKS) && Number.isFinite(addressHeadroom());
}

/** Gives the exit code. */
export function restart(): Promise<number> {
  const addresses = addressHeadroom();
  const missing = Math.ceil((LEAST_ADDRESSES - addresses) / 2 ** 20);
  if (missing > 0) throw new LimitReached(`out of address space; raise \`ulimit -v\` by ${missing} MiB or more`);
  const flags = [...process.execArgv, ...flagsWithin(addresses)];
  const { spawn } = loadLate<typeof import("node:child_process")>("node:child_process");
  // The C library would reserve 64 MiB for each of Node's threads.
  const env = { MALLOC_ARENA_MAX: "1", ...process.env };
  const child = spawn(process.execPath, [...flags, ...process.argv.slice(1)], { stdio: "inherit", env });
  process.on("SIGINT", () => {});
  for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));
  return new Promise((resolve, reject) =>
    child.on("error", reject).on("exit", (code, signal) => {
      if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
      resolve(code ?? EXIT.internalError);
    }),
  );
}
