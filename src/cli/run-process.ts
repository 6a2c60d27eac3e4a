// Each of several verifications has a process of its own, so that a crash costs only its result and all its memory comes back.

import type { ChildProcess } from "node:child_process";
import { REASONS } from "../verify/results.js";
import type { Request } from "./command-line.js";
import { loadLate } from "./dist.js";
import { failure, failureOf } from "./failure.js";
import { STOP_SIGNALS } from "./interruption.js";
import { type ErrorReporter, failedRun, type RunResult, runHere } from "./single-run.js";

/** The only argument of such a process. */
export const SINGLE_RUN = "--single-run";

/** How long a run that should have stopped may take to write its trails. One that reads a pipe may never stop. */
const GRACE_MILLISECONDS = 3000;
/** With less, a run would spend its whole share on reading the model. */
const LEAST_SHARE_MILLISECONDS = 250;
/** Node's timers wrap round beyond this. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** In milliseconds from now, and infinite without `--timeout`. */
export interface TimeLeft {
  readonly forRun: number;
  readonly forAll: number;
}

interface Job {
  readonly request: Request;
  readonly left: TimeLeft;
  /** When it was sent, as `Date.now()` gives it. */
  readonly sent: number;
}

/** The run's share, less what its start has `used`, and within its own limit. */
function millisecondsFor({ given }: Request, { forRun, forAll }: TimeLeft, used = 0): number {
  const share = Math.min(Math.max(forRun - used, LEAST_SHARE_MILLISECONDS), Math.max(forAll - used, 1));
  return Math.min(share, 1000 * (given["timeout-each"] ?? Number.POSITIVE_INFINITY));
}

/** The side of the run's own process. */
export async function serveRun(reportError: ErrorReporter): Promise<number> {
  const { request, left, sent } = await new Promise<Job>((resolve) => process.once("message", resolve));
  // Ctrl-C arrives twice: from the terminal, and from the command.
  for (const signal of STOP_SIGNALS) process.on(signal, () => {});
  const endOrphan = (): void => void process.kill(process.pid, "SIGKILL");
  process.on("disconnect", endOrphan);
  const seconds = millisecondsFor(request, left, Date.now() - sent) / 1000;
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

  /** Never rejects. */
  async run(request: Request, left: TimeLeft): Promise<RunResult> {
    const { fork } = loadLate<typeof import("node:child_process")>("node:child_process");
    let result: RunResult | undefined;
    let isOverdue = false;
    const allowed = millisecondsFor(request, left) + GRACE_MILLISECONDS;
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
        child.send({ request, left, sent: Date.now() } satisfies Job, () => {});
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
