// What each basic statement does.
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { printExpression } from "../syntax/print.js";
import type * as Syntax from "../syntax/tree.js";
import { banRun, type Environment } from "./environment.js";
import {
  bareName,
  checkMtype,
  mtypeConstant,
  resolveChannel,
  resolveExpression,
  resolvePatterns,
  resolveScalar,
  resolveTests,
  resolveValues,
} from "./expressions.js";
import type { Action, Expression } from "./model.js";
import { keepsMoreThanABit } from "./types.js";

export type BasicStatement = Syntax.StatementOf<
  "condition" | "assign" | "increment" | "decrement" | "assert" | "printf" | "printm" | "send" | "receive" | "set_priority"
>;

export const SKIP: Action = { kind: "evaluate", values: [] };

export function resolveAction(statement: BasicStatement, environment: Environment): Action {
  const resolve = (expression: Syntax.Expression): Expression => resolveExpression(expression, environment);
  switch (statement.kind) {
    case "condition": {
      if (statement.value.kind === "run") return { kind: "evaluate", values: [resolve(statement.value)] };
      const value = resolveExpression(statement.value, banRun(environment, "inside a condition"));
      return value.kind === "constant" && value.value !== 0 ? SKIP : { kind: "condition", value };
    }
    case "assign":
      return resolveAssignment(statement.target, statement.value, environment);
    case "increment":
    case "decrement": {
      const { target, span } = statement;
      const operator = statement.kind === "increment" ? "+" : "-";
      const right = { kind: "number", span, value: 1, text: "1" } as const;
      return resolveAssignment(target, { kind: "binary", span, operator, left: target, right }, environment);
    }
    case "assert":
      return { kind: "assert", value: resolve(statement.value) };
    case "printf":
      return resolvePrint(statement.format, statement.args, environment);
    case "printm":
      return resolvePrint("%e", [statement.value], environment);
    case "send": {
      const channel = resolveChannel(statement.channel, environment);
      return { kind: "send", channel, sorted: statement.sorted, values: resolveValues(statement.args, environment) };
    }
    case "receive": {
      const { random, copy, args } = statement;
      const channel = resolveChannel(statement.channel, environment);
      return { kind: "receive", channel, random, copy, patterns: resolvePatterns(args, environment) };
    }
    case "set_priority":
      return { kind: "set-priority", pid: resolve(statement.pid), priority: resolve(statement.priority) };
  }
}

/** A statement of a never claim, which may look at the system but not change it. */
export function resolveClaimAction(statement: BasicStatement, environment: Environment): Action {
  const action = resolveAction(statement, environment);
  if (action.kind === "assign" || action.kind === "send" || action.kind === "receive" || action.kind === "set-priority") {
    const hint =
      action.kind === "receive" ? "to test for a message, write `channel?[message]`" : "move this statement into a process";
    refuse("claim-side-effect", statement.span, "a never claim only watches the system, so it cannot change anything", hint);
  }
  return action;
}

export function refuseNonEvent(span: Span): never {
  refuse("not-an-event", span, "a trace can only hold sends and receives");
}

/** A statement of a trace. Both directions become a `receive` that holds the patterns. */
export function resolveEvent(statement: BasicStatement, environment: Environment): Action {
  if (statement.kind !== "send" && statement.kind !== "receive") {
    const action = statement.kind === "condition" && resolveAction(statement, environment);
    return action === SKIP ? SKIP : refuseNonEvent(statement.span);
  }
  const args = statement.kind === "send" ? statement.args.map((value) => ({ value, evaluated: false })) : statement.args;
  const channel = resolveChannel(statement.channel, environment);
  return { kind: "receive", channel, random: false, copy: false, patterns: resolveTests(args, environment) };
}

function resolveAssignment(destination: Syntax.Reference, source: Syntax.Expression, environment: Environment): Action {
  const name = bareName(destination);
  if (name === "_") return { kind: "evaluate", values: [resolveExpression(source, environment)] };
  if (name === "_priority")
    return { kind: "set-priority", pid: { kind: "pid" }, priority: resolveExpression(source, environment) };
  const target = resolveScalar(destination, environment);
  checkMtype(target.variable.type, source, environment);
  const value = resolveExpression(source, environment);
  if (keepsMoreThanABit(target.variable.type, value)) {
    const { name: type } = target.variable.type;
    const message = `\`${printExpression(destination)}\` keeps 8 bits of this value, not 1: as in SPIN, an array of \`${type}\` holds bytes`;
    environment.diagnostics.warn("bit-array-holds-bytes", source.span, message, "store 0 or 1, or declare the array as `byte`");
  }
  return { kind: "assign", target, value };
}

function resolvePrint(format: string, args: readonly Syntax.Expression[], environment: Environment): Action {
  const resolved = args.map((argument) => {
    const value = resolveExpression(argument, environment);
    const type = "reference" in value ? value.reference.variable.type : mtypeConstant(argument, environment)?.type;
    return { value, symbols: type?.symbols ?? environment.types.mtype().symbols };
  });
  return { kind: "print", format, args: resolved };
}
