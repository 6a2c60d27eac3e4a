// The meaning of a flat model, one state at a time, without diagrams.
import type { Interpreter, Random, Run, State, Step } from "../../language/interpreter.js";
import type { Display } from "../../language/model.js";
import type { Checkpoint } from "../../text/checkpoint.js";
import type { Constraint, SmvModel } from "../model/model.js";
import type { Reading, Term } from "../model/terms.js";
import type { Variable } from "../model/variables.js";
import { bitsFor, positionOf, valueAt, valueText } from "../model/variables.js";
import { Backtracking } from "./solutions.js";
import { Valuation } from "./valuation.js";

const CELL_BITS = 30;
/** Completing a lasso gives up at this many steps more than it had. */
const MOST_ADDED_STEPS = 2000;

/** The values of some variables. */
export type Assignment = ReadonlyMap<Variable, bigint>;

/** A run of some of the variables. Each step has the inputs and the state that it leads to. */
export interface PartialRun {
  readonly initial: Assignment;
  readonly steps: readonly Assignment[];
  readonly loop?: number;
}

/** A row has the position of each value in its domain, in as many cells as that takes. */
class RowFormat {
  private readonly widths: readonly number[];
  private readonly length: number;

  constructor(readonly readings: readonly Reading[]) {
    this.widths = readings.map(({ variable }) => Math.max(1, Math.ceil(bitsFor(variable.domain) / CELL_BITS)));
    this.length = this.widths.reduce((sum, width) => sum + width, 0);
  }

  /** Whether the row is one of this format. */
  load(row: ArrayLike<number>, valuation: Valuation): boolean {
    if (row.length !== this.length) return false;
    let at = 0;
    return this.readings.every((reading, index) => {
      let position = 0n;
      for (let cell = 0; cell < this.widths[index]; cell++, at++) {
        if (!Number.isInteger(row[at]) || row[at] < 0 || row[at] >= 2 ** CELL_BITS) return false;
        position |= BigInt(row[at]) << BigInt(CELL_BITS * cell);
      }
      valuation.set(reading, valueAt(reading.variable.domain, position));
      return position < reading.variable.domain.size;
    });
  }

  rowOf(valuation: Valuation): number[] {
    const row: number[] = [];
    for (const [index, reading] of this.readings.entries()) {
      const position = positionOf(reading.variable.domain, valuation.get(reading) ?? 0n);
      for (let cell = 0; cell < this.widths[index]; cell++)
        row.push(Number(BigInt.asUintN(CELL_BITS, position >> BigInt(CELL_BITS * cell))));
    }
    return row;
  }
}

export class SmvInterpreter implements Interpreter<Term> {
  readonly deadEnds = "ignored";
  readonly justice: SmvModel["justice"];
  readonly compassion: SmvModel["compassion"];
  private readonly source: RowFormat;
  private readonly label: RowFormat;
  private readonly target: RowFormat;
  private starting?: Backtracking;
  private stepping?: Backtracking;

  constructor(
    private readonly model: SmvModel,
    private readonly checkpoint: Checkpoint,
  ) {
    ({ justice: this.justice, compassion: this.compassion } = model);
    const formatOf = (isInput: boolean, isNext: boolean): RowFormat =>
      new RowFormat(
        model.variables
          .filter(({ role }) => (role === "input") === isInput)
          .map((variable) => model.terms.variable(variable, isNext)),
      );
    [this.source, this.label, this.target] = [formatOf(false, false), formatOf(true, false), formatOf(false, true)];
  }

  /** Nothing if a row is not of this model. */
  private valuationOf(state: State, step?: Step): Valuation | undefined {
    const valuation = new Valuation();
    const isValid =
      this.source.load(state, valuation) &&
      (!step || (this.label.load(step.label, valuation) && this.target.load(step.target, valuation)));
    return isValid ? valuation : undefined;
  }

  private satisfies(constraints: readonly Constraint[], state: State, step?: Step): boolean {
    const valuation = this.valuationOf(state, step);
    return valuation !== undefined && constraints.every(({ term }) => valuation.evaluate(term) === 1n);
  }

  isInitial(state: State): boolean {
    return this.satisfies(this.model.initial, state);
  }

  isStep(source: State, step: Step): boolean {
    return this.satisfies(this.model.transitions, source, step);
  }

  isTrue(proposition: Term, state: State, step?: Step): boolean {
    return this.valuationOf(state, step)?.evaluate(proposition) === 1n;
  }

  *initialStates(random?: Random, given?: Assignment): Generator<State> {
    const { readings } = this.source;
    const valuation = new Valuation();
    for (const reading of readings) valuation.set(reading, given?.get(reading.variable));
    this.starting ??= new Backtracking(this.model.initial, readings, this.checkpoint);
    for (const _ of this.starting.solutions(valuation, random)) yield Int32Array.from(this.source.rowOf(valuation));
  }

  *stepsFrom(state: State, random?: Random, given?: Assignment): Generator<Step> {
    const { label, target } = this;
    const unknowns = [...label.readings, ...target.readings];
    const valuation = this.valuationOf(state) ?? new Valuation();
    if (given) for (const reading of unknowns) valuation.set(reading, given.get(reading.variable));
    this.stepping ??= new Backtracking(this.model.transitions, unknowns, this.checkpoint);
    for (const _ of this.stepping.solutions(valuation, random))
      yield { label: label.rowOf(valuation), target: Int32Array.from(target.rowOf(valuation)) };
  }

  /**
   * Gives values to the other variables, which must have nothing but assignments. A loop goes round until they repeat too,
   * and there is no result if that takes long.
   */
  complete(partial: PartialRun): Run | undefined {
    const [initial] = this.initialStates(undefined, partial.initial);
    const steps: Step[] = [];
    const rounds = new Map<string, number>();
    for (let at = 0, state = initial; steps.length <= partial.steps.length + MOST_ADDED_STEPS; at++) {
      if (!state) throw new Error("the interpreter cannot follow a run that the symbolic search has found");
      if (at === partial.steps.length && partial.loop === undefined) return { initial, steps };
      if (at === partial.steps.length) at = partial.loop ?? 0;
      if (at === partial.loop) {
        const loop = rounds.get(String(state));
        if (loop !== undefined) return { initial, steps, loop };
        rounds.set(String(state), steps.length);
      }
      const [step] = this.stepsFrom(state, undefined, partial.steps[at]);
      steps.push(step);
      state = step?.target;
    }
    return undefined;
  }

  get display(): Display {
    const { symbols, selector, processes } = this.model;
    const valuesIn = (format: RowFormat, row: ArrayLike<number>): [Variable, string][] => {
      const valuation = new Valuation();
      format.load(row, valuation);
      return format.readings.map((reading) => [
        reading.variable,
        valueText(reading.variable.type, valuation.get(reading) ?? 0n, symbols),
      ]);
    };
    return {
      style: "variables",
      names: this.source.readings.map(({ variable }) => variable.name),
      valuesIn: (state) => valuesIn(this.source, state).map(([, text]) => text),
      describe: (_, { label }) => {
        const inputs = valuesIn(this.label, label);
        const running = inputs.find(([variable]) => variable === selector);
        return {
          action: running && processes[Number(running[1])],
          inputs: inputs.filter((input) => input !== running).map(([{ name }, text]) => [name, text]),
        };
      },
    };
  }
}
