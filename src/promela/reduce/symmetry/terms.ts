// The statements of one process as terms: its constants put in, and each value marked with the slot that it goes to.

import { truncated } from "../../analysis/concrete.js";
import { ANY, COMPARISONS, mirrored, Order, type Range, rangeOfType } from "../../analysis/intervals.js";
import { readOf, withoutOffset, ZERO } from "../../analysis/queries.js";
import { constant } from "../../model/expressions.js";
import type { Action, Expression, Pattern, Reference, ScalarType, Statement, Variable } from "../../model/model.js";
import { operandsOf } from "../../model/traverse.js";
import { ASSOCIATIVE } from "./commuting.js";
import type { Context } from "./context.js";
import type { Edge, Node } from "./flow-graph.js";
import { type LiveRanges, Slot, type Slots } from "./slots.js";

/** What takes a value. Without a `slot` or a `test`, it needs the number itself. */
export interface Sink {
  readonly slot?: Slot;
  /** What the value is truncated to. */
  readonly type?: ScalarType;
  /** All that is asked of the value. */
  readonly test?: (value: number) => boolean;
}

export interface Constant {
  readonly kind: "constant";
  readonly value: number;
  readonly slot?: Slot;
}

/** The value of `source`, plus `offset`, goes to `sink`. */
export interface Flow {
  readonly kind: "flow";
  readonly source: Term;
  /** A value that is computed comes from no slot. */
  readonly slot?: Slot;
  readonly offset: number;
  /** Of the sum. */
  readonly range: Range;
  readonly sink: Sink;
}

export interface Operation {
  readonly kind: "operation";
  readonly name: string;
  readonly operands: readonly Term[];
  /** Whether the operands commute. Those of `&&` and `||` do not pass one that `mayFail`. */
  readonly commutes?: boolean;
  readonly mayFail?: readonly boolean[];
}

export type Term = Constant | Flow | Operation;

/** An expression that can tell whether a process is there. */
export interface ProcessQuery {
  readonly expression: Expression;
  readonly statement?: Statement;
  /** For `_nr_pr`, all that is asked of it. */
  readonly test?: Sink["test"];
  /** For a remote reference, whether its pid is not a constant. */
  readonly isIndirect?: boolean;
}

export const operation = (name: string, operands: readonly Term[] = []): Operation => ({ kind: "operation", name, operands });

export const unordered = (name: string, operands: readonly Term[]): Operation => ({
  ...operation(name, operands),
  commutes: true,
});

const NUMBER: Sink = {};
/** The value is only evaluated, in case that fails. */
const NOWHERE: Sink = { test: () => false };

const orderOf = (first: number, second: number): number =>
  first < second ? Order.less : first > second ? Order.greater : Order.equal;
export const typeName = ({ bits, signed }: ScalarType): string => `${signed ? "int" : "uint"}${bits}`;

type Binary = Extract<Expression, { kind: "binary" }>;

function chainOf(expression: Expression, operator: string, isWhole: (part: Expression) => boolean): Expression[] {
  if (expression.kind !== "binary" || expression.operator !== operator || isWhole(expression)) return [expression];
  return [...chainOf(expression.left, operator, isWhole), ...chainOf(expression.right, operator, isWhole)];
}

export class TermBuilder {
  /** In an order that depends only on the shape of the code. */
  readonly leaves: (Constant | Flow)[] = [];
  readonly queries: ProcessQuery[] = [];
  private readonly known: (expression: Expression) => number;
  private node?: Node;
  private statement?: Statement;

  constructor(
    private readonly context: Context,
    private readonly slots: Slots,
    private readonly ranges: LiveRanges,
    pid: number | undefined,
  ) {
    this.known = context.constantsOf(pid);
  }

  constant(value: number, { slot, type }: Sink): Constant {
    const term: Constant = { kind: "constant", value: type ? truncated(value, type) : value, slot };
    this.leaves.push(term);
    return term;
  }

  /** For a condition that is part of no step. */
  condition(expression: Expression): Term {
    return this.truth(expression);
  }

  /** Likewise, where its value counts and not just its truth. */
  number(expression: Expression): Term {
    return this.value(expression, NUMBER);
  }

  edge(edge: Edge): Term {
    [this.node, this.statement] = [edge.source, edge.transition.statement];
    return this.action(edge.action, edge);
  }

  /** Names a scalar, and asks nothing of its value. */
  variable(variable: Variable, node: Node): Term {
    return this.flow(this.place({ variable, subscripts: [] }), this.ranges.at(variable, node), NOWHERE, ANY);
  }

  reset({ variable, value }: { readonly variable: Variable; readonly value: number }): Term {
    const sink = { slot: this.slots.valuesOf(variable), type: variable.type };
    return operation("=", [this.place({ variable, subscripts: [] }), this.constant(value, sink)]);
  }

