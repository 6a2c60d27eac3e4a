// Runs jobs on one graph, with the main thread and the workers of a pool.

import { LimitReached } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import type { Resize } from "../../store/state-table.js";
import type { StateGraph } from "../state-graph.js";
import {
  BLOCK_WORDS,
  Halt,
  ITEM_STATES,
  Job,
  REPORT_WORDS,
  Report,
  type SentArray,
  Signal,
  type WorkQueue,
  waitWhile,
} from "./work-queue.js";
import { Worker } from "./worker.js";
import type { WorkerPool } from "./worker-pool.js";

/** With fewer items, waking the workers takes longer than the job. */
const SHARED_ITEMS = 3;
/** A wide level has larger items, for larger batches, as long as each thread still gets this many. */
const WIDE_ITEMS = { states: 2048, perThread: 16 };
/** A narrow level has smaller ones, so that each thread gets this many, as long as they keep this size. */
const NARROW_ITEMS = { words: 2048, states: 128, perThread: 3 };
/** A search is expected to find this many times its widest level beyond what it has stored. */
const LEVELS_AHEAD = 32;
/** A label of more bits means something to one thread only. */
const SHARED_LABEL_BITS = 31;
const WAIT_MILLISECONDS = 5;
/** A halted worker is done within one batch, unless it has died. */
const HALT_MILLISECONDS = 30_000;
/** Once one has died the count may never reach zero, but the others must still get out before the store is used again. */
const HALT_AFTER_DEATH_MILLISECONDS = 500;

const sent = ({ buffer, length }: Int32Array): SentArray => [buffer, length];

export class Jobs {
  /** The version of the graph that the first so many workers know. */
  private version = -1;
  private configured = 0;
  private isOpen = false;
  private widestLevel = 0;

  /** Without a pool it shares nothing. A worker is started for each `statesPerWorker` states that are expected. */
  constructor(
    private readonly graph: StateGraph,
    private readonly pool?: WorkerPool,
    private readonly statesPerWorker = 0,
  ) {}

  private get workers(): WorkerPool {
    if (!this.pool) throw new Error("this search has no threads");
    return this.pool;
  }

  get queue(): WorkQueue {
    return this.workers.queue;
  }

  private get expectedStates(): number {
    return this.graph.stored + LEVELS_AHEAD * this.widestLevel;
  }

  /** Hears the size of a level, and gives that of its items. */
  itemStatesFor(levelStates: number): number {
    if (levelStates <= NARROW_ITEMS.states) return ITEM_STATES;
    this.widestLevel = Math.max(this.widestLevel, levelStates);
    const share = levelStates / this.graph.threads;
    const { words, states, perThread } = NARROW_ITEMS;
    const narrow = Math.max(states, words / this.graph.layout.stateWords, share / perThread);
    const least = this.shares(SHARED_ITEMS) ? Math.min(narrow, ITEM_STATES) : ITEM_STATES;
    return Math.ceil(Math.max(least, Math.min(WIDE_ITEMS.states, share / WIDE_ITEMS.perThread)));
  }

  /** Whether a job with this many items is worth sharing. Only such a job may be run. */
  shares(items: number): boolean {
    const { graph } = this;
    if (items < SHARED_ITEMS || !this.pool || this.pool.threads === 1) return false;
    const suitsThreads =
      (!graph.hasLabels || graph.layout.labelBits <= SHARED_LABEL_BITS) && graph.nextState.forWorker !== undefined;
    return suitsThreads && this.expectedStates >= this.statesPerWorker;
  }

  private configureWorkers(): void {
    const { graph, workers, queue } = this;
    workers.start(Math.floor(this.expectedStates / this.statesPerWorker));
    if (this.version !== graph.version) {
      this.version = graph.version;
      this.configured = 0;
      queue.signals[Signal.version]++;
    }
    const { edges, regions } = graph;
    while (this.configured < workers.size) {
      const thread = ++this.configured;
      workers.configure({
        version: queue.signals[Signal.version],
        thread,
        queue,
        nextState: graph.nextState.forWorker?.(thread),
        store: graph.expander.set.shared,
        regions,
        edges: edges && {
          starts: sent(edges.starts),
          pool: sent(edges.pool),
          safe: edges.safe,
          top: edges.top,
          stride: edges.stride,
        },
      });
    }
  }

