// The worker threads, which serve all the checks of a model and start only when they are needed.
import type { Host, WorkerHandle } from "../host.js";
import { newWorkQueue, type WorkerConfiguration, type WorkQueue } from "./work-queue.js";

export class WorkerPool {
  /** Whether one has ended after it had begun to serve. */
  hasLostWorker = false;
  private readonly workers: WorkerHandle[] = [];
  private shared?: WorkQueue;

  /** `threads` counts the main one. */
  constructor(
    private readonly host: Host,
    readonly threads: number,
  ) {}

  get queue(): WorkQueue {
    this.shared ??= newWorkQueue();
    return this.shared;
  }

  /** How many have been started. */
  get size(): number {
    return this.workers.length;
  }

  /** Starts workers until there are this many. */
  start(count: number): void {
    const { workers, host } = this;
    while (host.startWorker && workers.length < Math.min(count, this.threads - 1)) {
      const [{ serving }, thread] = [this.queue, workers.length + 1];
      workers.push(
        host.startWorker(() => {
          // One that never started has taken no work with it.
          this.hasLostWorker ||= Atomics.load(serving, thread) === 1;
        }),
      );
    }
  }

  configure(configuration: WorkerConfiguration): void {
    this.workers[configuration.thread - 1].post(configuration);
  }

  /** Stops the workers. Later jobs start new ones. */
  stop(): Promise<unknown> {
    this.shared = undefined;
    this.hasLostWorker = false;
    return Promise.all(this.workers.splice(0).map((worker) => worker.stop()));
  }
}
