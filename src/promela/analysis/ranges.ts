// Proves bounds for subscripts, divisors and assigned values, by abstract interpretation over intervals.
// Locals are analysed flow-sensitively. Globals and message fields start each pass with the intervals that the last one found.

import { append } from "../model/lists.js";
import {
  type Action,
  type Expression,
  LEAVE_D_STEP,
  type Location,
  type Model,
  type Proctype,
  type Reference,
  type ScalarType,
  type Scope,
  type Variable,
} from "../model/model.js";
import { allExpressions, expressionsOf, subscriptsOf, withOperands } from "../model/traverse.js";
import { type ChannelFlow, fieldOf, type Slot } from "./channel-flow.js";
import { Instances } from "./instances.js";
import { ANY, COMPARISONS, exactly, isWithin, type Range, rangeOfType, unite } from "./intervals.js";
import { allActions, type MessageAction, passedArguments, scalarIn, targetsOf, withoutOffset } from "./queries.js";
import { type AbstractState, joined, RangeEvaluator } from "./range-evaluator.js";
import { Obstacle, type ProcessSnapshot, startupOf } from "./startup.js";

const PASSES = 3;
/** The analysis gives up after this many evaluations. */
const MAX_WORK = 2_000_000;
/** How often an interval grows at a loop head: exactly at first, then by widening to the model's constants, then to its type. */
const GROWTHS = { free: 2, most: 10 };
const TOP: AbstractState = new Map();

/** The interval of each variable and field, and of the arguments that `run` passes to each parameter. */
type Contents = Map<Slot | Reference, Range>;

/** The scalars that are worth tracking, and the thresholds for widening. */
interface Hints {
  readonly tracked: ReadonlySet<Variable>;
  readonly thresholds: readonly number[];
  readonly passed: ReturnType<typeof passedArguments>;
  readonly instances: Instances;
  /** By proctype: the processes that `run` starts, with their pids, if the start-up shows them all. */
  readonly started: ReadonlyMap<number, readonly (readonly [number, ProcessSnapshot])[]>;
}

function startedIn(model: Model): Hints["started"] {
  const started = new Map<number, [number, ProcessSnapshot][]>();
  const startup = startupOf(model);
  for (const [pid, process] of startup instanceof Obstacle ? [] : startup.processes.entries())
    if (!model.initialProcesses.includes(process.proctype)) append(started, process.proctype.id, [pid, process]);
  return started;
}

const hullOf = (values: readonly number[]): Range | undefined => values.map(exactly).reduce(unite, undefined);

function hintsFor(model: Model): Hints {
  const actions = allActions(model);
  const expressions = allExpressions(model);
  const critical = actions.flatMap(targetsOf).flatMap(subscriptsOf);
  const thresholds = new Set<number>();
  for (const expression of expressions) {
    if (expression.kind === "variable") critical.push(...subscriptsOf(expression.reference));
    if (expression.kind !== "binary") continue;
    const { operator, left, right } = expression;
    if (operator === "/" || operator === "%") critical.push(right);
    for (const side of COMPARISONS[operator] || operator === "%" ? [left, right] : [])
      if (side.kind === "constant") for (const step of [-1, 0, 1]) thresholds.add(side.value + step);
  }
  const sources = new Map<Variable, Expression[]>();
  for (const action of actions) {
    if (action.kind !== "assign") continue;
    const { variable } = action.target;
    if (scalarIn(withoutOffset(action.value)[0]) === variable) critical.push(action.value);
    append(sources, variable, action.value);
  }
  const scalarsIn = (roots: readonly Expression[]): Variable[] => withOperands(roots).flatMap((part) => scalarIn(part) ?? []);
  const tracked = new Set(scalarsIn(critical));
  for (const variable of tracked) for (const source of scalarsIn(sources.get(variable) ?? [])) tracked.add(source);
  return {
    tracked,
    thresholds: [...thresholds].sort((a, b) => a - b),
    passed: passedArguments(model),
    instances: new Instances(model),
    started: startedIn(model),
  };
}

class Pass {
  readonly evaluator: RangeEvaluator;
  readonly found: Contents = new Map();

