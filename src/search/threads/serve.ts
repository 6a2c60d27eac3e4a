// The life of a worker thread.
import type { OpenNextState } from "../../lts/next-state.js";
import { StateSet } from "../../store/state-set.js";
import { EdgeLabels } from "../edge-labels.js";
import { EdgeWriter } from "../edge-table.js";
import { type Discovery, Expander } from "../expander.js";
import { Halt, Report, type SentArray, Signal, type WorkerConfiguration, waitWhile } from "./work-queue.js";
import { report, Worker } from "./worker.js";

const arrayOf = ([buffer, length]: SentArray): Int32Array => new Int32Array(buffer, 0, length);

/** Returns a function that makes the `Worker` for each job. */
function configure({ queue, thread, nextState, store, regions, edges }: WorkerConfiguration, open: OpenNextState): () => Worker {
  const poll = (): void => {
    if (Atomics.load(queue.signals, Signal.halt) === Halt.now) throw new Error("the search has stopped");
  };
  const discover: Discovery = (from, to, firstSource, endSource) =>
    report(queue, thread, Report.discovered, from, to, firstSource, endSource);
  const expander = new Expander(open(nextState, poll), new StateSet(store, thread), regions, new EdgeLabels(), discover);
  const writer = edges && new EdgeWriter({ ...edges, starts: arrayOf(edges.starts), pool: arrayOf(edges.pool) });
  return () => new Worker(queue, thread, expander, writer);
}

/** `receive` returns the next waiting message without going through the event loop. */
export function serve(first: WorkerConfiguration, receive: () => WorkerConfiguration | undefined, open: OpenNextState): never {
  const { signals, serving } = first.queue;
  Atomics.store(serving, first.thread, 1);
  let configuration = first;
  let newWorker: (() => Worker) | undefined;
  for (let epoch = -1; ; waitWhile(signals, Signal.epoch, epoch)) {
    epoch = Atomics.load(signals, Signal.epoch);
    // It counts itself in before it looks, so that the main thread cannot close the job unnoticed.
    Atomics.add(signals, Signal.active, 1);
    try {
      if (Atomics.load(signals, Signal.open) === 0) continue;
      while (configuration.version !== signals[Signal.version]) {
        configuration = receive() ?? configuration;
        newWorker = undefined;
      }
      newWorker ??= configure(configuration, open);
      for (const worker = newWorker(); worker.work() > 0; );
    } catch {
      Atomics.store(signals, Signal.failed, 1);
      Atomics.compareExchange(signals, Signal.halt, Halt.no, Halt.soon);
    } finally {
      if (Atomics.sub(signals, Signal.active, 1) === 1) Atomics.notify(signals, Signal.active);
    }
  }
}
