import { setFlagsFromString } from "node:v8";
import type { Host } from "../search/host.js";
import { BOUNDS_CHECKS } from "./address-space.js";
import { GAUGE } from "./memory-gauge.js";

/** A worker allocates next to nothing, so a small heap keeps its footprint down. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 2 };

let inlining = true;

/**
 * For a process that only verifies. Reading and compiling a model runs much code briefly: V8 would spend a core on
 * inlining it, just when a worker needs that core. A cycle search is the opposite, with its inner loop in JavaScript.
 */
export function setInlining(wanted: boolean): void {
  if (wanted !== inlining) setFlagsFromString(wanted ? "--turbo-inlining" : "--no-turbo-inlining");
  inlining = wanted;
}

/** `script` is the bundle of worker.ts. */
export function nodeHost(script: URL = new URL("worker.cjs", import.meta.url)): Host {
  return {
    enableWideMemory: () => setFlagsFromString("--experimental-wasm-memory64"),
    gauge: GAUGE,
    hasFewAddresses: process.execArgv.includes(BOUNDS_CHECKS),
    startWorker(onDeath) {
      // Most runs start none, and need not load the module.
      const { Worker } = process.getBuiltinModule("node:worker_threads");
      const worker = new Worker(script, { resourceLimits: WORKER_LIMITS, execArgv: [] });
      worker.on("error", onDeath).on("exit", onDeath).unref();
      return { post: (message) => worker.postMessage(message), stop: () => worker.off("exit", onDeath).terminate() };
    },
  };
}
