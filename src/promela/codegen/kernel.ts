// The kernel: code for one check that takes whole macro steps from a batch of packed states.

import type { VectorLayout } from "../../lts/next-state.js";
import { labelledWordsOf, successorWordsOf } from "../../lts/next-state.js";
import type { Effect, Int } from "../../wasm/code.js";
import { NOTHING } from "../../wasm/code.js";
import type { Mutable } from "../../wasm/control.js";
import { after, bind, bindAll, forRange, jump, jumpIf, mutable, repeatWhile, steps, when } from "../../wasm/control.js";
import { above, add, divide, int, less, multiply, notEqual, or, shiftLeft, subtract } from "../../wasm/integers.js";
import { load, store } from "../../wasm/memory.js";
import type { Module } from "../../wasm/module.js";
import type { CheckConfig } from "../analysis/check-config.js";
import type { Statement } from "../model/model.js";
import type { Buffers, KernelExports } from "./kernel-target.js";
import { KernelTarget } from "./kernel-target.js";
import type { Layout } from "./layout/layout.js";
import { valueById } from "./lower/conditions.js";
import { finishState, takeTurn } from "./lower/scheduler.js";
import { resetGlobals } from "./lower/support.js";
import { firstTurnOf } from "./lower/target.js";
import { markBottom, schedule } from "./macro-step.js";
import { hasLabels } from "./vector-layout.js";

/** Enough successors for their cache misses to overlap, and few enough to stay in the cache themselves. */
export const BATCH = { successors: 4000, bytes: 2 ** 16, cost: 2 ** 18 };
/** A step that costs more than this, or copies more bytes, goes to the slow path, which can pause and joins paths that meet. */
const QUICK_STEP = { cost: 2 ** 20, bytes: 2 ** 28 };

/** Plain data that can be sent to a thread. */
export interface Kernel {
  readonly module: Module<KernelExports>;
  readonly vector: VectorLayout;
  readonly buffers: Buffers;
  /** Who moves first in a step. */
  readonly firstTurn: number;
  /** The ids of the conditions that `evaluate` knows. */
  readonly observed: readonly number[];
}

/** Writes the permutation too, if the successors have one. */
function finishSuccessor(target: KernelTarget, state: Int): Effect {
  const { vector, layout } = target;
  const { formerPids } = layout.system.addresses;
  const first = labelledWordsOf(vector);
  const offsets = Array.from({ length: successorWordsOf(vector) - first }, (_, word) => 4 * word);
  const identityAt = (pid: number): number => (0x03020100 + 0x01010101 * pid) | 0;
  return steps(
    ...offsets.map((pid) => store(0, formerPids + pid, identityAt(pid))),
    finishState(target, state),
    ...offsets.map((pid) => store(state, 4 * first + pid, load(0, formerPids + pid))),
  );
}

function finishStates(target: KernelTarget, from: Int, to: Int): Effect {
  return mutable(from, (next) => {
    const finish = finishSuccessor(target, next.value);
    const advance = next.set(add(next.value, 4 * successorWordsOf(target.vector)));
    return finish.pure ? NOTHING : repeatWhile(notEqual(next.value, to), () => steps(finish, advance));
  });
}

function quickStep(target: KernelTarget, config: CheckConfig, state: Int, out: Mutable, giveUp: Effect): Effect {
  const { buffers, stackTop, module } = target;
  const turn = int(firstTurnOf(config));
  // With fairness, everyone's turn writes to its state, so it needs a copy.
  const opening = hasLabels(config) && !config.claim ? target.push(state, turn) : takeTurn(target, state, turn, out);
  if (!target.usesStack) return opening;
  const allowance = int(Math.min(QUICK_STEP.cost, Math.ceil(QUICK_STEP.bytes / buffers.entryBytes)));
  const rest = module.function("rest of step", 2, "i32", (end, first) =>
    schedule(target, [int(buffers.stack), end, int(1), first], allowance, int(0)),
  );
  return steps(
    stackTop.set(int(buffers.stack)),
    opening,
    when(notEqual(stackTop.value, buffers.stack), () =>
      steps(
        markBottom(stackTop.value),
        out.set(rest(stackTop.value, out.value)),
        when(less(out.value, 0), () => giveUp),
      ),
    ),
  );
}

export function buildKernel(
  layout: Layout,
  config: CheckConfig,
  unreached: ReadonlySet<Statement>,
  checkpoint: () => void,
): Kernel {
  return kernelOf(new KernelTarget(layout, config, unreached, checkpoint), config);
}

/** The target must have been made for this configuration. */
export function kernelOf(target: KernelTarget, config: CheckConfig): Kernel {
  const { module, buffers, vector, batchCost } = target;
  const bytes = 4 * successorWordsOf(vector);
  const full = buffers.successors + Math.min(BATCH.bytes, BATCH.successors * bytes);
  const sourceAt = (index: Int, stride: Int): Int => add(multiply(index, stride), buffers.sources);
  const reset = steps(resetGlobals(target), store(0, buffers.done, 0), batchCost.set(int(0)));
  const { observed = [] } = config;
  if (observed.length > 0) {
    module.export("evaluate", 3, "none", (id, count, stride) =>
      steps(
        reset,
        forRange(0, count, (index) =>
          steps(
            bind(sourceAt(index, stride), (state) => store(index, buffers.successors, valueById(target, observed, id, state), 8)),
            store(0, buffers.done, add(index, 1)),
          ),
        ),
      ),
    );
  }
  module.export("generate", 2, "none", (count, stride) =>
    steps(
      reset,
      target.stackLimit.set(int(buffers.stack + buffers.turnBytes)),
      mutable(int(buffers.successors), (out) =>
        forRange(0, count, (index, end) =>
          steps(
            bindAll([sourceAt(index, stride), out.value], ([state, first]) =>
              steps(quickStep(target, config, state, out, jump(end)), finishStates(target, first, out.value)),
            ),
            store(shiftLeft(index, 2), buffers.ends, divide(subtract(out.value, buffers.successors), bytes)),
            store(0, buffers.done, add(index, 1)),
            jumpIf(or(above(out.value, full), above(batchCost.value, BATCH.cost)), end),
          ),
        ),
      ),
    ),
  );
  module.export("resume", 4, "i32", (cursor, end, depth, limit) =>
    after(
      steps(reset, target.stackLimit.set(limit)),
      schedule(target, [cursor, end, depth, int(buffers.successors)], int(0), int(1)),
    ),
  );
  module.export("finish", 1, "none", (end) => finishStates(target, int(buffers.successors), end));
  return { module: module.compile(), vector, buffers, firstTurn: firstTurnOf(config), observed: observed.map(({ id }) => id) };
}
