// Runs a kernel on one thread.

import type { NextState, OpenNextState, VectorLayout } from "../../lts/next-state.js";
import { instantiate } from "../../wasm/module.js";
import type { Kernel } from "../codegen/kernel.js";
import type { KernelExports } from "../codegen/kernel-target.js";
import type { Visitor } from "../codegen/macro-step.js";
import { Visit } from "../codegen/macro-step.js";
import { checkPasses, StepTooLong } from "../interpreter/code-host.js";

/** What a worker needs to make its own `KernelRunner`. */
export interface SharedKernel {
  readonly kernel: Kernel;
  readonly memory: WebAssembly.Memory;
}

const NO_VALUES = new Uint8Array(0);

export class KernelRunner implements NextState {
  readonly layout: VectorLayout;
  readonly sources: Int32Array;
  readonly maxSources: number;
  readonly successors: Int32Array;
  readonly ends: Int32Array;
  /** Hears of the states inside a step during `code.resume`. */
  visitor: Visitor = () => Visit.pause;
  readonly code: KernelExports;
  private readonly done: Int32Array;

  constructor(
    readonly shared: SharedKernel,
    poll: () => void,
  ) {
    const { kernel, memory } = shared;
    const { sources, maxSources, successors, successorBytes, ends, done } = kernel.buffers;
    this.layout = kernel.vector;
    this.maxSources = maxSources;
    this.sources = new Int32Array(memory.buffer, sources, (done - sources) / 4);
    this.successors = new Int32Array(memory.buffer, successors, successorBytes / 4);
    this.ends = new Int32Array(memory.buffer, ends, maxSources);
    this.done = new Int32Array(memory.buffer, done, 1);
    const visit: Visitor = (entry, end, depth, out, isOnly) => this.visitor(entry, end, depth, out, isOnly);
    this.code = instantiate(kernel.module, memory, {
      visit,
      poll(passes: number): void {
        checkPasses(passes);
        poll();
      },
    });
  }

  expand(count: number, stride: number): number {
    try {
      this.code.generate(count, 4 * stride);
    } catch (error) {
      // The slow path meets either again, and can tell what it means.
      if (!(error instanceof WebAssembly.RuntimeError || error instanceof StepTooLong)) throw error;
    }
    return this.done[0];
  }

  evaluate(proposition: number, count: number, stride: number): Uint8Array {
    if (!this.shared.kernel.observed.includes(proposition)) return NO_VALUES;
    try {
      this.code.evaluate(proposition, count, 4 * stride);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    }
    return new Uint8Array(this.successors.buffer, this.successors.byteOffset, this.done[0]);
  }
}

export const openKernel: OpenNextState = (shared, poll) => new KernelRunner(shared as SharedKernel, poll);
