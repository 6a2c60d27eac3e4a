// Finds the instances of an `active [N]` that are interchangeable for a check (Ip and Dill 1996, scalarsets).
// They may use their pid in two ways: to index their own row of an array, and as a value that a global is set to or compared with.

import { Instances } from "../analysis/instances.js";
import { exactly, isWithin, rangeOfType } from "../analysis/intervals.js";
import { scalarIn, ZERO } from "../analysis/queries.js";
import { constant } from "../model/expressions.js";
import type { Action, Expression, Model, Proctype, Reference, Variable } from "../model/model.js";
import {
  allExpressions,
  allTransitions,
  endOf,
  expressionsOf,
  observerExpressions,
  operandsOf,
  rowsOf,
  subscriptsOf,
  withOperands,
} from "../model/traverse.js";
import type { PidUse, SymmetricGroup } from "./reductions.js";

const isArray = (variable: Variable): boolean => rowsOf(variable) !== undefined;

/** One way in which a global's first subscript, or its value, is used. */
interface Mention {
  readonly variable: Variable;
  /** Present if it is the pid of a process of the group, plus this. */
  readonly offset?: number;
  /** Present if it is this constant. With neither field, it may be anything. */
  readonly value?: number;
}

class GroupFinder {
  /** Whether some use of the pid breaks the symmetry. */
  private isBroken = false;
  private readonly mentions: Mention[] = [];
  /** Processes up to this pid are named somewhere, and so stay out of the group. */
  private named = -1;
  private inGroup = false;
  private readonly first: number;
  private readonly last: number;
  /** Locals that never change, and may differ between instances. */
  private readonly perInstance = new Set<Variable>();

  constructor(
    model: Model,
    private readonly instances: Instances,
    private readonly proctype: Proctype,
  ) {
    model.checkpoint();
    this.first = model.initialProcesses.indexOf(proctype);
    this.last = model.initialProcesses.lastIndexOf(proctype);
    const isUniform = (part: Expression): boolean =>
      part.kind === "variable"
        ? !this.perInstance.has(part.reference.variable)
        : ["constant", "unary", "binary", "conditional"].includes(part.kind);
    // The verdict does not need a symmetric initial state, but finding which instances move and are removed does.
    for (const { variable, values } of proctype.locals.initialisers) {
      if (withOperands(values).every(isUniform)) continue;
      this.perInstance.add(variable);
      this.isBroken ||= instances.written.has(variable);
    }
    // Each row starts with a channel of its own.
    for (const { variable } of model.globals.channels) this.mentions.push({ variable });
    const initialised = new Set(model.globals.initialisers.map(({ variable }) => variable));
    for (const { variable, values } of model.globals.initialisers) {
      if (!isArray(variable)) this.visitStore({ variable, subscripts: [] }, values[0]);
      else if (values.length > 1) this.mentions.push({ variable });
    }
    for (const variable of model.globals.variables)
      if (!initialised.has(variable) && !isArray(variable)) this.pair(variable, ZERO);

    for (const expression of observerExpressions(model)) this.visit(expression);
    for (const other of model.proctypes) {
      this.inGroup = other === proctype;
      // A process that is started later sees the state of its time.
      if (instances.isStarted(other)) this.visitAction({ kind: "initialise", initialisers: other.locals.initialisers });
      if (other.provided) this.visit(other.provided);
      for (const { action } of allTransitions(other.locations)) this.visitAction(action);
    }
  }

  get group(): SymmetricGroup | undefined {
    const offsets = new Map(this.mentions.flatMap(({ variable, offset }) => (offset === undefined ? [] : [[variable, offset]])));
    for (const { variable, offset, value } of this.mentions) {
      const used = offsets.get(variable);
      if (used === undefined || offset === used) continue;
      if (value === undefined) return undefined;
      this.name(value - used);
    }
    const [first, last] = [Math.max(this.first, this.named + 1), this.last];
    const fits = ({ variable, offset }: PidUse): boolean => {
      const rows = rowsOf(variable);
      const room = rows === undefined ? rangeOfType(variable.type) : { min: 0, max: rows - 1 };
      return this.instances.written.has(variable) && isWithin({ min: this.first + offset, max: last + offset }, room);
    };
    const uses = [...offsets].map(([variable, offset]) => ({ variable, offset }));
    if (this.isBroken || first >= last || !uses.every(fits)) return undefined;

    return {
      proctype: this.proctype.id,
      first,
      last,
      locals: this.proctype.locals.variables.filter((variable) => this.instances.written.has(variable)),
      arrays: uses.filter(({ variable }) => isArray(variable)),
      owners: uses.filter(({ variable }) => !isArray(variable)),
    };
  }

