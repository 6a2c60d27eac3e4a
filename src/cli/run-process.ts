// Each of several verifications has a process of its own, so that a crash costs only its result and all its memory comes back.

import type { ChildProcess } from "node:child_process";
import { REASONS } from "../verify/results.js";
import type { Request } from "./command-line.js";
import { loadLate } from "./dist.js";
import { failure, failureOf } from "./failure.js";
import { type ErrorReporter, failedRun, type RunResult, runHere } from "./single-run.js";

/** The only argument of such a process. */
export const SINGLE_RUN = "--single-run";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** How long a run that should have stopped may take to write its trails. One that reads a pipe may never stop. */
const GRACE_MILLISECONDS = 3000;
/** Node's timers wrap round beyond this. */
const LONGEST_TIMER = 2 ** 31 - 1;

interface Job {
  readonly request: Request;
  /** When the whole command's time is up, as `Date.now()` gives it. */
  readonly end: number;
}

/** The side of the run's own process. */
export async function serveRun(reportError: ErrorReporter): Promise<number> {
  const { request, end } = await new Promise<Job>((resolve) => process.once("message", resolve));
  // Ctrl-C arrives twice: from the terminal, and from the command.
  for (const signal of STOP_SIGNALS) process.on(signal, () => {});
  const endOrphan = (): void => void process.kill(process.pid, "SIGKILL");
  process.on("disconnect", endOrphan);
  const seconds = Math.min(request.given.timeout ?? Number.POSITIVE_INFINITY, Math.max(1, end - Date.now()) / 1000);
  const timeout = Number.isFinite(seconds) ? seconds : undefined;
  const result = await runHere({ ...request, given: { ...request.given, timeout } }, reportError);
  await new Promise((resolve) => process.send?.(result, resolve));
  process.exit(0);
}

/** Starts one run at a time, and passes signals on to it. Call `close` at the end. */
export class RunProcesses {
  interrupted = false;
  private child?: ChildProcess;

  constructor() {
    for (const signal of STOP_SIGNALS) process.on(signal, this.interrupt);
  }

  close(): void {
    for (const signal of STOP_SIGNALS) process.off(signal, this.interrupt);
  }

  /** A second signal ends the command at once. */
  private readonly interrupt = (signal: NodeJS.Signals): void => {
    const { child, interrupted } = this;
    this.interrupted = true;
    child?.kill(interrupted ? "SIGKILL" : signal);
    setTimeout(() => child?.kill("SIGKILL"), GRACE_MILLISECONDS).unref();
    if (!interrupted) return;
    this.close();
    process.kill(process.pid, signal);
  };

  /** `left` is the milliseconds that the whole command has. Never rejects. */
  async run(request: Request, left: number): Promise<RunResult> {
    const { fork } = loadLate<typeof import("node:child_process")>("node:child_process");
    let result: RunResult | undefined;
    let isOverdue = false;
    const allowed = 1000 * (request.given.timeout ?? Number.POSITIVE_INFINITY) + GRACE_MILLISECONDS;
    const watchdog = allowed > LONGEST_TIMER ? undefined : setTimeout(() => (isOverdue = !!this.child?.kill("SIGKILL")), allowed);
    try {
      const ending = await new Promise<string>((resolve, reject) => {
        const child = fork(process.argv[1], [SINGLE_RUN], {
          stdio: ["ignore", "inherit", "inherit", "ipc"],
          serialization: "advanced",
        });
        this.child = child;
        child.on("error", reject).on("message", (message: RunResult) => (result = message));
        child.on("close", (code, signal) => resolve(signal ?? `exit code ${code}`));
        // If it cannot be sent, the process has ended, which `close` reports.
        child.send({ request, end: Date.now() + left } satisfies Job, () => {});
      });
      if (result) return result;
      if (this.interrupted || isOverdue)
        return failedRun(request, failure("incomplete", isOverdue ? REASONS.time : REASONS.interrupted));
      return failedRun(request, failure("crashed", `its process ended with ${ending}`));
    } catch (error) {
      return failedRun(request, failureOf(error));
    } finally {
      clearTimeout(watchdog);
      this.child = undefined;
    }
  }
}
