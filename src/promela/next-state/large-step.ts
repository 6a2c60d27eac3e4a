// A macro step of any size on a kernel. The kernel schedules it, and pauses to hand its successors over in pieces.

import type { Budget } from "../../budget/budget.js";
import type { Piece } from "../../lts/next-state.js";
import { successorWordsOf } from "../../lts/next-state.js";
import { growTo } from "../../wasm/module.js";
import { BATCH } from "../codegen/kernel.js";
import { FRAME_BYTES, Stopped, Visit, writeBottom } from "../codegen/macro-step.js";
import { Met, StepGraph } from "../interpreter/step-graph.js";
import type { KernelRunner } from "./kernel-runner.js";

/** It pauses after about this many words of the states inside the step, even if none has led to a successor. */
const PIECE_WORDS = 2 ** 16;

/** Hears of the loops inside a step. */
export interface LoopListener {
  /** An entry of the stack, at this index, is one that the step has come back to. */
  onLoop(words: Int32Array, entry: number): void;
  /** Some loop has no way out. */
  onEndless(): void;
}

/** Returns false if the kernel cannot finish the step, which then has a fault, a value with no room, or a loop and no listener. */
export function* largeStep(
  runner: KernelRunner,
  state: Int32Array,
  budget: Budget,
  loops?: LoopListener,
): Generator<Piece<never>, boolean> {
  const { kernel, memory } = runner.shared;
  const { stack, entryBytes, identityWords, turnBytes, successors } = kernel.buffers;
  const bytes = 4 * successorWordsOf(kernel.vector);
  const graph = new StepGraph(budget);
  let words = new Int32Array(memory.buffer);
  words.fill(0, stack / 4, (stack + entryBytes) / 4).set([kernel.firstTurn], stack / 4);
  words.set(state, stack / 4 + 1);
  writeBottom(words, stack + entryBytes);
  const place = { cursor: stack, end: stack + entryBytes, depth: 0, out: successors };
  let [reserved, wordsLeft] = [0, 0];
  /** What it made of the state at which it has paused. */
  let answer: number | undefined;

  /** The depth of the last state that was expanded, and where the successors ended before that. */
  const last = { depth: 0, out: successors };
  const noteExit = (out: number): void => {
    if (out !== last.out) graph.exitFrom(last.depth);
  };

  runner.visitor = (entry, end, depth, out, isOnly) => {
    const isResuming = answer !== undefined;
    if (loops && !isResuming) noteExit(out);
    let own = answer ?? graph.enter(words, entry / 4, identityWords, depth, isOnly !== 0);
    if (loops && own === Met.loop) {
      loops.onLoop(words, entry / 4);
      own = Met.elsewhere;
    }
    answer = undefined;
    last.depth = own;
    last.out = out;
    wordsLeft -= identityWords;
    const isDue = wordsLeft < 0 || out - successors > BATCH.bytes || end - stack > reserved + turnBytes / 2;
    if (own !== Met.loop && (isResuming || !isDue)) return Math.max(Visit.skip, own);
    answer = own;
    Object.assign(place, { cursor: entry, end, depth, out });
    return Visit.pause;
  };
  try {
    for (;;) {
      const growth = Math.max(0, place.end - stack - reserved);
      const limit = stack + reserved + growth + turnBytes;
      budget.allocate(growth, () => growTo(memory, limit + 2 * entryBytes + FRAME_BYTES));
      reserved += growth;
      words = new Int32Array(memory.buffer);
      wordsLeft = PIECE_WORDS;
      const result = runner.code.resume(place.cursor, place.end, place.depth, limit);
      if (answer === Met.loop) return false;
      const out = result === Stopped.paused ? place.out : result;
      if (loops && result !== Stopped.paused) {
        noteExit(out);
        graph.backtrackTo(0);
        if (graph.foundEndless) loops.onEndless();
      }
      runner.code.finish(out);
      yield { kind: "successors", count: (out - successors) / bytes };
      if (result !== Stopped.paused) return true;
    }
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    return false;
  } finally {
    graph.release();
    budget.release(reserved);
  }
}
