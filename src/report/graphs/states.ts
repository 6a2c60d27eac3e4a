// The state graph of a small model: the states that `safety` stores with no reduction.

import type { CheckConfig } from "../../promela/analysis/check-config.js";
import { type CheckOptions, compileChecks } from "../../promela/checks.js";
import { Describer, nameOf, quoted } from "../../promela/interpreter/describe.js";
import { choicesOf, Interpreter, isNamedBy, isProcessMove } from "../../promela/interpreter/interpreter.js";
import type { Path } from "../../promela/interpreter/macro-step.js";
import { isFailure, macroStep, movesOf } from "../../promela/interpreter/macro-step.js";
import { clipped } from "../../promela/interpreter/statement-text.js";
import { keyOf, type State, type Stepper } from "../../promela/interpreter/stepper.js";
import { counted, processLabel } from "../../promela/interpreter/wording.js";
import type { Model } from "../../promela/model/model.js";
import { UsageError } from "../../text/usage-error.js";
import { stateLines } from "../final-state.js";
import { Numbering } from "../numbering.js";
import { shortStatement } from "../short-statement.js";
import { atMost, shortLine, styleFor, wrapped } from "../style.js";
import { depthsOf } from "./depths.js";
import { type Attributes, type Edge, ERROR_LINE, FILL, type Graph } from "./dot.js";

const MAX_GRAPH = { states: 2000, transitions: 20_000 };
const MOST_STATEMENTS = 3;
const LABEL_STYLE = { ...styleFor(false), width: 44 };

/** Paths from one state that start with the same move and end alike. An `atomic` that loops with choices has thousands. */
interface PathGroup {
  /** A state, or the message of an error. */
  readonly end: number | string;
  shortest: readonly Path[];
  count: number;
}

function addPath(groups: Map<string, PathGroup>, end: PathGroup["end"], moves: readonly Path[]): void {
  const key = `${moves[0]?.mover} ${moves[0]?.partner} ${end}`;
  const group = groups.get(key) ?? { end, shortest: moves, count: 0 };
  if (moves.length < group.shortest.length) group.shortest = moves;
  group.count++;
  groups.set(key, group);
}

function processMoves(path?: Path): Path[] {
  return movesOf(path).filter(({ mover }) => isProcessMove(mover));
}

class StateGraph {
  private readonly states = new Numbering<State>();
  private readonly edges: Edge[] = [];
  /** Each has a node of its own, after those of the states. */
  private readonly errors: { readonly message: string; readonly edge: Omit<Edge, "to"> }[] = [];
  private transitions = 0;
  private failures = 0;
  private readonly describer: Describer;
  private readonly interpreter: Interpreter;

  constructor(
    private readonly stepper: Stepper,
    private readonly config: CheckConfig,
    private readonly model: string,
  ) {
    this.describer = new Describer(stepper.layout);
    this.interpreter = new Interpreter(stepper, config);
  }

  explore(): Graph {
    const { states, errors, stepper } = this;
    const initial = stepper.initial(this.config);
    states.indexOf(keyOf(initial), initial);
    const nodes: Attributes[] = [];
    for (const [index, state] of states.items.entries())
      nodes.push(this.attributesOf(state, stepper.faultOf(state)?.message ?? this.expand(index)));
    return {
      title: `${counted(nodes.length, "state")}, ${counted(this.transitions, "transition")}`,
      nodes: [...nodes, ...errors.map(({ message }): Attributes => ({ label: [message], shape: "box", fillcolor: FILL.error }))],
      edges: [...this.edges, ...errors.map(({ edge }, index) => ({ ...edge, to: nodes.length + index }))],
    };
  }

  /** Adds a state's edges. Gives the error of the state itself, such as a deadlock. */
  private expand(from: number): string | undefined {
    const { states, edges, errors } = this;
    const source = states.items[from];
    const groups = new Map<string, PathGroup>();
    let ownFault: string | undefined;
    for (const endings of macroStep(this.stepper, this.config, source)) {
      for (const { state, path } of endings.filter((ending) => "state" in ending)) {
        addPath(groups, states.indexOf(keyOf(state), state), processMoves(path));
        this.transitions++;
      }
      for (const { fault, path } of endings.filter(isFailure)) {
        const moves = processMoves(path);
        if (moves.length === 0) ownFault = fault.message;
        else addPath(groups, fault.message, moves);
        this.failures++;
      }
      if (states.items.length > MAX_GRAPH.states || this.transitions + this.failures > MAX_GRAPH.transitions) {
        const limits = `${counted(MAX_GRAPH.states, "state")} and ${counted(MAX_GRAPH.transitions, "transition")}`;
        throw new UsageError(`--graph states draws at most ${limits}, and ${this.model} has more`);
      }
    }
    for (const { end, shortest, count } of groups.values()) {
      const label = [...this.statementsOf(source, shortest), ...(count > 1 ? [`(one of ${counted(count, "way")})`] : [])];
      if (typeof end === "number") edges.push({ from, to: end, label });
      else errors.push({ message: end, edge: { from, label, color: ERROR_LINE } });
    }
    return ownFault;
  }

  private statementsOf(source: State, moves: readonly Path[]): readonly string[] {
    const { interpreter } = this;
    const lines: string[] = [];
    let state = source;
    for (const { mover, partner } of moves.slice(0, MOST_STATEMENTS)) {
      interpreter.goTo(state);
      const move = interpreter.moves().find((each) => isNamedBy(choicesOf(mover, partner), each.state));
      if (!move) throw new Error("the interpreter does not find a move of a macro step");
      for (const each of interpreter.participantsOf(move))
        lines.push(clipped(`${processLabel(nameOf(each))}: ${shortStatement(quoted(each))}`, LABEL_STYLE.width));
      state = move.state;
    }
    return moves.length > MOST_STATEMENTS ? [...lines, `and ${counted(moves.length - MOST_STATEMENTS, "more step")}`] : lines;
  }

  private attributesOf(state: State, fault?: string): Attributes {
    const snapshot = this.describer.snapshot(state);
    const places = snapshot.processes.map((process) => `${processLabel(process)}@${shortLine(process.span, this.model)}`);
    const values = stateLines("", snapshot, snapshot.processes, LABEL_STYLE).map((line) => line.replace(/^[ :]+/, ""));
    const label = [...wrapped(atMost(places, 12), LABEL_STYLE.width), ...values, ...(fault ? [fault] : [])];
    return { label, shape: "box", style: "filled,rounded", fillcolor: fault ? FILL.error : undefined };
  }
}

/** Throws a `UsageError` as soon as the graph passes `MAX_GRAPH`. */
export function stateGraph(model: Model, path: string, options: CheckOptions): Graph {
  const { stepper, checks } = compileChecks(model, ["safety"], options);
  const graph = new StateGraph(stepper, checks[0].config, path).explore();
  // A row for each depth makes the picture easier to follow, and its layout many times faster.
  const rows: number[][] = [];
  for (const [node, depth] of depthsOf(graph).entries()) rows[depth] = [...(rows[depth] ?? []), node];
  return { ...graph, rows };
}
