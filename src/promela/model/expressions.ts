// Resolves the names in expressions.
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { didYouMean } from "../../text/suggest.js";
import { printExpression } from "../syntax/print.js";
import type * as Syntax from "../syntax/tree.js";
import { FOLLOW_ON_ERROR } from "./diagnostics.js";
import { banRun, type Environment } from "./environment.js";
import { checkAtMost, MAX_FIELDS, MAX_PRIORITY } from "./limits.js";
import type { Expression, Pattern, Reference } from "./model.js";
import { isPredefined, type MtypeConstant, type PredefinedName } from "./names.js";
import { type ProctypeEntry, remoteLocal, remotePid } from "./remotes.js";
import {
  cellCount,
  cellsOf,
  type DataType,
  INVALID_TYPE,
  type Instance,
  invalidInstance,
  isStructure,
  type Place,
  placeOf,
} from "./types.js";

const PROCESS_QUERIES = { enabled: "enabled", pc_value: "pc-value", get_priority: "priority" } as const;

/** C has octal numbers and more escapes. A padded number under 8 reads the same in both. */
function warnIfReadUnlikeC({ text, value, span }: Syntax.ExpressionOf<"number">, { diagnostics }: Environment): void {
  if (!/^(0+[1-7][0-7]+|'\\[0-7abv]')$/.test(text)) return;
  const message = `\`${text}\` is ${value} in Promela, unlike in C`;
  diagnostics.warn("literal-unlike-c", span, message, "write the value in decimal, with no 0 in front");
}

export function constant(value: number): Expression {
  return { kind: "constant", value };
}

export function resolveExpression(expression: Syntax.Expression, environment: Environment): Expression {
  environment.tables.tick();
  const resolve = (operand: Syntax.Expression): Expression => resolveExpression(operand, environment);
  switch (expression.kind) {
    case "number":
      warnIfReadUnlikeC(expression, environment);
      return constant(expression.value);
    case "reference":
      return resolveName(expression, environment);
    case "unary": {
      const operand = resolve(expression.operand);
      if (expression.operator === "-" && operand.kind === "constant") return constant(-operand.value | 0);
      return { kind: "unary", operator: expression.operator, operand };
    }
    case "binary":
      return { kind: "binary", operator: expression.operator, left: resolve(expression.left), right: resolve(expression.right) };
    case "conditional": {
      const [test, ifTrue, ifFalse] = [expression.test, expression.ifTrue, expression.ifFalse].map(resolve);
      return { kind: "conditional", test, ifTrue, ifFalse };
    }
    case "channel-predicate":
      return channelPredicate(expression.predicate, resolveChannel(expression.channel, environment));
    case "poll": {
      const channel = resolveChannel(expression.channel, environment);
      return { kind: "poll", channel, random: expression.random, patterns: resolveTests(expression.args, environment) };
    }
    case "timeout":
      return { kind: "timeout" };
    case "np_":
      if (environment.subject === "observer") return { kind: "non-progress" };
      return refuse("misplaced", expression.span, "`np_` can only be used in a never claim or a formula");
    case "enabled":
    case "pc_value":
    case "get_priority":
      return { kind: PROCESS_QUERIES[expression.kind], pid: resolve(expression.pid) };
    case "remote-label":
    case "remote-variable":
      return resolveRemote(expression, environment);
    case "run":
      return resolveRun(expression, environment);
    case "quantified":
      throw new Error("a quantifier was not written out");
  }
}

function channelPredicate(predicate: Syntax.ChannelPredicate, channel: Reference): Expression {
  if (predicate === "full") return { kind: "full", channel };
  if (predicate === "nfull") return { kind: "unary", operator: "!", operand: { kind: "full", channel } };
  const length: Expression = { kind: "length", channel };
  if (predicate === "len") return length;
  return { kind: "binary", operator: predicate === "empty" ? "==" : "!=", left: length, right: constant(0) };
}

/** The name that is the whole expression, with no index or field. */
export function bareName(expression: Syntax.Expression): string | undefined {
  if (expression.kind !== "reference" || expression.path.length > 1 || expression.path[0].index) return undefined;
  return expression.path[0].name.text;
}

