// One thread's share of many random runs. It needs only the walker's code, so a worker thread does not read the model.

import type { Work } from "../../budget/work.js";
import { seededRandom } from "../../lts/random.js";
import { instantiate, type Module } from "../../wasm/module.js";
import { Ending, MAX_WALK, WalkLog } from "../codegen/move-selector.js";
import type { StepperExports } from "../codegen/stepper-module.js";
import { checkPasses } from "../interpreter/code-host.js";

/** The counters that the threads share. `failed` is the lowest run that has met an error, or else the number of runs. */
export const Count = { next: 0, failed: 1, done: 2, steps: 3, cutShort: 4, busy: 5, size: 6 } as const;
/** A thread takes as many runs at a time as come to about this many steps. */
const STEPS_PER_SHARE = 2 ** 14;

/** The code of a stepper that walks, with a memory for one thread. */
export interface WalkerCode {
  readonly module: Module<StepperExports>;
  readonly memory: WebAssembly.Memory;
  /** The addresses of the state and of the `WalkLog`. */
  readonly state: number;
  readonly log: number;
  readonly switches: readonly number[];
}

/** Plain data that can be sent to a thread. */
export interface Walks {
  readonly code: WalkerCode;
  readonly initial: Int32Array;
  readonly seed: number;
  readonly maxSteps: number;
  readonly counts: BigInt64Array;
}

/** The seed with which a simulation repeats this run. */
export function seedOfRun(seed: number, run: number): number {
  return seededRandom(seededRandom(seed + Math.floor(run / 2 ** 32))(2 ** 32) + (run % 2 ** 32))(2 ** 31);
}

export class WalkRunner {
  /** Those of the last run, without one that failed. */
  steps = 0;
  /** How its last slice ended. */
  ending: number = Ending.limit;
  private readonly exports: StepperExports;
  private readonly words: Int32Array;
  private readonly log: Int32Array;

  /** A long step calls `poll`, which may throw. */
  constructor(
    private readonly walks: Walks,
    poll: () => void,
  ) {
    const { module, memory, log, switches } = walks.code;
    const check = (passes: number): void => {
      checkPasses(passes);
      poll();
    };
    this.exports = instantiate(module, memory, { note: () => {}, visit: () => 0, poll: check });
    this.exports.configure(...switches);
    this.words = new Int32Array(memory.buffer);
    this.log = this.words.subarray(log / 4);
  }

  start(run: number): void {
    const { initial, code, seed } = this.walks;
    this.words.set(initial, code.state / 4);
    this.log[WalkLog.random] = seedOfRun(seed, run);
    this.steps = 0;
    this.ending = Ending.limit;
  }

  get goesOn(): boolean {
    return this.ending === Ending.limit && this.steps < this.walks.maxSteps;
  }

  /** Takes the next slice of the run, and gives its length. */
  advance(): number {
    const { code, maxSteps } = this.walks;
    const length = this.exports.walk(code.state, code.log, Math.min(MAX_WALK, maxSteps - this.steps), 0);
    this.steps += length;
    this.ending = this.log[WalkLog.ending];
    return length;
  }

  /** The mover and the partner of each step of the last slice, and then of one that failed. */
  get moves(): Int32Array {
    return this.log.subarray(WalkLog.moves);
  }

  private noteFailure(run: number): void {
    const { counts } = this.walks;
    for (let known = Atomics.load(counts, Count.failed); known > run; known = Atomics.load(counts, Count.failed))
      Atomics.compareExchange(counts, Count.failed, known, BigInt(run));
  }

  /** Takes runs until none is left below the first that fails, so the outcome does not depend on the threads. */
  *work(): Work {
    const { counts } = this.walks;
    const add = (counter: number, amount: number): number => Number(Atomics.add(counts, counter, BigInt(amount)));
    const limit = (): number => Number(Atomics.load(counts, Count.failed));
    add(Count.busy, 1);
    try {
      for (let share = 1; ; yield) {
        const first = add(Count.next, share);
        const end = Math.min(first + share, limit());
        if (first >= end) return;
        let [run, steps, cutShort] = [first, 0, 0];
        for (; run < end; run++) {
          for (this.start(run), this.advance(); this.goesOn && run < limit(); this.advance()) yield;
          steps += this.steps;
          if (this.ending === Ending.limit) cutShort++;
          else if (this.ending !== Ending.stuck) break;
        }
        add(Count.done, run - first);
        add(Count.steps, steps);
        add(Count.cutShort, cutShort);
        if (run < end) return this.noteFailure(run);
        share = Math.min(2 * share, Math.ceil((STEPS_PER_SHARE * share) / (steps + share)));
      }
    } finally {
      add(Count.busy, -1);
    }
  }
}

/** The life of a worker thread. It is stopped from outside. If it throws, its runs are missing from the count. */
export function serveWalks(walks: Walks): void {
  for (const _ of new WalkRunner(walks, () => {}).work());
}
