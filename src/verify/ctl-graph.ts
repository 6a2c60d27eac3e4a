// A model's whole graph, on which any number of CTL formulas can be judged.

import type { Truths } from "../promela/interpreter/evidence.js";
import { retrace } from "../promela/interpreter/retrace.js";
import { type State, sameState } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import { subformulasOf } from "../promela/model/ctl.js";
import type { Condition, Ctl } from "../promela/model/model.js";
import { explain } from "../search/ctl/explain.js";
import { fairlyStayingIn, Labelling } from "../search/ctl/labelling.js";
import { RecordedGraph, type StateSet, type Work } from "../search/graph/recorded-graph.js";
import type { ModelGraph } from "../store/model-graph.js";
import { readingsOf } from "../store/observe.js";
import type { Exploration } from "./explore.js";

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

export class CtlGraph {
  private readonly graph: ModelGraph;
  private readonly recorded: RecordedGraph;
  private labelling?: Labelling;

  /** The search must have come to its end, by rules that record the graph. */
  constructor(found: Exploration, memoryBytes: number) {
    this.graph = found.graph;
    this.recorded = new RecordedGraph(found.graph, found.edges(), memoryBytes - found.statistics.memoryBytes);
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
    return graph.rules.constrained ? yield* fairlyStayingIn(recorded, recorded.newSet().fill(1)) : undefined;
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
      return { run: retrace(graph, { stem: graph.stemOf(error.state) }) };
    }
    const explanation = yield* explain(labelling, formula);
    return { value: labelling.isTrue(formula, 0), run: explanation && retrace(graph, explanation) };
  }

  /** For the formula that was judged last, and the states of a run. */
  truthsAlong(formula: Ctl, states: readonly State[]): Truths {
    const { graph, recorded, labelling } = this;
    const numbers = [0];
    for (const state of states.slice(1)) {
      const edge = recorded.edgesOf(numbers[numbers.length - 1]).find(({ target }) => sameState(graph.stateOf(target), state));
      if (!edge) throw new Error("the graph lacks a step that the stepper took");
      numbers.push(edge.target);
    }
    return new Map(
      labelling ? subformulasOf(formula).map((part) => [part, numbers.map((state) => labelling.isTrue(part, state))]) : [],
    );
  }
}
