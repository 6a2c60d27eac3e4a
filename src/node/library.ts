// The library's functions on Node.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Trail } from "../promela/interpreter/trail.js";
import { type SimulateOptions, type SimulationResult, simulate as simulateAnywhere } from "../promela/simulation/simulate.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import type { Report } from "../verify/results.js";
import { replay as replayAnywhere, type VerifyOptions } from "../verify/verify.js";
import { realPathSoFar } from "./real-path.js";
import { verifyOnNode } from "./verify.js";

/** Only a search on kernels reserves this much. */
const LARGE_BYTES = 2 ** 28;

let collector: (() => void) | undefined;

/**
 * V8 is in no hurry to free shared memories. Those of a few searches hold on to their pages, and Linux refuses to start a
 * child process once their reservations add up to more than the machine has.
 */
export function collectGarbage(): void {
  if (!collector) {
    setFlagsFromString("--expose-gc");
    collector = runInNewContext("gc");
    setFlagsFromString("--no-expose-gc");
  }
  // The second waits for the first to give its memory back.
  collector?.();
  collector?.();
}

function followingLinks(source: ReadOptions): ReadOptions {
  return { ...source, realPath: source.realPath ?? realPathSoFar };
}

/**
 * Runs a model's checks, by default with the cores and the memory that are available.
 * Throws a `ModelError` or a `UsageError` for bad input.
 */
export async function verify(source: ReadOptions, options: VerifyOptions = {}): Promise<Report> {
  const before = process.memoryUsage().arrayBuffers;
  const report = await verifyOnNode(followingLinks(source), options);
  if (process.memoryUsage().arrayBuffers - before > LARGE_BYTES) collectGarbage();
  return report;
}

/** Follows a trail through the model that it was made from. Throws a `ModelError` or a `UsageError` for bad input. */
export function replay(source: ReadOptions, trail: Trail): Promise<Report> {
  return replayAnywhere(followingLinks(source), trail);
}

/** Runs a model once, with random choices. Claims are not checked. Throws a `ModelError` or a `UsageError` for bad input. */
export function simulate(source: ReadOptions, options?: SimulateOptions): Promise<SimulationResult> {
  return simulateAnywhere(followingLinks(source), options);
}
