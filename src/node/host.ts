import { setFlagsFromString } from "node:v8";
import type { Host } from "../search/host.js";
import { BOUNDS_CHECKS } from "./address-space.js";
import { GAUGE } from "./memory-gauge.js";
import { suspendOptimiser } from "./optimiser.js";

/** A worker allocates next to nothing, so a small heap keeps its footprint down. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 2 };

/** `script` is the bundle of worker.ts. */
export function nodeHost(script: URL = new URL("worker.cjs", import.meta.url)): Host {
  return {
    enableWideMemory: () => setFlagsFromString("--experimental-wasm-memory64"),
    gauge: GAUGE,
    hasFewAddresses: process.execArgv.includes(BOUNDS_CHECKS),
    startWorker(onDeath) {
      // Most runs start none, and need not load the module.
      const { Worker } = process.getBuiltinModule("node:worker_threads");
      const worker = new Worker(script, { resourceLimits: WORKER_LIMITS, execArgv: [], workerData: suspendOptimiser() });
      worker.on("error", onDeath).on("exit", onDeath).unref();
      return { post: (message) => worker.postMessage(message), stop: () => worker.off("exit", onDeath).terminate() };
    },
  };
}
