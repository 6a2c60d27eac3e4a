// Puts an SMV model's questions to the symbolic engine.

import type { Work } from "../budget/work.js";
import type { Question } from "../language/check.js";
import type { Answer, Solver, SolverContext, SolverStatistics } from "../language/solver.js";
import { NO_INITIAL_STATE } from "../language/solver.js";
import { withoutNegation } from "../logic/ctl.js";
import type { BddTuning } from "../symbolic/bdd/bdd.js";
import { BDD_TUNING, Bdd, next, not, now } from "../symbolic/bdd/bdd.js";
import type { BinaryRun, BinarySystem } from "../symbolic/bdd/system.js";
import { FALSE } from "../symbolic/bdd/table.js";
import type { Node } from "../symbolic/diagrams/forest.js";
import { coneOf } from "./encoding/cone.js";
import { Encoding } from "./encoding/encoding.js";
import { systemOf } from "./encoding/system.js";
import type { Assignment, PartialRun, SmvInterpreter } from "./interpreter/interpreter.js";
import type { SmvCheck, SmvModel } from "./model/model.js";
import type { Term } from "./model/terms.js";
import type { Variable } from "./model/variables.js";
import { bitsFor, valueText } from "./model/variables.js";

export interface SmvTuning extends BddTuning {
  /** A cone of influence is only used if it leaves out so many bits. */
  readonly leastSavedBits: number;
}

const TUNING: SmvTuning = { ...BDD_TUNING, leastSavedBits: 16 };
const MOST_SHOWN_VALUES = 12;
/** The systems of older cones are dropped. */
const MOST_SLICES = 4;

/** The system of a cone of influence. */
interface Slice {
  readonly cone: ReadonlySet<Variable>;
  readonly system: BinarySystem;
  hasWarned?: boolean;
}

const HOLDS_BACKWARDS: Answer = {
  result: "holds",
  message: "a search back from the states that violate it meets no initial state, so not all states were counted",
};

/** The condition that must be true everywhere, if a question asks no more than that. It needs no fair paths, nor all the states. */
function invariantOf(question: Question<Term>, nodeOf: (term: Term) => Node, system: BinarySystem): Node | undefined {
  if (question.kind === "invariant") return nodeOf(question.proposition);
  if (question.kind !== "ctl" || !system.isUnconstrained) return undefined;
  const [outer, isPositive] = withoutNegation(question.formula, true);
  const [goal, isWanted] = outer.kind === "EU" && !outer.before && !isPositive ? withoutNegation(outer.operand, true) : [];
  if (goal?.kind !== "condition") return undefined;
  return isWanted ? not(nodeOf(goal.condition)) : nodeOf(goal.condition);
}

export class SmvSolver implements Solver<Term> {
  private made?: Encoding;
  /** The one that was used last comes first. */
  private slices: Slice[] = [];

  constructor(
    private readonly model: SmvModel,
    private readonly interpreter: SmvInterpreter,
    private readonly context: SolverContext,
    private readonly tuning: SmvTuning = TUNING,
  ) {}

  private get encoding(): Encoding {
    if (!this.made) {
      this.made = new Encoding(new Bdd(this.context.budget, this.tuning), this.model);
      this.made.bdd.holders.push(() => this.slices.flatMap(({ system }) => system.nodes));
    }
    return this.made;
  }

  get statistics(): SolverStatistics {
    const table = this.made?.bdd.table;
    return { states: this.slices[0]?.system.states ?? 0, nodes: table?.count ?? 0, memoryBytes: table?.bytes ?? 0 };
  }

  release(): void {
    this.made?.bdd.release();
  }

  /** Leaves the diagrams as it found them, even if the work is dropped. */
  private *scoped<Result>(work: Work<Result>): Work<Result> {
    const { bdd } = this.encoding;
    const [leave, holders] = [bdd.scope(), bdd.holders.length];
    try {
      return yield* work;
    } finally {
      leave();
      bdd.holders.length = holders;
    }
  }

  /** One that has all of these variables, and few others unless it is ready. */
  private *sliceWith(wanted: ReadonlySet<Variable>): Work<Slice> {
    const { model, tuning } = this;
    const savesLittle = (variables: Iterable<Variable>): boolean =>
      [...variables].reduce((bits, variable) => bits + (wanted.has(variable) ? 0 : bitsFor(variable.domain)), 0) <
      tuning.leastSavedBits;
    const covering = this.slices.filter(({ cone }) => [...wanted].every((variable) => cone.has(variable)));
    let slice = covering.find(({ cone, system }) => savesLittle(cone) || cone.size <= wanted.size * (system.isExplored ? 2 : 1));
    if (!slice) {
      const cone = savesLittle(model.variables) ? new Set(model.variables) : wanted;
      slice = { cone, system: yield* systemOf(model, cone, this.encoding) };
    }
    this.slices = [...new Set([slice, ...this.slices])].slice(0, MOST_SLICES);
    return slice;
  }

