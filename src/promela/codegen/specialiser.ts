import type { Rules } from "../analysis/rules.js";
import { valuesIn } from "../interpreter/inspect.js";
import type { State, Stepper } from "../interpreter/stepper.js";
import type { Statement, Variable } from "../model/model.js";
import { buildConverter } from "./converter.js";
import { buildKernel, type Kernel } from "./kernel.js";
import { Fitting } from "./layout/fitting.js";
import type { Layout } from "./layout/layout.js";
import { Scout } from "./scouting.js";
import type { Tuning } from "./tuning.js";

/** Keeps a kernel for one check that has room for every state that the stepper has produced. */
export class Specialiser {
  private readonly fitting: Fitting;
  private readonly scout: Scout;
  private readonly converters = new Map<Layout, Map<Layout, WebAssembly.Module>>();
  /** The newest. */
  kernel?: Kernel;

  constructor(
    readonly stepper: Stepper,
    readonly rules: Rules,
    readonly initial: State,
    private readonly tuning: Tuning,
    /** Whether successors name their source. */
    private readonly parents: boolean,
  ) {
    const { system, layout, marks } = stepper;
    this.scout = new Scout(stepper, rules);
    const unwritten = system.model.globals.variables.filter((variable) => !system.written.has(variable));
    const constants = new Map<Variable, number[]>(unwritten.map((variable) => [variable, valuesIn(layout, initial, variable)]));
    this.fitting = new Fitting(system, rules, marks, constants, {
      slots: layout.unitsByPid.length,
      specialisedTransitions: tuning.specialisedTransitions,
    });
  }

  /** `recent` are states to scout from if a new kernel is needed. */
  kernelFor(recent: readonly State[]): Kernel {
    if (this.kernel && this.fitting.isSufficient()) return this.kernel;
    // Values that turn up now need no refit later.
    this.scout.walk(recent.length > 0 ? recent : [this.initial], this.tuning.scoutingWork);
    const executed = this.stepper.marks.executed();
    // Only `safety` reports the statements that it never reached.
    const statements: readonly Statement[] = this.rules.claim || this.rules.cycles ? [] : this.stepper.system.model.statements;
    const unreached = new Set(statements.filter((statement) => !executed.has(statement)));
    this.kernel = buildKernel(this.fitting.refit(), this.rules, unreached, this.parents);
    return this.kernel;
  }

  /** Makes the next kernel the last that any value can call for. */
  stopFitting(): void {
    this.fitting.declaredWidths = true;
    this.kernel = undefined;
  }

  converter(from: Layout, to: Layout): WebAssembly.Module {
    const fromHere = this.converters.get(from) ?? new Map<Layout, WebAssembly.Module>();
    const module = fromHere.get(to) ?? buildConverter(from, to);
    this.converters.set(from, fromHere.set(to, module));
    return module;
  }
}
