// The explicit engine on a language's interpreter. A small graph of all states serves the next question too.

import { LIMITS, LimitReached } from "../../budget/budget.js";
import { inSlices, type Work } from "../../budget/work.js";
import type { Interpreter, Run, State, Step } from "../../language/interpreter.js";
import type { ModelCheck } from "../../language/model.js";
import type { Answer, Solver, SolverStatistics } from "../../language/solver.js";
import { NO_INITIAL_STATE } from "../../language/solver.js";
import { type Ctl, type PathFormula, subformulasOf, withoutNegation } from "../../logic/ctl.js";
import type { Formula } from "../../logic/formula.js";
import { FormulaTooLarge, translate } from "../../logic/translate.js";
import { explain } from "../../search/ctl/explain.js";
import { fairlyStayingIn, Labelling } from "../../search/ctl/labelling.js";
import type { Edge } from "../../search/explorer.js";
import { RecordedGraph, type StateSet } from "../../search/graph/recorded-graph.js";
import type { Finding, Search } from "../../search/search.js";
import type { StateGraph } from "../../search/state-graph.js";
import type { Resources } from "../resources.js";
import { REASONS } from "../results.js";
import { planSearch, type Question } from "../strategy.js";
import { DEFAULT_TUNING } from "../tuning.js";
import { ANY_RUN, type Failure, type Goal, InterpretedSystem, initialStatesOf } from "./interpreted-system.js";
import { isDeadEnd } from "./judge.js";

/** Of a model that is known to have no end, it looks at so many states or words, whichever is less. */
const OF_INFINITE = { states: 1_000_000, words: 2 ** 25 };
/** So many of a path's last states are compared with all before them. */
const COVER_TESTS = 32;
const SLICE_WORDS = 2 ** 12;
const NO_FAIR_RUN: Answer = { result: "incomplete", message: `${REASONS.noFairRun} exists` };

class Infinite extends LimitReached {}

type Condition = (state: State) => boolean;

/** Why the explicit engine cannot take a check, if it cannot. */
export function needsSymbolicEngine({ question }: ModelCheck): string | undefined {
  return question.kind === "other" ? "this check needs the symbolic engine" : undefined;
}

const isAboutOneState = (formula: Ctl<unknown>): boolean => subformulasOf(formula).every((part) => !("source" in part));

/** Writes the condition's value in each state. */
function* valuesOf(graph: StateGraph<Failure>, condition: Condition, values: StateSet): Work<StateSet> {
  const { set } = graph.expander;
  const [stride, words] = [set.readWords, graph.layout.stateWords - 1];
  yield* inSlices(graph.size, Math.ceil(SLICE_WORDS / stride), (from, to) => {
    const states = new Int32Array((to - from) * stride);
    for (let state = from, at = 0; state < to; state++, at += stride) {
      set.read(state, 1, states, at);
      values[state] = Number(condition(states.subarray(at, at + words)));
    }
  });
  return values;
}

export class ExplicitSolver implements Solver {
  /** Whether the model is known to have infinitely many states. */
  isInfinite = false;
  /** The share of the memory at which a search gives up. */
  memoryShare = 1;
  private search?: Search<Failure>;
  /** The last search, if it has stored every state. The next one takes over its memory. */
  private complete?: Search<Failure>;
  private initial?: readonly State[];

  /** Its resources must have one thread. */
  constructor(
    private readonly interpreter: Interpreter,
    private readonly resources: Resources,
  ) {}

  get statistics(): SolverStatistics {
    const { search } = this;
    if (!search) return { states: 0, memoryBytes: 0 };
    const { graph, explorer, totals, memoryBytes } = search;
    const matched = Math.max(0, totals.transitions - totals.states + graph.initialStates);
    return { ...totals, matched, depth: explorer.depth, stateBytes: 4 * graph.layout.stateWords, memoryBytes };
  }

  release(): void {
    this.search = undefined;
    if (!this.resources.keepsArenas) this.complete = undefined;
  }

  private get initialStates(): readonly State[] {
    this.initial ??= initialStatesOf(this.interpreter, this.resources.budget);
    return this.initial;
  }

  private *pumps({ graph }: Search<Failure>): Work<boolean> {
    const { interpreter } = this;
    const [, end = 0] = [...graph.reached()].at(-1) ?? [];
    if (!interpreter.covers || end === 0) return false;
    const path = (yield* graph.stemOf(end - 1)).map((state) => graph.vectorOf(state).subarray(0, -1));
    for (let later = path.length - 1; later >= Math.max(1, path.length - COVER_TESTS); later--, yield)
      if (path.slice(0, later).some((earlier) => interpreter.covers?.(path[later], earlier))) return true;
    return false;
  }

