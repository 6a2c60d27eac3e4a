// A check as a transition system on kernels. A vector is a packed state. What a kernel cannot do goes to the stepper.

import type { Fairness } from "../../lts/fairness.js";
import type { NextState, Piece, SlowPath, VectorLayout } from "../../lts/next-state.js";
import { successorWordsOf } from "../../lts/next-state.js";
import type { Storable } from "../../lts/storable.js";
import type { Module } from "../../wasm/module.js";
import { growTo, instantiate } from "../../wasm/module.js";
import type { CheckConfig } from "../analysis/check-config.js";
import type { ConverterExports } from "../codegen/converter.js";
import type { Coverage } from "../codegen/coverage.js";
import type { Kernel } from "../codegen/kernel.js";
import type { SavedLayout } from "../codegen/layout/fitting.js";
import type { Layout } from "../codegen/layout/layout.js";
import { Header } from "../codegen/layout/unpacked.js";
import { Profile } from "../codegen/profile.js";
import { fairnessOf } from "../codegen/vector-layout.js";
import type { Failure, Outcome } from "../interpreter/macro-step.js";
import type { State, Stepper } from "../interpreter/stepper.js";
import type { SharedKernel } from "./kernel-runner.js";
import { KernelRunner } from "./kernel-runner.js";
import { largeStep } from "./large-step.js";
import { portable } from "./portable-kernel.js";
import type { PromelaSystem } from "./promela-system.js";
import { MacroSteps, piecesOf, writeTrailer } from "./promela-system.js";
import type { Specialiser } from "./specialiser.js";

/** A step that takes the stepper more work than this counts as large. */
const SMALL_STEP_WORK = 2000;

/** One for each graph. Those of a check share their `Specialiser`, and so their layouts. */
export class KernelSystem implements PromelaSystem {
  readonly stepper: Stepper;
  readonly config: CheckConfig;
  readonly fairness?: Fairness;
  readonly hasSeparateRegions: boolean;
  /** By thread. */
  private readonly memories: WebAssembly.Memory[] = [];
  private readonly converters = new Map<Module<ConverterExports>, ConverterExports>();
  /** The kernel whose buffers the main thread's memory has. */
  private kernel: Kernel;

  constructor(private readonly specialiser: Specialiser) {
    ({ stepper: this.stepper, config: this.config, kernel: this.kernel } = specialiser);
    this.fairness = fairnessOf(this.stepper.system, this.config);
    this.hasSeparateRegions = this.config.cycles !== "no-progress";
  }

  get layout(): VectorLayout {
    return this.specialiser.kernel.vector;
  }

  get storable(): Storable<VectorLayout> {
    const { specialiser } = this;
    const { profile, system } = this.stepper;
    return {
      saveLayout: (layout) => specialiser.save(layout),
      restoreLayout: (saved) => specialiser.restore(saved as SavedLayout),
      notes() {
        specialiser.reportCoverage();
        return profile.coverage;
      },
      absorb: (notes) => profile.absorb(notes as Coverage),
      forProcess: () => portable(this.kernel, system, profile.areas),
    };
  }

  /** A thread's memory, made ready for the current kernel. */
  private memoryOf(thread: number): WebAssembly.Memory {
    const { stepper, kernel } = this;
    this.memories[thread] ??= this.specialiser.newMemory();
    const memory = this.memories[thread];
    // The main thread converts states where the stack starts.
    stepper.budget.allocate(0, () => growTo(memory, kernel.buffers.end + (thread === 0 ? 4 * stepper.layout.words : 0)));
    stepper.system.tables.writeTo(memory);
    return memory;
  }

  /** Copies states into the main thread's memory, and rewrites them at `target`. The strides are in words. */
  private convert(
    from: Layout,
    to: Layout,
    states: Int32Array,
    count: number,
    strides: readonly [number, number],
    target: number,
  ): Int32Array {
    const module = this.specialiser.converter(from, to);
    const converter = this.converters.get(module) ?? instantiate(module, this.memoryOf(0));
    this.converters.set(module, converter);
    const { buffer } = this.memories[0];
    const source = this.kernel.buffers.stack;
    const length = Math.min(states.length, (count - 1) * strides[0] + from.words);
    new Int32Array(buffer, source, length).set(states.subarray(0, length));
    converter.convert(source, 4 * strides[0], target, 4 * strides[1], count);
    return new Int32Array(buffer, target, count * strides[1]);
  }

  stateOf(vector: VectorLayout, packed: Int32Array): State {
    const { layout, slabs } = this.stepper;
    const from = this.specialiser.layoutOf(vector);
    const room = layout.frameOffsets[from.processesByPid.length] / 4;
    const words = this.convert(from, layout, packed, 1, [0, room], this.kernel.buffers.stack + 4 * from.words);
    words[Header.words] = layout.frameOffsets[layout.processCount.valueIn(words, 0)] / 4;
    return slabs.copy(words, 0, words[Header.words]);
  }

  private pack(outcome: Outcome, index: number): void {
    const { vector, buffers } = this.kernel;
    const words = successorWordsOf(vector);
    const to = this.specialiser.layoutOf(vector);
    writeTrailer(
      vector,
      outcome,
      this.convert(this.stepper.layout, to, outcome.state, 1, [0, words], buffers.successors + 4 * words * index),
      0,
    );
  }

  open(): NextState & SlowPath<Failure> {
    const { specialiser } = this;
    const { kernel } = specialiser;
    this.kernel = kernel;
    const runner = new KernelRunner({ kernel, memory: this.memoryOf(0) }, this.stepper.budget.check);
    const slowPath: SlowPath<Failure> = {
      initial: () => {
        this.pack({ state: specialiser.initial }, 0);
        return 1;
      },
      resolve: (vector) => this.resolve(runner, vector),
      convert: (from, states, count, stride) => {
        const [source, target] = [from, kernel.vector].map((vector) => specialiser.layoutOf(vector));
        this.convert(source, target, states, count, [stride, successorWordsOf(kernel.vector)], kernel.buffers.successors);
      },
      forWorker: (thread): SharedKernel => ({ kernel, memory: this.memoryOf(thread) }),
    };
    return Object.assign(runner, slowPath);
  }

  private *resolve(runner: KernelRunner, vector: Int32Array): Generator<Piece<Failure>> {
    const { specialiser, stepper, config, kernel } = this;
    if (yield* largeStep(runner, vector, stepper.budget)) return;
    yield { kind: "restart" };
    stepper.profile.absorbRanges(new Profile(stepper.system, runner.shared.memory));
    const source = this.stateOf(kernel.vector, vector);
    const steps = new MacroSteps(stepper, config);
    const small = stepper.within(SMALL_STEP_WORK, () => steps.small(source));
    const hasRoomFor = (outcomes: readonly Outcome[]): boolean => {
      specialiser.refit(outcomes.length > 0 ? outcomes.map(({ state }) => state) : [source], !small);
      return specialiser.kernel === kernel;
    };
    // If the kernel only lacked room, the next one will be far quicker at a large step than the stepper.
    if (!small && !hasRoomFor([])) return yield { kind: "relayout" };
    const capacity = Math.floor(runner.successors.length / successorWordsOf(kernel.vector));
    const write = (outcome: Outcome, index: number): void => this.pack(outcome, index);
    yield* piecesOf(small ? [small] : steps.any(source), { capacity, hasRoomFor, write });
  }
}
