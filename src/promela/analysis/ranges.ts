// Proves bounds for subscripts, divisors and assigned values, by abstract interpretation over intervals.
// Locals are followed through the automaton. For anything else, each pass starts from what the last one found it can hold.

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
import { allExpressions, allTransitions, expressionsOf, subscriptsOf, withOperands } from "../model/traverse.js";
import { type Carrier, type ChannelFlow, fieldOf } from "./channel-flow.js";
import { Instances } from "./instances.js";
import { ANY, COMPARISONS, exactly, isWithin, type Range, rangeOfType, unite } from "./intervals.js";
import { type MessageAction, type RunExpression, scalarIn, withoutOffset } from "./queries.js";
import { joined, type Knowledge, RangeEvaluator } from "./range-evaluator.js";

const PASSES = 3;
/** Past this many evaluations it proves nothing, rather than keep the user waiting. */
const MAX_WORK = 2_000_000;
/** How often a range may grow at the head of a loop: first freely, then from one of the model's constants to the next. */
const GROWTHS = { free: 2, most: 10 };
const NOTHING_KNOWN: Knowledge = new Map();

/** By parameter, too: what `run` gives it. */
type Contents = Map<Carrier | Reference, Range>;

/** What the text says about which scalars and which constants are worth attention. */
interface Survey {
  readonly tracked: ReadonlySet<Variable>;
  readonly thresholds: readonly number[];
  readonly runs: readonly RunExpression[];
  readonly instances: Instances;
}

function survey(model: Model): Survey {
  const actions = model.proctypes.flatMap(({ locations }) => allTransitions(locations).map(({ action }) => action));
  const expressions = allExpressions(model);
  const references = actions.flatMap((action) => {
    if (action.kind !== "receive") return action.kind === "assign" ? [action.target] : [];
    return action.patterns.flatMap((pattern) => (pattern.kind === "store" ? [pattern.target] : []));
  });
  const critical = references.flatMap(subscriptsOf);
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
  const runs = expressions.filter((expression) => expression.kind === "run");
  return { tracked, thresholds: [...thresholds].sort((a, b) => a - b), runs, instances: new Instances(model) };
}

class Pass {
  readonly evaluator: RangeEvaluator;
  readonly found: Contents = new Map();

  constructor(
    private readonly model: Model,
    private readonly channels: ChannelFlow,
    private readonly survey: Survey,
    private readonly contents: Contents,
  ) {
    this.evaluator = new RangeEvaluator(survey.tracked, (variable) => this.contentOf(variable, variable.type));
    this.create(model.globals, NOTHING_KNOWN, []);
    for (const proctype of model.proctypes) this.addProctype(proctype);
    for (const { proctype, args } of survey.runs) {
      for (const [index, parameter] of model.proctypes[proctype].parameters.entries())
        this.note(parameter, parameter.variable.type, this.evaluator.seen.get(args[index]) ?? ANY);
    }
  }

  private contentOf(key: Carrier | Reference, type: ScalarType): Range {
    return this.contents.get(key) ?? rangeOfType(type);
  }

  private note(key: Carrier | Reference, type: ScalarType, range: Range): Range {
    const stored = isWithin(range, rangeOfType(type)) ? range : rangeOfType(type);
    this.found.set(key, unite(this.found.get(key), stored) ?? stored);
    return stored;
  }

  private store(knowledge: Knowledge, variable: Variable, range: Range): Knowledge {
    return this.evaluator.learn(knowledge, variable, this.note(variable, variable.type, range));
  }

  private create({ variables, channels, initialisers }: Scope, before: Knowledge, parameters: readonly Reference[]): Knowledge {
    const given = new Set([...parameters, ...initialisers].map(({ variable }) => variable));
    let knowledge = before;
    for (const variable of variables) if (!given.has(variable)) knowledge = this.store(knowledge, variable, exactly(0));
    for (const { variable } of channels) knowledge = this.store(knowledge, variable, ANY);
    return this.after({ kind: "initialise", initialisers }, knowledge) ?? knowledge;
  }

  private addProctype(proctype: Proctype): void {
    const { evaluator } = this;
    const { instances } = this.survey;
    const [isStarted, isInitial] = [instances.isStarted(proctype), this.model.initialProcesses.includes(proctype)];
    evaluator.pid = instances.pidsOf(proctype);
    let knowledge = NOTHING_KNOWN;
    for (const parameter of proctype.parameters) {
      const { variable } = parameter;
      const given = unite(isStarted ? this.contentOf(parameter, variable.type) : undefined, isInitial ? exactly(0) : undefined);
      knowledge = this.store(knowledge, variable, given ?? ANY);
    }
    if (proctype.provided) evaluator.evaluate(proctype.provided, NOTHING_KNOWN);
    // Other processes may change the globals between two steps.
    const keepLocals = (known: Knowledge): Knowledge =>
      [...known.keys()].every(({ owner }) => owner !== undefined)
        ? known
        : new Map([...known].filter(([{ owner }]) => owner !== undefined));
    this.solve(proctype.locations, this.create(proctype.locals, knowledge, proctype.parameters), keepLocals);
  }

  /** Gives what is known when a `d_step` leaves these locations. */
  private solve(locations: readonly Location[], entry: Knowledge, carry: (known: Knowledge) => Knowledge): Knowledge | undefined {
    const known: (Knowledge | undefined)[] = [entry];
    const growths = new Map<number, Map<Variable, number>>();
    const stale = new Set([0]);
    let leaving: Knowledge | undefined;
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
          const grown = this.grown(known[target], carry(result), target <= source ? growths.get(target) : undefined);
          if (grown !== known[target]) stale.add(target);
          known[target] = grown;
        }
      }
    }
    return leaving;
  }

  /** Gives `old` itself if it covers `more`. With `growths` it widens. */
  private grown(old: Knowledge | undefined, more: Knowledge, growths?: Map<Variable, number>): Knowledge {
    if (!old) return more;
    const { thresholds } = this.survey;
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

  private after(action: Action, before: Knowledge): Knowledge | undefined {
    const { evaluator } = this;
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

  private afterMessage(action: MessageAction, before: Knowledge): Knowledge {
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

  constructor(model: Model, channels: ChannelFlow) {
    const surveyed = survey(model);
    let contents: Contents = new Map();
    for (let pass = 0; pass < PASSES && this.evaluator?.doubtful !== false; pass++) {
      const { evaluator, found } = new Pass(model, channels, surveyed, contents);
      if (evaluator.work >= MAX_WORK) break;
      this.evaluator = evaluator;
      contents = found;
    }
  }

  /** Takes in an expression that no process evaluates, such as a claim's. */
  observe(expression: Expression): void {
    if (!this.evaluator) return;
    this.evaluator.pid = exactly(0);
    this.evaluator.evaluate(expression, NOTHING_KNOWN);
  }

  /** Of a subscript, a divisor, a pid or an assigned value. */
  of(expression: Expression): Range {
    return expression.kind === "constant" ? exactly(expression.value | 0) : (this.evaluator?.seen.get(expression) ?? ANY);
  }
}
