// The library's functions on Node.

import { languageOf } from "../language/languages.js";
import type { Trail } from "../promela/interpreter/trail.js";
import { type SimulateOptions, type SimulationResult, simulate as simulateAnywhere } from "../promela/simulation/simulate.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import type { Violation } from "../verify/counterexample.js";
import { simulateInLanguage } from "../verify/languages/simulate.js";
import type { Report } from "../verify/results.js";
import { type ReplayOptions, replay as replayAnywhere, type VerifyOptions } from "../verify/verify.js";
import { GAUGE } from "./memory-gauge.js";
import { realPathSoFar } from "./real-path.js";
import { verifyOnNode } from "./verify.js";

/** V8 is in no hurry to free shared memories, so after a search that has left this much they are collected at once. */
const LARGE_BYTES = 2 ** 26;

function followingLinks(source: ReadOptions): ReadOptions {
  return { ...source, realPath: source.realPath ?? realPathSoFar };
}

/**
 * Runs a model's checks, by default with the cores and the memory that are available.
 * Throws a `ModelError` or a `UsageError` for bad input.
 */
export async function verify(source: ReadOptions, options: VerifyOptions = {}): Promise<Report> {
  const before = GAUGE.residentBytes();
  const report = await verifyOnNode(followingLinks(source), options);
  if (GAUGE.residentBytes() - before > LARGE_BYTES) GAUGE.collectGarbage();
  return report;
}

/** Follows a trail through the model that it was made from. Throws a `ModelError` or a `UsageError` for bad input. */
export function replay(source: ReadOptions, trail: Trail, options?: ReplayOptions): Promise<Report> {
  return replayAnywhere(followingLinks(source), trail, options);
}

/** Runs a model once, with random choices. Claims are not checked. Throws a `ModelError` or a `UsageError` for bad input. */
export function simulate(source: ReadOptions, options?: SimulateOptions): Promise<SimulationResult<Violation>> {
  return (languageOf(source.path) ? simulateInLanguage : simulateAnywhere)(followingLinks(source), options);
}
