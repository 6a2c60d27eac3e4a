import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { openKernel } from "../promela/next-state/kernel-runner.js";
import { serveWalks, type Walks } from "../promela/simulation/walk-runner.js";
import { serve } from "../search/threads/serve.js";
import type { WorkerConfiguration } from "../search/threads/work-queue.js";

import { setOptimiser } from "./optimiser.js";

if (workerData) setOptimiser(workerData);
const port = parentPort;
port?.once("message", (first: WorkerConfiguration | { readonly walks: Walks }) =>
  "walks" in first ? serveWalks(first.walks) : serve(first, () => receiveMessageOnPort(port)?.message, openKernel),
);
