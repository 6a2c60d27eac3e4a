// Keeps a kernel for one check that has room for every value that has been seen.

import { LimitReached } from "../../budget/budget.js";
import type { VectorLayout } from "../../lts/next-state.js";
import type { Module } from "../../wasm/module.js";
import { CodeTooLarge } from "../../wasm/module.js";
import type { CheckConfig } from "../analysis/check-config.js";
import type { ConverterExports } from "../codegen/converter.js";
import { buildConverter } from "../codegen/converter.js";
import type { Kernel } from "../codegen/kernel.js";
import { buildKernel } from "../codegen/kernel.js";
import { Fitting, type SavedLayout } from "../codegen/layout/fitting.js";
import type { Layout } from "../codegen/layout/layout.js";
import { Profile } from "../codegen/profile.js";
import { codeMemory } from "../interpreter/code-host.js";
import { valuesIn } from "../interpreter/inspect.js";
import type { Sample } from "../interpreter/sampler.js";
import { RandomWalkSampler } from "../interpreter/sampler.js";
import type { State, Stepper } from "../interpreter/stepper.js";
import type { Statement, Variable } from "../model/model.js";

export interface KernelTuning {
  /** The stepper's work for the random walks before each kernel. */
  readonly samplingWork: number;
  /** Code for each pid is faster, but past this many repeated transitions it takes too long to compile. */
  readonly specialisedTransitions: number;
}

/** It fits layouts to what the stepper has seen. */
export function fittingFor(stepper: Stepper, config: CheckConfig, initial: State, specialisedTransitions: number): Fitting {
  const { system, layout, profile } = stepper;
  const unwritten = system.model.globals.variables.filter((variable) => !system.written.has(variable));
  const constants = new Map<Variable, number[]>(unwritten.map((variable) => [variable, valuesIn(layout, initial, variable)]));
  return new Fitting(system, config, profile, constants, { slots: layout.processesByPid.length, specialisedTransitions });
}

export class Specialiser {
  /** The newest. */
  kernel: Kernel;
  private readonly fitting: Fitting;
  /** Whether a limit has stopped the last build, so that `fitting` has more room than `kernel`. */
  private isBehind = false;
  private readonly sampler: RandomWalkSampler;
  private readonly layouts = new Map<VectorLayout, Layout>();
  private readonly converters = new Map<Layout, Map<Layout, Module<ConverterExports>>>();
  /** Of every kernel that has run, on any thread. */
  private readonly memories: WebAssembly.Memory[] = [];

  constructor(
    readonly stepper: Stepper,
    readonly config: CheckConfig,
    readonly initial: State,
    sample: Sample,
    private readonly tuning: KernelTuning,
  ) {
    this.sampler = new RandomWalkSampler(stepper, config);
    this.fitting = fittingFor(stepper, config, initial, tuning.specialisedTransitions);
    this.kernel = this.build(sample, false);
  }

  /** Builds a new kernel if the newest lacks room. `recent` are states near the values that it lacks room for. */
  refit(recent: Sample, inLargeStep: boolean): void {
    if (this.isBehind || !this.fitting.isSufficient()) this.kernel = this.build(recent, inLargeStep);
  }

  /** Builds the last kernel that any value can call for. */
  stopFitting(): void {
    this.fitting.declaredWidths = true;
    this.kernel = this.build([this.initial], false);
  }

  private build(recent: Sample, inLargeStep: boolean): Kernel {
    // Values that turn up now need no refit later.
    this.sampler.walk(recent, this.tuning.samplingWork);
    return this.compile(this.fitting.refit(inLargeStep));
  }

  save(vector: VectorLayout): SavedLayout {
    return this.fitting.save(this.layoutOf(vector));
  }

  /** The kernel may then lack room for the states of earlier ones. */
  restore(saved: SavedLayout): VectorLayout {
    this.kernel = this.compile(this.fitting.restore(saved));
    return this.kernel.vector;
  }

  private compile(layout: Layout): Kernel {
    const { stepper, config } = this;
    const executed = stepper.profile.executed();
    // Only `safety` reports the statements that it never reached.
    const statements: readonly Statement[] = config.claim || config.cycles ? [] : stepper.system.model.statements;
    const unreached = new Set(statements.filter((statement) => !executed.has(statement)));
    this.isBehind = true;
    try {
      const kernel = buildKernel(layout, config, unreached, stepper.budget.check);
      this.layouts.set(kernel.vector, layout);
      this.isBehind = false;
      return kernel;
    } catch (error) {
      throw error instanceof CodeTooLarge ? new LimitReached(error.message, { cause: error }) : error;
    }
  }

  layoutOf(vector: VectorLayout): Layout {
    const layout = this.layouts.get(vector);
    if (!layout) throw new Error("no kernel of this check has this layout");
    return layout;
  }

  converter(from: Layout, to: Layout): Module<ConverterExports> {
    const fromHere = this.converters.get(from) ?? new Map<Layout, Module<ConverterExports>>();
    const module = fromHere.get(to) ?? buildConverter(from, to);
    this.converters.set(from, fromHere.set(to, module));
    return module;
  }

  /** For one thread's kernels. */
  newMemory(): WebAssembly.Memory {
    const { budget } = this.stepper;
    const memory = budget.allocate(0, () => codeMemory(this.kernel.buffers.end, budget));
    this.memories.push(memory);
    return memory;
  }

  /** Tells the stepper which statements the kernels have run, and what they have truncated. */
  reportCoverage(): void {
    for (const memory of this.memories) this.stepper.profile.absorb(new Profile(this.stepper.system, memory).coverage);
  }
}