  constructor(
    private readonly model: Model,
    private readonly channels: ChannelFlow,
    private readonly hints: Hints,
    private readonly contents: Contents,
  ) {
    this.evaluator = new RangeEvaluator(hints.tracked, ({ variable }) => this.contentOf(variable, variable.type));
    this.create(model.globals, TOP, []);
    for (const proctype of model.proctypes) this.addProctype(proctype);
    for (const { parameter, value } of hints.passed)
      this.note(parameter, parameter.variable.type, this.evaluator.seen.get(value) ?? ANY);
  }

  private contentOf(key: Slot | Reference, type: ScalarType): Range {
    return this.contents.get(key) ?? rangeOfType(type);
  }

  private note(key: Slot | Reference, type: ScalarType, range: Range): Range {
    const stored = isWithin(range, rangeOfType(type)) ? range : rangeOfType(type);
    this.found.set(key, unite(this.found.get(key), stored) ?? stored);
    return stored;
  }

  private store(state: AbstractState, variable: Variable, range: Range): AbstractState {
    this.model.checkpoint();
    return this.evaluator.refine(state, variable, this.note(variable, variable.type, range));
  }

  private create(
    { variables, channels, initialisers }: Scope,
    before: AbstractState,
    parameters: readonly Reference[],
  ): AbstractState {
    const given = new Set([...parameters, ...initialisers].map(({ variable }) => variable));
    let state = before;
    for (const variable of variables) if (!given.has(variable)) state = this.store(state, variable, exactly(0));
    for (const { variable } of channels) state = this.store(state, variable, ANY);
    return this.after({ kind: "initialise", initialisers }, state) ?? state;
  }

  private addProctype(proctype: Proctype): void {
    const { evaluator } = this;
    const { instances } = this.hints;
    const [isStarted, isInitial] = [instances.isStarted(proctype), this.model.initialProcesses.includes(proctype)];
    const started = this.hints.started.get(proctype.id) ?? [];
    evaluator.pid = hullOf(started.map(([pid]) => pid)) ?? instances.pidsOf(proctype);
    let state = TOP;
    for (const parameter of proctype.parameters) {
      const { variable } = parameter;
      const given = unite(isStarted ? this.contentOf(parameter, variable.type) : undefined, isInitial ? exactly(0) : undefined);
      const known = hullOf(started.flatMap(([, { values }]) => Array.from(values.get(variable) ?? [])));
      state = this.store(state, variable, known ?? given ?? ANY);
    }
    if (proctype.provided) evaluator.evaluate(proctype.provided, TOP);
    // Other processes may change the globals between two steps.
    const keepLocals = (known: AbstractState): AbstractState =>
      [...known.keys()].every(({ owner }) => owner !== undefined)
        ? known
        : new Map([...known].filter(([{ owner }]) => owner !== undefined));
    this.solve(proctype.locations, this.create(proctype.locals, state, proctype.parameters), keepLocals);
  }

  /** Computes the fixed point. For the body of a `d_step`, gives the state at its exit. */
  private solve(
    locations: readonly Location[],
    entry: AbstractState,
    carry: (known: AbstractState) => AbstractState,
  ): AbstractState | undefined {
    const known: (AbstractState | undefined)[] = [entry];
    const growths = new Map<number, Map<Variable, number>>();
    const stale = new Set([0]);
    let leaving: AbstractState | undefined;
    while (stale.size > 0 && this.evaluator.work < MAX_WORK) {
      for (const [source, { transitions }] of locations.entries()) {
        const before = stale.delete(source) && known[source];
        for (const { action, target } of before ? transitions : []) {
          const result = before && this.after(action, before);
          if (!result) continue;
          if (target === LEAVE_D_STEP) {
            leaving = joined(leaving, result);
            continue;
          }
          if (target <= source && !growths.has(target)) growths.set(target, new Map());
          const widened = this.widened(known[target], carry(result), target <= source ? growths.get(target) : undefined);
          if (widened !== known[target]) stale.add(target);
          known[target] = widened;
        }
      }
    }
    return leaving;
  }

