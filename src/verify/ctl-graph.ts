// A model's whole graph, on which any number of CTL formulas can be judged.

import type { Work } from "../budget/work.js";
import { subformulasOf } from "../logic/ctl.js";
import type { Truths } from "../logic/evidence.js";
import type { CtlCheck } from "../promela/checks.js";
import { replaying } from "../promela/interpreter/replay.js";
import { sameState } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import type { Condition, Ctl } from "../promela/model/model.js";
import { explain } from "../search/ctl/explain.js";
import { fairlyStayingIn, Labelling } from "../search/ctl/labelling.js";
import { RecordedGraph, type StateSet } from "../search/graph/recorded-graph.js";
import type { ModelGraph } from "./model-graph.js";
import { readingsOf, runOf, stateOf } from "./model-graph.js";

/** A proposition has a run-time error in a state. */
class FaultAt extends Error {
  constructor(readonly state: number) {
    super();
  }
}

/** The formula's value with any run that explains it, or just the run to an error in one of its propositions. */
export interface Judgement {
  readonly value?: boolean;
  readonly run?: Run;
}

/** All the states of a model, on which formulas are judged one after the other. */
export interface CtlJudge {
  readonly memoryBytes: number;
  judge(formula: Ctl): Work<Judgement>;
  /** For the check whose formula was judged last. */
  truthsAlong(check: CtlCheck, run: Run): Work<Truths<Condition>>;
}

export class CtlGraph implements CtlJudge {
  private readonly recorded: RecordedGraph;
  private labelling?: Labelling<Condition>;

  /** The search must have come to its end, with a configuration that records the graph. */
  constructor(readonly graph: ModelGraph) {
    this.recorded = new RecordedGraph(graph);
  }

  get memoryBytes(): number {
    return this.recorded.memoryBytes;
  }

  private *valuesOf(condition: Condition): Work<StateSet> {
    const set = this.recorded.newSet();
    for (const reading of readingsOf(this.graph, condition)) {
      if ("fault" in reading) throw new FaultAt(reading.first);
      set.set(reading.values, reading.first);
      yield;
    }
    return set;
  }

  /** Fairness to the processes alone leaves every state a fair run. */
  private *fairStates(): Work<StateSet | undefined> {
    const { graph, recorded } = this;
    return graph.system.config.constrained ? yield* fairlyStayingIn(recorded, recorded.newSet().fill(1)) : undefined;
  }

  /** Labels the graph with this formula, in place of the last. */
  *judge(formula: Ctl): Work<Judgement> {
    const { graph, recorded } = this;
    this.labelling ??= new Labelling(recorded, yield* this.fairStates(), (condition) => this.valuesOf(condition));
    const { labelling } = this;
    labelling.release();
    try {
      for (const subformula of subformulasOf(formula)) yield* labelling.label(subformula);
    } catch (error) {
      if (!(error instanceof FaultAt)) throw error;
      return { run: yield* runOf(graph, { stem: yield* graph.stemOf(error.state) }) };
    }
    const explanation = yield* explain(labelling, formula);
    return { value: labelling.firstFalse(formula) < 0, run: explanation && (yield* runOf(graph, explanation)) };
  }

  /** For the check whose formula was judged last. The graph has the states of the model that was searched, which may be a reduced one. */
  *truthsAlong(check: CtlCheck, run: Run): Work<Truths<Condition>> {
    const { graph, recorded, labelling } = this;
    const { formula } = check.property;
    const { states } = yield* replaying(graph.system.stepper, { ...check, config: graph.system.config }, run);
    const numbers = [0];
    for (let position = 1; position < states.length; position++) {
      const state = states.at(position);
      const edge = recorded.edgesOf(numbers[numbers.length - 1]).find(({ target }) => sameState(stateOf(graph, target), state));
      if (!edge) throw new Error("the graph lacks a step that the stepper took");
      numbers.push(edge.target);
      yield;
    }
    return new Map(
      labelling ? subformulasOf(formula).map((part) => [part, numbers.map((state) => labelling.isTrue(part, state))]) : [],
    );
  }
}
