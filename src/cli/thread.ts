// Runs a verification in a thread, which leaves the main thread free to hear signals.

import { LIMITS, LimitReached } from "../budget/budget.js";
import { GAUGE } from "../node/memory-gauge.js";
import { suspendOptimiser } from "../node/optimiser.js";
import type { Request } from "./command-line.js";
import { inDist, loadLate } from "./dist.js";
import { type Attempt, Flag, type Handover, listenOnce } from "./interruption.js";
import type { Snapshot } from "./spin/snapshot.js";
import { isTerminal, STDERR, STDOUT, terminalWidth } from "./terminal.js";

/** A whole command or a run of pan, which gives its exit code, or one run of a batch, which gives its summary. */
export type ThreadJob =
  | { readonly args: readonly string[] }
  | { readonly pan: { readonly snapshot: Snapshot; readonly definitions: readonly string[]; readonly args: readonly string[] } }
  | { readonly run: Request };

interface ThreadData {
  readonly job: ThreadJob;
  readonly handover: Handover;
  /** Standard output and error. A thread's own streams know nothing of a terminal. */
  readonly streams: readonly { readonly isTTY: boolean; readonly columns?: number }[];
}

const workerThreads = (): typeof import("node:worker_threads") => loadLate("node:worker_threads");

/** The side of the thread. */
export async function serveThread(perform: (job: ThreadJob, handover: Handover) => Promise<unknown>): Promise<number> {
  const { workerData, parentPort } = workerThreads();
  const { job, handover, streams }: ThreadData = workerData;
  Object.assign(process.stdout, streams[0]);
  Object.assign(process.stderr, streams[1]);
  parentPort?.postMessage(await perform(job, handover));
  return 0;
}

export function runInThread<Result>(job: ThreadJob, attempt: Attempt): Promise<Result> {
  const flags = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT * Object.keys(Flag).length));
  const stopListening = listenOnce((signal) => {
    Atomics.store(flags, Flag.stop, 1);
    if (Atomics.load(flags, Flag.finished)) process.kill(process.pid, signal);
  });
  const streams = ([STDOUT, STDERR] as const).map((stream) => ({ isTTY: isTerminal(stream), columns: terminalWidth(stream) }));
  const workerData: ThreadData = { job, handover: { ...attempt, flags }, streams };
  if (attempt.hasBegun) GAUGE.collectGarbage();
  suspendOptimiser();
  const worker = new (workerThreads().Worker)(inDist("thread.cjs"), { workerData });
  return new Promise<Result>((resolve, reject) => {
    worker.on("message", resolve).on("exit", () => reject(new Error("the thread of the search ended without a result")));
    worker.on("error", (error: NodeJS.ErrnoException) =>
      reject(error.code === "ERR_WORKER_OUT_OF_MEMORY" ? new LimitReached(LIMITS.memory) : error),
    );
  }).finally(stopListening);
}