  /** Throws `Infinite` rather than go on for ever. */
  private *explore(question: Question, goal: Goal): Work<Search<Failure>> {
    const { resources } = this;
    if (question === "whole-graph" && this.complete?.graph.edges) {
      this.search = this.complete;
      return this.complete;
    }
    this.complete = undefined;
    const newSystem = (): InterpretedSystem => new InterpretedSystem(this.interpreter, this.initialStates, goal);
    const search = planSearch({ question, newSystem, choice: {}, tuning: DEFAULT_TUNING }, resources);
    this.search = search;
    const canEndEarly = question !== "whole-graph" && Object.keys(goal).length > 0;
    const most = canEndEarly ? Math.min(OF_INFINITE.states, OF_INFINITE.words / search.graph.layout.stateWords) : 0;
    let nextTest = 256;
    for (const _ of search.run()) {
      yield;
      if (search.finding || search.isOver) continue;
      const { states } = search.totals;
      if (states >= nextTest && !this.isInfinite) [this.isInfinite, nextTest] = [yield* this.pumps(search), 1.5 * states];
      if (this.isInfinite && states > most) throw new Infinite("the model has infinitely many states");
      if (search.memoryBytes > this.memoryShare * resources.budget.memoryBytes) throw new LimitReached(LIMITS.memory);
    }
    if (!search.finding && (question === "whole-graph" || question === "reachability")) this.complete = search;
    return search;
  }

  private *runOf({ graph, counterexample: { stem, cycle } }: Finding<Failure>): Work<Run> {
    const system = graph.system as InterpretedSystem;
    const steps: Step[] = [];
    let source = stem[0];
    const follow = function* (edges: readonly (Pick<Edge, "target"> & Partial<Edge>)[]): Work {
      for (const { target, label } of edges) {
        const vector = graph.vectorOf(target);
        const bits = label !== undefined && system.fairness ? graph.labels.bitsOf(label) : undefined;
        for (const edge of system.edgesFrom(graph.vectorOf(source))) {
          yield;
          if (!("state" in edge) || edge.location !== vector.at(-1) || edge.label !== (bits ?? edge.label)) continue;
          if (edge.state.some((value, slot) => value !== vector[slot])) continue;
          if (edge.step) steps.push({ label: [...edge.step.label], target: edge.state.slice() });
          break;
        }
        source = target;
      }
    };
    yield* follow(stem.slice(1).map((target) => ({ target })));
    const loop = cycle && steps.length;
    yield* follow(cycle ?? []);
    const failing = cycle ? undefined : graph.violations.get(source)?.step;
    return { initial: graph.vectorOf(stem[0]).slice(0, -1), steps: failing ? [...steps, failing] : steps, loop };
  }

  private *find(question: Question, goal: Goal): Work<Run | undefined> {
    if (this.complete && goal.failsAt) {
      this.search = this.complete;
      const { graph } = this.complete;
      const first = (yield* valuesOf(graph, goal.failsAt, new Uint8Array(graph.size))).indexOf(1);
      return first < 0 ? undefined : yield* this.runOf({ graph, counterexample: { stem: yield* graph.stemOf(first) } });
    }
    const finding = this.initialStates.length > 0 ? (yield* this.explore(question, goal)).finding : undefined;
    return finding && (yield* this.runOf(finding));
  }

  *count(): Work<bigint | "infinite"> {
    try {
      return this.initialStates.length === 0 ? 0n : BigInt((yield* this.explore("reachability", {})).totals.states);
    } catch (error) {
      if (error instanceof Infinite) return "infinite";
      throw error;
    }
  }

  *answer(check: ModelCheck): Work<Answer> {
    const { interpreter } = this;
    const { question } = check;
    const unless = (run?: Run): Answer => (run ? { result: "violated", run } : { result: "holds" });
    const message = needsSymbolicEngine(check);
    if (this.initialStates.length === 0) return NO_INITIAL_STATE;
    if (question.kind === "deadlock-free")
      return unless(yield* this.find("reachability", { failsAt: (state) => isDeadEnd(interpreter, state) }));
    if (question.kind === "invariant") {
      const fails = (state: State, step?: Step): boolean => !interpreter.isTrue(question.proposition, state, step);
      return unless(yield* this.find("reachability", question.readsStep ? { failsOn: fails } : { failsAt: fails }));
    }
    if (question.kind === "ltl") return yield* this.ltl(question.formula);
    return question.kind === "ctl" ? yield* this.ctl(question.formula) : { result: "incomplete", message };
  }

