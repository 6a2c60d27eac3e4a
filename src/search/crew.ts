import type { CompiledGraph } from "../store/compiled-graph.js";
import type { Host, WorkerHandle } from "../store/host.js";
import type { LaneSetup } from "../store/lane.js";
import { LimitReached } from "../wasm/limit.js";
import { newMemory } from "../wasm/module.js";
import { BLOCK_WORDS, type Board, type Briefing, newBoard, REPORT_WORDS, Signal, Trouble } from "./board.js";
import type { EdgeTable } from "./edge-table.js";

const WAIT_MILLISECONDS = 20;
/** A halted worker is done within one batch, unless it has died. */
const HALT_MILLISECONDS = 30_000;
/** Once one has died the count may never reach zero, but the others must still get out before the store is used again. */
const HALT_AFTER_DEATH_MILLISECONDS = 500;

/** The worker threads, as the main thread sees them. They serve all the checks of a model, and start only when they are needed. */
export class Crew {
  readonly board: Board = newBoard();
  /** Of the workers' kernels. */
  readonly memories: WebAssembly.Memory[] = [];
  private readonly workers: WorkerHandle[] = [];
  private briefed = 0;
  private setup?: LaneSetup;
  private died = false;
  private isOpen = false;

  /** `threads` counts the main one. */
  constructor(
    private readonly host: Host,
    readonly threads: number,
  ) {}

  /** Has up to `wanted` workers ready for this graph. */
  muster(wanted: number, graph: CompiledGraph, edges?: EdgeTable): void {
    const { board, workers, memories, host } = this;
    while (host.startWorker && workers.length < Math.min(wanted, this.threads - 1)) {
      try {
        memories[workers.length] = newMemory(0);
      } catch (error) {
        if (error instanceof RangeError) break;
        throw error;
      }
      const lane = workers.length + 1;
      workers.push(
        host.startWorker(() => {
          // One that never started has taken nothing with it.
          this.died ||= Atomics.load(board.serving, lane) === 1;
        }),
      );
    }
    const { setup } = graph.lane;
    if (setup !== this.setup) {
      this.setup = setup;
      this.briefed = 0;
      board.signals[Signal.version]++;
    }
    for (; this.briefed < workers.length; this.briefed++) {
      const memory = memories[this.briefed];
      graph.prepare(memory);
      const briefing: Briefing = { version: board.signals[Signal.version], board, setup, lane: this.briefed + 1, memory, edges };
      workers[this.briefed].post(briefing);
    }
  }

  /** Starts a job. It wakes this many workers, which must have been mustered. */
  open(job: number, items: number, workers: number): void {
    const { signals, blocks } = this.board;
    const count = Math.min(workers + 1, items);
    signals[Signal.job] = job;
    signals[Signal.blocks] = count;
    for (let block = 0; block < count; block++) {
      blocks[BLOCK_WORDS * block] = Math.floor((items * block) / count);
      blocks[BLOCK_WORDS * block + 1] = Math.floor((items * (block + 1)) / count);
    }
    signals[Signal.reports] = signals[Signal.halt] = signals[Signal.trouble] = 0;
    this.isOpen = workers > 0;
    if (!this.isOpen) return;
    Atomics.store(signals, Signal.open, 1);
    Atomics.add(signals, Signal.epoch, 1);
    Atomics.notify(signals, Signal.epoch, count - 1);
  }

  /** Lets nobody else join, and sleeps a little while any worker is still at it. Returns whether all are done. */
  settle(): boolean {
    if (!this.isOpen) return true;
    const { signals } = this.board;
    Atomics.store(signals, Signal.open, 0);
    const active = Atomics.load(signals, Signal.active);
    if (active > 0) Atomics.wait(signals, Signal.active, active, WAIT_MILLISECONDS);
    this.isOpen = Atomics.load(signals, Signal.active) > 0;
    // A worker that died in a job has taken some of its items with it.
    if (signals[Signal.trouble] === Trouble.failure || (this.isOpen && this.died))
      throw new LimitReached("a worker thread failed");
    if (signals[Signal.trouble] === Trouble.outOfMemory) throw new LimitReached("out of memory");
    return !this.isOpen;
  }

  /** Visits the items of the last job that nobody took, last first. */
  forEachItemLeft(visit: (item: number) => void): void {
    const { signals, blocks } = this.board;
    for (let at = BLOCK_WORDS * (signals[Signal.blocks] - 1); at >= 0; at -= BLOCK_WORDS) {
      for (let item = blocks[at + 1] - 1; item >= blocks[at]; item--) visit(item);
    }
  }

  /** Lane by lane, so that each lane's new states end up in its own block again. */
  forEachReport(visit: (kind: number, from: number, to: number) => void): void {
    const { signals, reports } = this.board;
    const starts: number[] = [];
    for (let index = 0; index < signals[Signal.reports]; index++) starts.push(REPORT_WORDS * index);
    if (signals[Signal.blocks] > 1) starts.sort((first, second) => reports[first + 3] - reports[second + 3]);
    for (const at of starts) visit(reports[at], reports[at + 1], reports[at + 2]);
  }

  /** Breaks off the job, so that the store can be read or given to another search. */
  halt(): void {
    const { signals } = this.board;
    Atomics.store(signals, Signal.halt, 1);
    Atomics.store(signals, Signal.open, 0);
    const patience = this.died ? HALT_AFTER_DEATH_MILLISECONDS : HALT_MILLISECONDS;
    for (let active = Atomics.load(signals, Signal.active); active > 0; active = Atomics.load(signals, Signal.active)) {
      if (Atomics.wait(signals, Signal.active, active, patience) !== "timed-out") continue;
      this.died = true;
      break;
    }
    this.isOpen = false;
  }

  dismiss(): void {
    for (const worker of this.workers.splice(0)) worker.stop();
  }
}
