import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { openKernel } from "../promela/next-state/kernel-runner.js";
import { openPortable } from "../promela/next-state/portable-kernel.js";
import { serveWalks, type Walks } from "../promela/simulation/walk-runner.js";
import { stepServer, type ThreadStep } from "../search/sorted/thread-queue.js";
import { serve } from "../search/threads/serve.js";
import type { WorkerConfiguration } from "../search/threads/work-queue.js";
import { setOptimiser } from "./optimiser.js";
import { serveQueue } from "./work/folder-queue.js";

type Request = WorkerConfiguration | { readonly walks: Walks } | { readonly step: ThreadStep } | { readonly queueFolder: string };

const { optimiser, replies } = workerData;
if (optimiser) setOptimiser(optimiser);
const port = parentPort;
const serveStep = stepServer((reply) => replies.postMessage(reply), openKernel);
port?.on("message", (request: Request) => {
  if ("step" in request) serveStep(request.step);
  else if ("walks" in request) serveWalks(request.walks);
  else if ("queueFolder" in request) serveQueue(request.queueFolder, openPortable);
  else serve(request, () => receiveMessageOnPort(port)?.message, openKernel);
});