  private get isAlwaysFair(): boolean {
    const { deadEnds, justice, compassion } = this.interpreter;
    return deadEnds === "repeat" && justice.length + compassion.length === 0;
  }

  private *ltl(formula: Formula<unknown>): Work<Answer> {
    const { compassion } = this.interpreter;
    const question = compassion.length > 0 ? "strongly-fair-cycle" : "cycle";
    let automaton = ANY_RUN;
    try {
      automaton = translate({ kind: "not", operand: formula }, this.resources.budget.check);
    } catch (error) {
      throw error instanceof FormulaTooLarge ? new LimitReached("the formula is too large for the explicit engine") : error;
    }
    const run = yield* this.find(question, { cycles: { automaton, compassion } });
    if (run) return { result: "violated", run };
    if (this.isAlwaysFair) return { result: "holds" };
    return (yield* this.find(question, { cycles: { automaton: ANY_RUN, compassion } })) ? { result: "holds" } : NO_FAIR_RUN;
  }

  private isTrue(formula: Ctl<unknown>, state: State): boolean {
    if (formula.kind === "condition") return this.interpreter.isTrue(formula.condition, state);
    if (formula.kind === "and") return this.isTrue(formula.left, state) && this.isTrue(formula.right, state);
    return !this.isTrue(formula.operand, state);
  }

  /** The graph has a loop at a dead end that repeats, which `EX` must not see. */
  private overStates(root: Ctl<unknown>): Ctl<Condition> {
    const { interpreter } = this;
    const moves: Ctl<Condition> = { kind: "condition", condition: (state) => !isDeadEnd(interpreter, state) };
    const known = new Map<Ctl<unknown> | undefined, Ctl<Condition>>();
    const own = (formula?: Ctl<unknown>): Ctl<Condition> => known.get(formula) as Ctl<Condition>;
    const rewritten = (formula: Ctl<unknown>): Ctl<Condition> => {
      if (formula.kind === "condition") return { kind: "condition", condition: (state) => this.isTrue(formula, state) };
      if (formula.kind === "not") return { kind: "not", operand: own(formula.operand) };
      if (formula.kind === "and") return { kind: "and", left: own(formula.left), right: own(formula.right) };
      const path = { ...formula, operand: own(formula.operand), before: own(formula.before) };
      return formula.kind === "EX" && interpreter.deadEnds === "repeat" ? { kind: "and", left: moves, right: path } : path;
    };
    for (const formula of subformulasOf(root)) known.set(formula, rewritten(formula));
    return own(root);
  }

  private *ctl(formula: Ctl<unknown>): Work<Answer> {
    const [outer, wanted] = withoutNegation(formula, true);
    const { length } = this.initialStates;
    if (this.isAlwaysFair && length === 1 && outer.kind === "EU" && !outer.before && isAboutOneState(outer.operand)) {
      const run = yield* this.find("reachability", { failsAt: (state) => this.isTrue(outer.operand, state) });
      return { result: (run !== undefined) === wanted ? "holds" : "violated", run };
    }
    const { graph } = yield* this.explore("whole-graph", { cycles: { automaton: ANY_RUN, compassion: [] } });
    const recorded = new RecordedGraph(graph);
    const { deadEnds, justice } = this.interpreter;
    const isAllFair = deadEnds === "repeat" && justice.length === 0;
    const fair = isAllFair ? undefined : yield* fairlyStayingIn(recorded, recorded.newSet().fill(1));
    if (fair && !fair.subarray(0, graph.initialStates).includes(1)) return NO_FAIR_RUN;
    const labelling = new Labelling(recorded, fair, (condition: Condition) => valuesOf(graph, condition, recorded.newSet()));
    const root = fair ? whereFair(this.overStates(formula)) : this.overStates(formula);
    for (const part of subformulasOf(root)) yield* labelling.label(part);
    const holds = labelling.firstFalse(root) < 0;
    // One run says nothing of the other initial states.
    const counterexample = holds && (fair || length > 1) ? undefined : yield* explain(labelling, root);
    return { result: holds ? "holds" : "violated", run: counterexample && (yield* this.runOf({ graph, counterexample })) };
  }
}

/** True where the formula is, and where there is no fair run. */
function whereFair(formula: Ctl<Condition>): Ctl<Condition> {
  const source = { span: { file: { path: "", text: "" }, start: 0, end: 0 }, universal: false };
  const hasFairRun: PathFormula<Condition> = { kind: "EG", operand: { kind: "condition", condition: () => true }, source };
  return { kind: "not", operand: { kind: "and", left: { kind: "not", operand: formula }, right: hasFairRun } };
}
