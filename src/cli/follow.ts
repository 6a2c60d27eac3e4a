// A task of `srun` or `mpirun` that is not the first. That one gives the report and the exit code, so this one is silent and gives 0.

import { nodeHost } from "../node/host.js";
import { grant } from "../node/limits.js";
import { setOptimiser } from "../node/optimiser.js";
import { follow } from "../node/work/follower.js";
import { taskOf } from "../node/work/task.js";
import type { Request } from "./command-line.js";
import { sourceOf } from "./request.js";

export function isFollower({ given }: Request): boolean {
  return given.work !== undefined && (taskOf(process.env)?.rank ?? 0) > 0;
}

export function followCommand(request: Request): number {
  const { work, threads, memory, parse } = request.given;
  const task = taskOf(process.env);
  // Without the model, the first task never comes.
  sourceOf(request);
  setOptimiser("thorough");
  if (work !== undefined && task && !parse) follow(work, task, nodeHost(), grant({ threads, memoryBytes: memory }).threads);
  return 0;
}
