// The life of a task that is not the first of its job: it does items of the first one's searches until that has ended.
import { resolve } from "node:path";
import { openPortable } from "../../promela/next-state/portable-kernel.js";
import type { Host } from "../../search/host.js";
import { UsageError } from "../../text/usage-error.js";
import { pause, serveQueue } from "./folder-queue.js";
import { type Holder, holderOf } from "./lock.js";
import type { Task } from "./task.js";
import { queueFolderOf } from "./work-folder.js";

/** The first task may start late, or wait for a holder that has died on another machine. */
const START_MILLISECONDS = 40_000;
const WATCH_MILLISECONDS = 50;

function awaitLeader(folder: string, { job, rank }: Task): Holder {
  for (const since = performance.now(); performance.now() - since < START_MILLISECONDS; pause(since)) {
    const holder = holderOf(folder);
    if (holder?.job === job) return holder;
  }
  throw new UsageError(`task ${rank} has found no task 0 in the work folder '${folder}', which all tasks must share`);
}

export function follow(folder: string, task: Task, host: Host, threads: number): void {
  const leader = awaitLeader(folder, task);
  const queueFolder = queueFolderOf(resolve(folder), leader.session);
  let [isAlive, nextLook] = [true, 0];
  const goesOn = (): boolean => {
    if (performance.now() >= nextLook) [isAlive, nextLook] = [leader.isAlive(), performance.now() + WATCH_MILLISECONDS];
    return isAlive;
  };
  if (!goesOn()) return;
  const workers = Array.from({ length: threads - 1 }, () => host.startWorker?.(() => {}));
  for (const worker of workers) worker?.post({ queueFolder });
  serveQueue(queueFolder, openPortable, goesOn);
  for (const worker of workers) void worker?.stop();
}