  /** The workers carry on while this yields. */
  *run(job: number, items: number): Work {
    const { graph, workers, queue } = this;
    const { signals, blocks } = queue;
    this.configureWorkers();
    const count = Math.min(workers.size + 1, items);
    signals[Signal.job] = job;
    signals[Signal.blocks] = count;
    for (let block = 0; block < count; block++) {
      blocks[BLOCK_WORDS * block] = Math.floor((items * block) / count);
      blocks[BLOCK_WORDS * block + 1] = Math.floor((items * (block + 1)) / count);
    }
    signals[Signal.reports] = signals[Signal.halt] = signals[Signal.failed] = 0;
    if (job === Job.cycles)
      signals[Signal.allowance] = Math.min(2 ** 30, graph.budget.availableBytes / 1024 / (workers.size + 1));
    this.isOpen = true;
    Atomics.store(signals, Signal.open, 1);
    Atomics.add(signals, Signal.epoch, 1);
    Atomics.notify(signals, Signal.epoch, count - 1);

    const own = new Worker(queue, 0, graph.expander, graph.writer);
    for (let work = own.work(); work > 0; work = own.work()) yield work;
    while (!this.settle()) yield;
  }

  /** Lets nobody else join, and sleeps a little while any worker is still at it. Returns whether all are done. */
  private settle(): boolean {
    const { signals } = this.queue;
    Atomics.store(signals, Signal.open, 0);
    const active = Atomics.load(signals, Signal.active);
    if (active > 0) waitWhile(signals, Signal.active, active, WAIT_MILLISECONDS);
    this.isOpen = Atomics.load(signals, Signal.active) > 0;
    // A worker that failed or died in a job has taken some of its items with it.
    if (signals[Signal.failed] || (this.isOpen && this.workers.hasLostWorker)) throw new LimitReached("a worker thread failed");
    return !this.isOpen;
  }

  *resize(tasks: readonly Resize[]): Work {
    for (const resize of tasks)
      yield* this.shares(resize.items) ? this.run(resize.task, resize.items) : this.graph.store.resize([resize]);
  }

  /** Visits the items of the last job that nobody took, last first. */
  forEachItemLeft(visit: (item: number) => void): void {
    const { signals, blocks } = this.queue;
    for (let at = BLOCK_WORDS * (signals[Signal.blocks] - 1); at >= 0; at -= BLOCK_WORDS) {
      for (let item = blocks[at + 1] - 1; item >= blocks[at]; item--) visit(item);
    }
  }

  /** It passes the new states on to the graph, thread by thread, so that each thread's end up in its own block again. */
  forEachReport(visit: (kind: number, from: number, to: number) => void): void {
    const { signals, reports } = this.queue;
    const starts = Array.from({ length: signals[Signal.reports] }, (_, index) => REPORT_WORDS * index);
    if (this.workers.size > 1) starts.sort((first, second) => reports[first] - reports[second]);
    for (const at of starts) {
      if (reports[at + 1] !== Report.discovered) visit(reports[at + 1], reports[at + 2], reports[at + 3]);
      else this.graph.discover(reports[at + 2], reports[at + 3], reports[at + 4], reports[at + 5]);
    }
  }

  /** Breaks off any job, so that the store can be read or given to another search. */
  halt(): void {
    if (!this.isOpen) return;
    const { signals } = this.queue;
    Atomics.store(signals, Signal.halt, Halt.now);
    Atomics.store(signals, Signal.open, 0);
    const patience = this.workers.hasLostWorker ? HALT_AFTER_DEATH_MILLISECONDS : HALT_MILLISECONDS;
    for (let active = Atomics.load(signals, Signal.active); active > 0; active = Atomics.load(signals, Signal.active)) {
      if (Atomics.wait(signals, Signal.active, active, patience) !== "timed-out") continue;
      this.workers.hasLostWorker = true;
      break;
    }
    this.isOpen = false;
  }
}