  private name(pid: number): void {
    if (pid <= this.last) this.named = Math.max(this.named, pid);
  }

  /** Notes that a global is indexed by, set to or compared with `other`. */
  private pair(variable: Variable, other: Expression): void {
    const offset = this.inGroup ? this.instances.pidOffsetOf(other) : undefined;
    this.mentions.push({ variable, offset, value: other.kind === "constant" ? other.value | 0 : undefined });
    if (offset === undefined) this.visit(other);
  }

  private visitSubscripts(reference: Reference): void {
    const [row, ...others] = subscriptsOf(reference);
    if (row && reference.variable.owner === undefined) this.pair(reference.variable, row);
    else if (row) this.visit(row);
    for (const index of others) this.visit(index);
  }

  private visitStore(target: Reference, value?: Expression): void {
    this.visitSubscripts(target);
    const isGlobalScalar = target.variable.owner === undefined && target.subscripts.length === 0;
    const truncates = value?.kind === "constant" && !isWithin(exactly(value.value), rangeOfType(target.variable.type));
    if (isGlobalScalar && value && !truncates) this.pair(target.variable, value);
    else if (isGlobalScalar) this.mentions.push({ variable: target.variable });
    else if (value) this.visit(value);
  }

  private visitAction(action: Action): void {
    if (action.kind === "assign") this.visitStore(action.target, action.value);
    else if (action.kind === "condition" || action.kind === "assert") this.visitTruth(action.value);
    else if (action.kind === "receive") {
      this.visitSubscripts(action.channel);
      this.visitVariable(action.channel);
      for (const pattern of action.patterns) {
        if (pattern.kind === "store") this.visitStore(pattern.target);
        if (pattern.kind === "match") this.visit(pattern.value);
      }
    } else for (const expression of expressionsOf(action)) this.visit(expression);
  }

  private visitTruth(expression: Expression): void {
    this.visitComparison(expression, ZERO);
  }

  private visitComparison(left: Expression, right: Expression): void {
    const [first, second] = [scalarIn(left), scalarIn(right)].map((variable) =>
      variable?.owner === undefined ? variable : undefined,
    );
    if (first) this.pair(first, right);
    else if (second) this.pair(second, left);
    else for (const side of [left, right]) this.visit(side);
  }

  private visitVariable({ variable, subscripts }: Reference): void {
    this.isBroken ||= this.perInstance.has(variable);
    if (subscripts.length === 0) this.mentions.push({ variable });
  }

  private visit(expression: Expression): void {
    if (expression.kind === "variable") {
      this.visitSubscripts(expression.reference);
      this.visitVariable(expression.reference);
    } else if (expression.kind === "binary" && (expression.operator === "==" || expression.operator === "!=")) {
      this.visitComparison(expression.left, expression.right);
    } else if ("operator" in expression && ["!", "&&", "||"].includes(expression.operator)) {
      for (const operand of operandsOf(expression)) this.visitTruth(operand);
    } else {
      this.isBroken ||= expression.kind === "pid" && this.inGroup;
      if (
        (expression.kind === "remote-label" || expression.kind === "remote-variable") &&
        expression.proctype === this.proctype.id
      ) {
        const { pid = constant(this.first) } = expression;
        this.name(pid.kind === "constant" ? pid.value : this.last);
      }
      for (const operand of operandsOf(expression)) this.visit(operand);
    }
  }
}

/**
 * Processes are removed in the order of their pids, which tells them apart. So those that can end are only
 * interchangeable if nothing can see a removal, not even as a repeated state.
 */
export function symmetricGroups(model: Model, ignoresStuttering: boolean): SymmetricGroup[] {
  const several = model.proctypes.filter(
    (proctype) => model.initialProcesses.indexOf(proctype) !== model.initialProcesses.lastIndexOf(proctype),
  );
  if (several.length === 0) return [];
  const instances = new Instances(model);
  const seesRemovals = !ignoresStuttering || allExpressions(model).some(({ kind }) => kind === "run" || kind === "process-count");
  return several.flatMap((proctype) => {
    if (instances.isStarted(proctype) || proctype.locals.channels.length > 0) return [];
    const end = proctype.locations[endOf(proctype)];
    // A `provided` clause also holds up a removal, and with it those below.
    if (end && (seesRemovals || proctype.provided || end.accepting || end.progress)) return [];
    return new GroupFinder(model, instances, proctype).group ?? [];
  });
}
