import { setFlagsFromString } from "node:v8";
import type { Host } from "../search/host.js";
import { BOUNDS_CHECKS } from "./address-space.js";
import { GAUGE } from "./memory-gauge.js";
import { suspendOptimiser } from "./optimiser.js";
import { NodeWorkFolder } from "./work/work-folder.js";

/** A worker allocates next to nothing, so a small heap keeps its footprint down. Its code would reserve 512 MiB of addresses. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 2, codeRangeSizeMb: 64 };

/** `script` is the bundle of worker.ts. */
export function nodeHost(script: URL = new URL("worker.cjs", import.meta.url)): Host {
  const host: Host = {
    openWork: (path, job) => new NodeWorkFolder(path, host, job),
    enableWideMemory: () => setFlagsFromString("--experimental-wasm-memory64"),
    gauge: GAUGE,
    hasFewAddresses: process.execArgv.includes(BOUNDS_CHECKS),
    startWorker(onDeath) {
      const optimiser = suspendOptimiser();
      // Most runs start none, and need not load the module.
      const { Worker, MessageChannel, receiveMessageOnPort } = process.getBuiltinModule("node:worker_threads");
      const { port1: inbox, port2: replies } = new MessageChannel();
      const workerData = { optimiser, replies };
      const worker = new Worker(script, { resourceLimits: WORKER_LIMITS, execArgv: [], workerData, transferList: [replies] });
      worker.on("error", onDeath).on("exit", onDeath).unref();
      const receive = (): unknown[] => {
        const messages: unknown[] = [];
        for (let next = receiveMessageOnPort(inbox); next; next = receiveMessageOnPort(inbox)) messages.push(next.message);
        return messages;
      };
      return { post: (message) => worker.postMessage(message), receive, stop: () => worker.off("exit", onDeath).terminate() };
    },
  };
  return host;
}