export function mtypeConstant(expression: Syntax.Expression, { names }: Environment): MtypeConstant | undefined {
  const binding = names.find(bareName(expression) ?? "");
  return binding?.kind === "mtype" ? binding : undefined;
}

function namesStorage(expression: Syntax.Expression, environment: Environment): expression is Syntax.Reference {
  return expression.kind === "reference" && !isPredefined(bareName(expression) ?? "") && !mtypeConstant(expression, environment);
}

function resolveName(reference: Syntax.Reference, environment: Environment): Expression {
  const name = bareName(reference) ?? "";
  if (isPredefined(name)) return resolvePredefined(name, reference.span, environment);
  const mtype = mtypeConstant(reference, environment);
  if (!mtype) return { kind: "variable", reference: resolveScalar(reference, environment) };
  environment.listener?.used(reference.path[0].name, mtype.span);
  return constant(mtype.value);
}

function resolvePredefined(name: PredefinedName, span: Span, { subject, diagnostics }: Environment): Expression {
  switch (name) {
    case "_":
      return refuse("misplaced", span, "`_` throws a value away, so it cannot be read");
    case "_nr_pr":
      return { kind: "process-count" };
    case "_last":
      return { kind: "last" };
    case "_pid":
    case "_priority": {
      if (subject === "process") return name === "_pid" ? { kind: "pid" } : { kind: "priority", pid: { kind: "pid" } };
      if (subject === "globals" || name === "_priority")
        refuse("misplaced", span, `\`${name}\` has no meaning outside a process`);
      const message = "a property belongs to no process, so `_pid` is 0 here";
      diagnostics.warn("pid-in-property", span, message, "write the pid that you mean");
      return constant(0);
    }
  }
}

/** The place is invalid if its variable is not declared. */
export function resolvePlace(reference: Syntax.Reference, environment: Environment): Place {
  const { name } = reference.path[0];
  const root = environment.diagnostics.recover(() => lookUpVariable(name, environment)) ?? invalidInstance(name);
  return followPath(root, reference, environment);
}

function lookUpVariable(name: Syntax.Name, { names, constantFor, diagnostics, listener }: Environment): Instance {
  const { text, span } = name;
  if (isPredefined(text)) refuse("not-a-variable", span, `\`${text}\` is predefined, not a variable`);
  const binding = names.find(text);
  if (!binding) {
    const message = constantFor
      ? `${constantFor} must be a constant, but \`${text}\` is not defined`
      : `\`${text}\` is not declared`;
    const hint = () => (constantFor ? `add \`#define ${text} 3\` above it, or run with \`-D${text}=3\`` : names.suggest(text));
    return diagnostics.refuseUndeclared("undeclared-name", name, message, hint);
  }
  listener?.used(name, binding.span);
  if (binding.kind === "mtype") refuse("not-a-variable", span, `\`${text}\` is an mtype constant, not a variable`);
  return binding.instance;
}

function followPath(root: Instance, { path }: Syntax.Reference, environment: Environment): Place {
  let place = placeOf(root);
  for (let depth = 0; depth < path.length; depth++) {
    const { name, index } = path[depth];
    if (depth > 0 && place.instance.member.type !== INVALID_TYPE) {
      place = selectField(place, path[depth - 1].name, name);
      environment.listener?.used(name, place.instance.member.span);
    }
    if (!index) continue;
    const { instance, subscripts } = place;
    const length = instance.member.type === INVALID_TYPE ? 1 : instance.member.length;
    if (length !== undefined) {
      const subscript = { index: resolveExpression(index, banRun(environment, "in an index")), length };
      place = { instance, subscripts: [...subscripts, subscript], wholeArray: false };
    } else if (index.kind !== "number" || index.value !== 0) {
      // SPIN lets `x[0]` stand for a scalar `x`.
      refuse("not-an-array", name.span, `\`${name.text}\` is not an array, so it takes no index`);
    }
  }
  return place;
}

function refuseWholeArray(name: string, span: Span): never {
  refuse("missing-index", span, `\`${name}\` is an array, so it needs an index`, `name one element, such as \`${name}[0]\``);
}