  /** Joins two states, and widens if `growths` is given. Gives `old` itself if it covers `more`. */
  private widened(old: AbstractState | undefined, more: AbstractState, growths?: Map<Variable, number>): AbstractState {
    if (!old) return more;
    const { thresholds } = this.hints;
    let result: Map<Variable, Range> | undefined;
    this.evaluator.work += old.size >> 3;
    for (const [variable, range] of old) {
      const other = more.get(variable);
      if (other && isWithin(other, range)) continue;
      result ??= new Map(old);
      const count = (growths?.get(variable) ?? 0) + 1;
      growths?.set(variable, count);
      if (!other) {
        result.delete(variable);
        continue;
      }
      const whole = rangeOfType(variable.type);
      const stops = count <= GROWTHS.free ? [other.min, other.max] : count <= GROWTHS.most ? thresholds : [];
      const min = other.min < range.min ? (stops.findLast((stop) => stop <= other.min) ?? whole.min) : range.min;
      const max = other.max > range.max ? (stops.find((stop) => stop >= other.max) ?? whole.max) : range.max;
      result.set(variable, { min: Math.max(min, whole.min), max: Math.min(max, whole.max) });
    }
    return result ?? old;
  }

  private after(action: Action, before: AbstractState): AbstractState | undefined {
    const { evaluator } = this;
    this.model.checkpoint();
    switch (action.kind) {
      case "condition":
        return evaluator.split(action.value, before)[0];
      case "assign":
        evaluator.recordSubscripts(action.target, before);
        return this.store(before, action.target.variable, evaluator.record(action.value, before));
      case "initialise":
        return action.initialisers.reduce(
          (outer, { variable, values }) =>
            values.reduce((known, value) => this.store(known, variable, evaluator.evaluate(value, known)), outer),
          before,
        );
      case "send":
      case "receive":
        return this.afterMessage(action, before);
      case "d_step":
        return this.solve(action.body, before, (known) => known);
      default:
        for (const expression of expressionsOf(action)) evaluator.evaluate(expression, before);
        return before;
    }
  }

  private afterMessage(action: MessageAction, before: AbstractState): AbstractState {
    const { evaluator } = this;
    const typesWith = (index: number) => this.channels.typesOf(action.channel).filter(({ fields }) => index < fields.length);
    evaluator.recordSubscripts(action.channel, before);
    if (action.kind === "send") {
      for (const [index, value] of action.values.entries()) {
        const range = evaluator.evaluate(value, before);
        for (const type of typesWith(index)) this.note(fieldOf(type, index), type.fields[index], range);
      }
      return before;
    }
    return action.patterns.reduce((known, pattern, index) => {
      if (pattern.kind === "match") evaluator.evaluate(pattern.value, before);
      if (pattern.kind !== "store") return known;
      evaluator.recordSubscripts(pattern.target, known);
      const ranges = typesWith(index).map((type) => this.contentOf(fieldOf(type, index), type.fields[index]));
      return this.store(known, pattern.target.variable, ranges.reduce(unite, undefined) ?? ANY);
    }, before);
  }
}

export class Ranges {
  private readonly evaluator?: RangeEvaluator;
  /** What each pass has started with. */
  private readonly assumed: Contents[] = [];

  constructor(model: Model, channels: ChannelFlow) {
    const hints = hintsFor(model);
    let contents: Contents = new Map();
    for (let pass = 0; pass < PASSES && this.evaluator?.mayFail !== false; pass++) {
      const { evaluator, found } = new Pass(model, channels, hints, contents);
      if (evaluator.work >= MAX_WORK) break;
      this.evaluator = evaluator;
      this.assumed.push(contents);
      contents = found;
    }
  }

  /** Whether the intervals still hold if a global is given this value of its type between two steps. */
  admits(variable: Variable, value: number): boolean {
    return this.assumed.every((contents) => isWithin(exactly(value), contents.get(variable) ?? ANY));
  }

  /** Analyses an expression that no process evaluates, such as a claim's. */
  observe(expression: Expression): void {
    if (!this.evaluator) return;
    this.evaluator.pid = exactly(0);
    this.evaluator.evaluate(expression, TOP);
  }

  /** The interval of a subscript, a divisor, a pid or an assigned value. */
  of(expression: Expression): Range {
    return expression.kind === "constant" ? exactly(expression.value | 0) : (this.evaluator?.seen.get(expression) ?? ANY);
  }
}