  *count(): Work<bigint> {
    const slice = yield* this.scoped(this.sliceWith(new Set(this.model.variables)));
    yield* this.scoped(this.explore(slice));
    return slice.system.states;
  }

  private *explore(slice: Slice): Work {
    const { system, cone } = slice;
    const { model, encoding } = this;
    yield* system.explore();
    const [first, step] = [model.initial, model.transitions].map((constraints) => constraints.find(({ assigns }) => !assigns));
    if (system.initial === FALSE && first)
      this.context.warn({
        code: "no-initial-state",
        span: first.span,
        message: "the model has no initial state",
        hint: "its `INIT`, `INVAR` and `init` contradict each other",
      });
    const dead = slice.hasWarned ? undefined : system.deadEnd();
    slice.hasWarned = true;
    if (!dead || !step) return;
    const values = model.variables
      .filter((variable) => cone.has(variable) && variable.role !== "input")
      .map(
        (variable) =>
          `${variable.name} = ${valueText(
            variable.type,
            encoding.decode(variable, (bit) => dead[bit]),
            model.symbols,
          )}`,
      );
    const shown = values.length > MOST_SHOWN_VALUES ? [...values.slice(0, MOST_SHOWN_VALUES), "..."] : values;
    this.context.warn({
      code: "dead-end",
      span: step.span,
      message: `a reachable state has no successor: ${shown.join(", ")}`,
      hint: "CTL and LTL ignore the runs that end; `--check deadlock-free` shows the way there",
    });
  }

  *answer(check: SmvCheck): Work<Answer> {
    for (const variables of [coneOf(this.model, check.terms), new Set(this.model.variables)]) {
      const slice = yield* this.scoped(this.sliceWith(variables));
      const outcome = yield* this.scoped(this.judge(check, slice));
      if ("result" in outcome) return outcome;
      const run = this.interpreter.complete(this.partialRunOf(outcome, slice));
      if (run) return { result: "violated", run };
    }
    throw new Error("a lasso of the whole model does not close");
  }

  private *judge({ question, terms, distance }: SmvCheck, slice: Slice): Work<Answer | BinaryRun> {
    const { system } = slice;
    const nodes = yield* this.encoding.conditions(terms);
    const byTerm = new Map(terms.map((term, index) => [term, nodes[index]]));
    const nodeOf = (term: Term): Node => byTerm.get(term) ?? FALSE;
    const invariant = question.kind === "deadlock-free" ? yield* system.statesWithStep() : invariantOf(question, nodeOf, system);
    const run =
      invariant === undefined
        ? undefined
        : yield* system.refuteInvariant(invariant, question.kind === "invariant" && !!question.readsStep);
    if (run) return run;
    if (invariant !== undefined && !system.isExplored && system.initial !== FALSE) return HOLDS_BACKWARDS;
    yield* this.explore(slice);
    if (system.initial === FALSE) return NO_INITIAL_STATE;
    if (invariant !== undefined) return { result: "holds" };
    if (!(yield* system.hasFairPath(question.kind === "ltl"))) {
      const isFair = this.model.justice.length > 0 || (question.kind === "ltl" && this.model.compassion.length > 0);
      const reason = isFair ? "no infinite path meets the fairness constraints" : "every path ends in a state with no successor";
      return { result: "incomplete", message: `${reason}, so any formula would hold` };
    }
    if (question.kind === "ctl") return (yield* system.refuteCtl(question.formula, nodeOf)) ?? { result: "holds" };
    if (question.kind === "ltl") return (yield* system.refuteLtl(question.formula, nodeOf)) ?? { result: "holds" };
    const value = distance && (yield* system.distance(distance.which, distance.ends, nodeOf));
    return value === undefined
      ? { result: "incomplete", message: "the maximum is undefined, since no fair run has its start or none has its end" }
      : { result: "holds", value };
  }

  private partialRunOf({ initial, edges, loop }: BinaryRun, { cone }: Slice): PartialRun {
    const decoded = (bitValue: (bit: number, variable: Variable) => number): Assignment =>
      new Map([...cone].map((variable) => [variable, this.encoding.decode(variable, (bit) => bitValue(bit, variable))]));
    const steps = edges.map((edge) => decoded((bit, { role }) => edge[role === "input" ? now(bit) : next(bit)]));
    return { initial: decoded((bit) => initial[bit]), steps, loop };
  }
}