function selectField({ instance, subscripts, wholeArray }: Place, owner: Syntax.Name, { text, span }: Syntax.Name): Place {
  const typeName = instance.member.type.name;
  if (!("fields" in instance))
    refuse("unknown-field", span, `\`${owner.text}\` has the type \`${typeName}\`, which has no fields`);
  if (wholeArray) refuseWholeArray(owner.text, owner.span);
  const field = instance.fields.find(({ member }) => member.name === text);
  if (field) return placeOf(field, subscripts);
  const known = instance.fields.map(({ member }) => member.name);
  const hint = didYouMean(text, known) ?? `its fields are ${known.map((name) => `\`${name}\``).join(", ")}`;
  refuse("unknown-field", span, `the type \`${typeName}\` has no field \`${text}\``, hint);
}

function scalarAt({ instance, subscripts, wholeArray }: Place, reference: Syntax.Reference): Reference {
  if (wholeArray) refuseWholeArray(printExpression(reference), reference.span);
  if ("variable" in instance) return { variable: instance.variable, subscripts };
  const text = printExpression(reference);
  const hint = `name one field, such as \`${text}.${instance.fields[0].member.name}\``;
  refuse("whole-structure", reference.span, `\`${text}\` is a whole structure, but a single value is needed here`, hint);
}

export function resolveScalar(reference: Syntax.Reference, environment: Environment): Reference {
  return scalarAt(resolvePlace(reference, environment), reference);
}

export function resolveChannel(reference: Syntax.Reference, environment: Environment): Reference {
  const channel = resolveScalar(reference, environment);
  const { name } = channel.variable.type;
  if (name === "chan" || channel.variable.type === INVALID_TYPE) return channel;
  const message = `\`${printExpression(reference)}\` has the type \`${name}\`, so it is not a channel`;
  const hint = `a channel is declared like this: \`chan ${reference.path[0].name.text} = [1] of { byte }\``;
  refuse("not-a-channel", reference.span, message, hint);
}

export function checkFieldCount(count: number, span: Span): void {
  checkAtMost(MAX_FIELDS, count, span, `this passes ${count} values at once`);
}

function resolveCells(reference: Syntax.Reference, environment: Environment): Reference[] {
  const place = resolvePlace(reference, environment);
  const { member } = place.instance;
  const count = cellCount(place.wholeArray ? member : { type: member.type });
  checkFieldCount(count, reference.span);
  if (count > 1) environment.tables.passedValueQuota.spend(count, reference.span);
  environment.tables.tick(count);
  return cellsOf(place);
}

/** The values of a message or of `run`, with structures and whole arrays flattened. */
export function resolveValues(args: readonly Syntax.Expression[], environment: Environment): Expression[] {
  return args.flatMap((argument): Expression[] =>
    namesStorage(argument, environment)
      ? resolveCells(argument, environment).map((reference) => ({ kind: "variable", reference }))
      : [resolveExpression(argument, environment)],
  );
}

export function resolvePatterns(args: readonly Syntax.ReceiveArgument[], environment: Environment): Pattern[] {
  return args.flatMap(({ value, evaluated }): Pattern[] => {
    if (evaluated || value.kind !== "reference" || mtypeConstant(value, environment)) {
      return resolveValues([value], banRun(environment, "to match a message")).map((field) => ({ kind: "match", value: field }));
    }
    const name = bareName(value) ?? "";
    if (name === "_") return [{ kind: "ignore" }];
    if (isPredefined(name)) {
      const message = `\`${name}\` is predefined, so a message cannot be received into it`;
      refuse("not-a-variable", value.span, message, `to match its value, write \`eval(${name})\``);
    }
    return resolveCells(value, environment).map((target) => ({ kind: "store", target }));
  });
}

/** The patterns of a poll or a trace, where a variable matches anything. */
export function resolveTests(args: readonly Syntax.ReceiveArgument[], environment: Environment): Pattern[] {
  return resolvePatterns(args, environment).map((pattern) => (pattern.kind === "store" ? { kind: "ignore" } : pattern));
}

