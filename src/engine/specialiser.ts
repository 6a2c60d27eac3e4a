import type { Statement, Variable } from "../model/model.js";
import { buildConverter } from "./converter.js";
import { valuesIn } from "./inspect.js";
import { buildKernel, type Kernel } from "./kernel.js";
import { Fitting } from "./layout/fitting.js";
import type { Layout } from "./layout/layout.js";
import { Header } from "./layout/roomy.js";
import { seededRandom } from "./random.js";
import type { State, Stepper } from "./stepper.js";
import type { Rules } from "./system.js";
import type { Tuning } from "./tuning.js";

const LONGEST_WALK = 500;
const URGES = 32;
const WALKING: Rules = { assertions: false, endStates: false, trace: false, stutter: false, fair: false };

/** Keeps a kernel for one check that has room for every state that the stepper has produced. */
export class Specialiser {
  private readonly fitting: Fitting;
  private readonly random = seededRandom(1);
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
    const unwritten = system.model.globals.variables.filter((variable) => !system.written.has(variable));
    const constants = new Map<Variable, number[]>(unwritten.map((variable) => [variable, valuesIn(layout, initial, variable)]));
    this.fitting = new Fitting(system, rules, marks, constants, {
      slots: layout.unitsByPid.length,
      specialisedTransitions: tuning.specialisedTransitions,
    });
  }

  /** Random walks show the stepper values that the search will only meet later, which saves refits. */
  private scout(starts: readonly State[]): void {
    const { stepper, random } = this;
    const rules = { ...WALKING, assertions: this.rules.assertions };
    const limit = stepper.work + this.tuning.scoutingWork;
    while (stepper.work < limit) {
      let state: State | undefined = starts[random(starts.length)];
      // Favouring some processes fills channels and drives counters further than a fair walk does.
      const urges = Array.from({ length: URGES }, () => 1 + random(4) ** 3);
      const urgeOf = (move: State): number =>
        move[Header.faultSite] === 0 ? urges[move[Header.mover] % URGES] * (1 + random(16)) : 0;
      for (let length = 0; state && length < LONGEST_WALK && stepper.work < limit; length++) {
        const moves: State[] = stepper.moves(rules, state);
        const draws = moves.map(urgeOf);
        const highest = draws.reduce((most, draw) => Math.max(most, draw), 1);
        state = moves[draws.indexOf(highest)];
      }
    }
  }

  /** `recent` are states to scout from if a new kernel is needed. */
  kernelFor(recent: readonly State[]): Kernel {
    if (this.kernel && this.fitting.isSufficient()) return this.kernel;
    this.scout(recent.length > 0 ? recent : [this.initial]);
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