  /** For a receive or a poll, or an event of the trace. */
  matching(name: string, channel: Reference, patterns: readonly Pattern[], edge?: Edge): Term {
    return this.message(name, channel, patterns, (pattern, slot, type) => {
      if (pattern.kind === "match") return operation("==", [this.value(pattern.value, slot ? { slot } : NOWHERE)]);
      if (pattern.kind === "ignore" || !edge) return operation("_");
      const range = type ? rangeOfType(type) : ANY;
      return this.store(pattern.target, edge, (sink) => this.flow(operation("field"), slot, sink, range));
    });
  }

  private flow(source: Term, slot: Slot | undefined, sink: Sink, range: Range, offset = 0): Flow {
    const term: Flow = { kind: "flow", source, slot, offset, range, sink };
    this.leaves.push(term);
    return term;
  }

  private isKnown = (expression: Expression): boolean => !Number.isNaN(this.known(expression));

  private place({ variable, subscripts }: Reference): Term {
    const slots = this.slots.indexesOf(variable);
    const indexes = subscripts.map(({ index }, dimension) => this.value(index, { slot: slots[dimension] }));
    if (variable.owner === undefined)
      return operation("global", [this.constant(variable.id, { slot: this.slots.names }), ...indexes]);
    return operation(`local ${this.context.model.proctypes[variable.owner].locals.variables.indexOf(variable)}`, indexes);
  }

  private channel(channel: Reference): Term {
    const isCell = this.context.matrices.has(channel.variable);
    return isCell ? this.place(channel) : this.value(readOf(channel), { slot: this.slots.channels });
  }

  private store(target: Reference, edge: Edge, valueFor: (sink: Sink) => Term): Term {
    const { variable } = target;
    const isOwn = variable.owner !== undefined || this.context.isPrivate(variable);
    const isDead = isOwn && !this.context.isLive(variable, edge.target) && edge.action.kind === "assign";
    // A later field of a receive, or a later declaration, may read the variable within the same action.
    const slot = isDead ? undefined : (this.ranges.after(variable, edge) ?? this.ranges.at(variable, edge.source));
    const place = this.flow(this.place(target), slot, { slot }, ANY);
    return operation("=", [place, valueFor(slot ? { slot, type: variable.type } : NOWHERE)]);
  }

  private message<Field>(
    name: string,
    channel: Reference,
    fields: readonly Field[],
    termOf: (field: Field, slot?: Slot, type?: ScalarType) => Term,
  ): Term {
    const messages = this.context.facts.channels.typesOf(channel).map((type) =>
      operation(
        type.fields.map(typeName).join(),
        fields.map((field, index) => termOf(field, this.slots.fieldsOf(type)[index], type.fields[index])),
      ),
    );
    return operation(name, [this.channel(channel), ...messages]);
  }

  private fill(variable: Variable, values: readonly Expression[], edge: Edge): Term {
    // A list of values tells the cells apart.
    const indexes = values.length > 1 ? this.slots.indexesOf(variable) : [];
    return this.store({ variable, subscripts: [] }, edge, (sink) =>
      operation("fill", [
        ...values.map((value) => this.value(value, sink)),
        ...indexes.map((slot) => this.flow(operation("index"), slot, NUMBER, ANY)),
      ]),
    );
  }

  private action(action: Action, edge: Edge): Term {
    switch (action.kind) {
      case "condition":
      case "assert":
        return operation(action.kind, [this.truth(action.value)]);
      case "assign":
        return this.store(action.target, edge, (sink) => this.value(action.value, sink));
      case "initialise":
        return operation(
          `declare ${action.initialisers.map(({ cyclic }) => cyclic)}`,
          action.initialisers.map(({ variable, values }) => this.fill(variable, values, edge)),
        );
      case "evaluate":
      case "print": {
        const values = action.kind === "print" ? action.args.map(({ value }) => value) : action.values;
        return operation(
          "evaluate",
          values.map((value) => this.value(value, NOWHERE)),
        );
      }
      case "send":
        return this.message(action.sorted ? "!!" : "!", action.channel, action.values, (value, slot, type) => {
          const term = this.value(value, slot ? { slot, type } : NOWHERE);
          return action.sorted ? this.flow(term, slot, NUMBER, ANY) : term;
        });
      case "receive":
        return this.matching(`? ${action.random} ${action.copy}`, action.channel, action.patterns, edge);
      case "set-priority":
        return operation(action.kind, [this.value(action.pid, NUMBER), this.value(action.priority, NUMBER)]);
      case "else":
      case "d_step":
      case "exit":
        return operation(action.kind);
    }
  }

  /** A term whose value is 0 or 1. */
  private truth(expression: Expression): Term {
    if (this.isKnown(expression)) return this.constant(Number(this.known(expression) !== 0), NUMBER);
    const isLogical = "operator" in expression && ["!", "&&", "||"].includes(expression.operator);
    const compares = expression.kind === "binary" && expression.operator in COMPARISONS;
    return isLogical || compares ? this.computed(expression) : this.comparison(expression, Order.less | Order.greater, ZERO);
  }