/** Only a named subtype is checked, and only against constants: SPIN lets every other mixture pass. */
export function checkMtype(target: DataType, value: Syntax.Expression, environment: Environment): void {
  if (isStructure(target) || !target.name.startsWith("mtype:")) return;
  const source = mtypeConstant(value, environment)?.type;
  if (!source || source === target) return;
  const message = `\`${printExpression(value)}\` belongs to \`${source.name}\`, but a value of \`${target.name}\` is needed here`;
  refuse("mtype-mismatch", value.span, message, target.symbols?.length ? `use one of ${target.symbols.join(", ")}` : undefined);
}

export function lookUpProctype(name: Syntax.Name, { proctypes, listener }: Environment): ProctypeEntry {
  const entry = proctypes.lookUp(name);
  listener?.used(name, entry.name.span);
  return entry;
}

function resolveRemote(
  expression: Syntax.ExpressionOf<"remote-label" | "remote-variable">,
  environment: Environment,
): Expression {
  const entry = lookUpProctype(expression.proctype, environment);
  const process = { proctype: entry.id, pid: expression.pid && resolveExpression(expression.pid, environment) };
  if (expression.kind === "remote-label") {
    const locations: number[] = [];
    entry.remoteLabels.push({ label: expression.label, locations });
    return { kind: "remote-label", ...process, locations };
  }
  const { variable } = expression;
  const name = bareName(variable);
  if (name === "_pid" || name === "_priority") {
    const pid: Expression = { kind: "remote-variable", ...process, reference: remotePid(entry, environment.tables) };
    return name === "_pid" ? pid : { kind: "priority", pid: process.pid ?? pid };
  }
  const local = remoteLocal(entry, variable.path[0].name, environment.diagnostics);
  environment.listener?.used(variable.path[0].name, local.member.span);
  const place = followPath(local, variable, environment);
  return { kind: "remote-variable", ...process, reference: scalarAt(place, variable) };
}

function resolveRun(run: Syntax.ExpressionOf<"run">, environment: Environment): Expression {
  const { runBan, diagnostics } = environment;
  const hint = "start the process in a statement of its own";
  if (runBan) diagnostics.error("misplaced-run", run.span, `\`run\` cannot be used ${runBan}`, hint);
  const entry = lookUpProctype(run.proctype, environment);
  const args = resolveValues(run.args, environment);
  entry.argumentChecks.push((parameters) => {
    const expected = parameters.reduce((sum, parameter) => sum + cellCount(parameter), 0);
    const paired = parameters.length === run.args.length;
    if (args.length !== expected) {
      // After an error, the number of values in a structure or an array may be wrong.
      if (paired && diagnostics.hasErrors) throw FOLLOW_ON_ERROR;
      const [takes, given, unit] = paired ? [expected, args.length, "value"] : [parameters.length, run.args.length, "argument"];
      const message = `\`${entry.name.text}\` takes ${takes} ${unit}${takes === 1 ? "" : "s"}, but this \`run\` gives ${given}`;
      const signature = parameters.map(({ type, name }) => `${type.name} ${name}`).join("; ");
      refuse("argument-count", run.span, message, `it is declared as \`${entry.name.text}(${signature})\``);
    }
    if (paired) for (const [index, { type }] of parameters.entries()) checkMtype(type, run.args[index], environment);
  });
  return { kind: "run", proctype: entry.id, args, priority: resolvePriority(run.priority, environment) };
}

/** As in SPIN, `priority 0` is the same as no clause. */
export function resolvePriority(clause: Syntax.Expression | undefined, environment: Environment): number {
  return (clause && constantIn(0, MAX_PRIORITY, clause, environment, "a priority")) || 1;
}

/** `what` names the quantity in messages, such as "the size of an array". After an error it gives 1. */
export function constantIn(least: number, most: number, syntax: Syntax.Expression, outer: Environment, what: string): number {
  const { span } = syntax;
  const evaluate = (): number => {
    const value = outer.constants.evaluate(resolveExpression(syntax, { ...outer, constantFor: what }), { what, span });
    if (value < least) refuse("out-of-range", span, `${what} must be at least ${least}, but is ${value}`);
    checkAtMost(most, value, span, `${what} is ${value}`);
    return Number(value);
  };
  return outer.diagnostics.recover(evaluate) ?? 1;
}