  private comparison(left: Expression, orders: number, right: Expression): Term {
    if (this.isKnown(left) || (!this.isKnown(right) && orders & Order.greater && !(orders & Order.less)))
      return this.isKnown(right)
        ? this.constant(Number((orders & orderOf(this.known(left), this.known(right))) !== 0), NUMBER)
        : this.comparison(right, mirrored(orders), left);
    const bound = this.known(right);
    const isEquality = orders === mirrored(orders) && left.kind !== "process-count";
    const test = Number.isNaN(bound) ? undefined : (value: number): boolean => (orders & orderOf(value, bound)) !== 0;
    const sink = isEquality ? { slot: new Slot() } : { test };
    return { ...operation(`compare ${orders}`, [this.value(left, sink), this.value(right, sink)]), commutes: isEquality };
  }

  private binary(expression: Binary): Term {
    const { operator, left, right } = expression;
    const orders = COMPARISONS[operator];
    if (orders) return this.comparison(left, orders, right);
    if (!ASSOCIATIVE.includes(operator)) return operation(operator, [this.value(left, NUMBER), this.value(right, NUMBER)]);
    const chain = chainOf(expression, operator, this.isKnown);
    const isLazy = operator === "&&" || operator === "||";
    const operands = chain.map((part) => (isLazy ? this.truth(part) : this.value(part, NUMBER)));
    return { ...operation(operator, operands), commutes: true, mayFail: isLazy ? chain.map(this.mayFail) : undefined };
  }

  private mayFail = (expression: Expression): boolean => {
    if (this.isKnown(expression) || !this.context.facts.hazards.of(expression)) return false;
    if (expression.kind === "variable")
      return expression.reference.subscripts.some(({ index, length }) => !(this.known(index) >= 0 && this.known(index) < length));
    const isTotal = expression.kind === "unary" || (expression.kind === "binary" && !"/%".includes(expression.operator));
    return !isTotal || operandsOf(expression).some(this.mayFail);
  };

  /** The process that a remote reference names. A constant pid says which proctype it has. */
  private remoteProcess(expression: Extract<Expression, { kind: "remote-label" | "remote-variable" }>): Term {
    const { processes } = this.context.startup;
    const lowest = processes.findIndex(({ proctype }) => proctype.id === expression.proctype);
    const { pid = constant(lowest) } = expression;
    const isIndirect = !this.isKnown(pid);
    this.queries.push({ expression, statement: this.statement, isIndirect });
    const exists = processes[this.known(pid)]?.proctype.id === expression.proctype;
    return operation(isIndirect ? `proctype ${expression.proctype}` : `exists ${exists}`, [
      this.value(pid, { slot: this.slots.pids }),
    ]);
  }

  private computed(expression: Expression): Term {
    switch (expression.kind) {
      case "unary":
        return operation(expression.operator, [
          expression.operator === "!" ? this.truth(expression.operand) : this.value(expression.operand, NUMBER),
        ]);
      case "binary":
        return this.binary(expression);
      case "length":
      case "full":
        return operation(expression.kind, [this.channel(expression.channel)]);
      case "poll":
        return this.matching(`poll ${expression.random}`, expression.channel, expression.patterns);
      case "remote-label":
        return operation(`at ${expression.locations}`, [this.remoteProcess(expression)]);
      default:
        return operation(
          expression.kind,
          operandsOf(expression).map((operand) => this.value(operand, NUMBER)),
        );
    }
  }

  private value(expression: Expression, sink: Sink): Term {
    if (this.isKnown(expression)) return this.constant(sink === NOWHERE ? 0 : this.known(expression), sink);
    if (expression.kind === "conditional") {
      const { test, ifTrue, ifFalse } = expression;
      return operation("if", [this.truth(test), this.value(ifTrue, sink), this.value(ifFalse, sink)]);
    }
    if (expression.kind === "process-count") this.queries.push({ expression, statement: this.statement, test: sink.test });
    // Slicing leaves of a value only what may fail, joined by `|`, and masked with `& 0` if a value is needed.
    if (expression.kind === "binary" && expression.operator === "&" && expression.right === ZERO)
      return operation("blank", [this.value(expression.left, NOWHERE), this.value(ZERO, sink)]);
    if (expression.kind === "binary" && expression.operator === "|" && sink === NOWHERE)
      return operation("both", [this.value(expression.left, sink), this.value(expression.right, sink)]);

    const [read, offset] = withoutOffset(expression);
    if (read.kind !== "variable" && read.kind !== "remote-variable")
      return sink.slot ? this.flow(this.computed(expression), undefined, sink, ANY) : this.computed(expression);
    const { variable } = read.reference;
    const slot = this.node ? this.ranges.at(variable, this.node) : this.slots.valuesOf(variable);
    const [declared, proved] = [rangeOfType(variable.type), this.context.facts.ranges.of(expression)];
    const range = { min: Math.max(declared.min + offset, proved.min), max: Math.min(declared.max + offset, proved.max) };
    const place = this.place(read.reference);
    if (read.kind === "variable") return this.flow(place, slot, sink, range, offset);
    // It is 0 if there is no such process.
    return this.flow(
      operation("remote", [this.remoteProcess(read), place, this.constant(0, { slot })]),
      slot,
      sink,
      range,
      offset,
    );
  }
}
