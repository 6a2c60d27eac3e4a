// How SPIN rewrites statements before it makes steps of them: `for`, `select` and redundant skips.
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { WIDEST_ONE_STEP_SELECT } from "../syntax/build/statements.js";
import { printExpression, printStatement } from "../syntax/print.js";
import { type Expression, numberAt, type Reference, type Sequence, type Statement, type StatementOf } from "../syntax/tree.js";
import type { ScopeBuilder } from "./declarations.js";
import type { Environment } from "./environment.js";
import { mtypeConstant, resolvePlace } from "./expressions.js";
import { BASIC_TYPES, INVALID_TYPE } from "./types.js";

/** `start; do :: options[0] :: options[1] od` */
export interface Loop {
  readonly start: Statement;
  readonly options: readonly Sequence[];
}

function comparison(left: Expression, operator: "<" | "<=", right: Expression, span: Span): Statement {
  return { kind: "condition", span, value: { kind: "binary", span, operator, left, right } };
}

function countingLoop(counter: Reference, from: Expression, test: Statement, body: Sequence): Loop {
  const { span } = test;
  const repeat: Sequence = [test, ...body, { kind: "increment", span, target: counter }];
  const leave = (["else", "break"] as const).map((kind) => ({ kind, span }));
  return { start: { kind: "assign", span, target: counter, value: from }, options: [repeat, leave] };
}

function refuseCollection({ variable, collection, span }: StatementOf<"for-in">, isChannel: boolean): never {
  if (isChannel) refuse("claim-side-effect", span, "only a process can go through a channel with `for`");
  const message = `\`for\` goes through an array or a channel, but \`${printExpression(collection)}\` is neither`;
  refuse("not-an-array", collection.span, message, `to count, write \`for (${printExpression(variable)} : 1 .. 5)\``);
}

export function expandFor(
  loop: StatementOf<"for-range" | "for-in">,
  scope: ScopeBuilder | undefined,
  environment: Environment,
): Loop {
  const { variable, body, span } = loop;
  if (loop.kind === "for-range") return countingLoop(variable, loop.from, comparison(variable, "<=", loop.to, span), body);

  const { collection } = loop;
  const { instance, wholeArray } = resolvePlace(collection, environment);
  const { type, length = 1 } = instance.member;
  if (wholeArray || type !== BASIC_TYPES.chan || !scope) {
    if (!wholeArray && type !== INVALID_TYPE)
      environment.diagnostics.recover(() => refuseCollection(loop, type === BASIC_TYPES.chan));
    return countingLoop(variable, numberAt(span, 0), comparison(variable, "<=", numberAt(span, length - 1), span), body);
  }

  // No model can spell this name. As in SPIN, the loops within one pair of braces share their counter.
  const name = `for#${environment.names.depth}`;
  if (!environment.names.find(name)) scope.allocate({ name, span, type: BASIC_TYPES.byte }, environment);
  const counter: Reference = { kind: "reference", span, path: [{ name: { text: name, span } }] };
  const test = comparison(counter, "<", { kind: "channel-predicate", span, predicate: "len", channel: collection }, span);
  return countingLoop(counter, numberAt(span, 0), test, [
    { kind: "receive", span, channel: collection, random: false, copy: false, args: [{ value: variable, evaluated: false }] },
    { kind: "send", span, channel: collection, sorted: false, args: [variable] },
    ...body,
  ]);
}

/** Notes in its span that a statement was pasted for this call of an inline. */
export function withCall(statement: Statement, call: Span | undefined): Statement {
  if (!call || statement.span.call === call) return statement;
  const span = { ...statement.span, call };
  if (statement.kind !== "declaration") return { ...statement, span };
  return { ...statement, span, declarators: statement.declarators.map((each) => ({ ...each, span: { ...each.span, call } })) };
}

/** The span of each statement that a `select` counts with. Reports show them as one step. */
export interface SelectSpan extends Span {
  /** The text of the `select`. */
  readonly select: string;
  /** False for the first statement, which sets the variable to the lower bound. */
  readonly isCounting: boolean;
}

export function isOfSelect(span: Span): span is SelectSpan {
  return "select" in span;
}

export function expandSelect(select: StatementOf<"select">): Sequence {
  const { variable, from, to, oneStep } = select;
  const assignment = (value: Expression, span: Span): Statement => ({ kind: "assign", span, target: variable, value });
  if (oneStep && from.kind === "number" && to.kind === "number" && from.value <= to.value) {
    const options = Array.from({ length: to.value - from.value + 1 }, (_, offset) => [
      assignment(numberAt(select.span, from.value + offset), select.span),
    ]);
    return [{ kind: "if", span: select.span, options }];
  }
  const start: SelectSpan = { ...select.span, select: printStatement(select), isCounting: false };
  const span: SelectSpan = { ...start, isCounting: true };
  const countUp: Sequence = [comparison(variable, "<", to, span), { kind: "increment", span, target: variable }];
  const stop: Sequence = [{ kind: "break", span }];
  // The order decides what a `d_step` picks. SPIN stops first, except in a range that is only too wide for one step.
  const isWide = from.kind === "number" && to.kind === "number" && to.value - from.value > WIDEST_ONE_STEP_SELECT;
  return [assignment(from, start), { kind: "do", span, options: isWide ? [countUp, stop] : [stop, countUp] }];
}

/** Any constant 1 counts, even an mtype name. */
function isSkip(statement: Statement, environment: Environment): boolean {
  if (statement.kind !== "condition") return false;
  const { value } = statement;
  return (value.kind === "number" ? value : mtypeConstant(value, environment))?.value === 1;
}

/** SPIN deletes a `skip` that follows another, or a print, unless it ends the option. */
export function isRedundantSkip(option: Sequence, index: number, environment: Environment): boolean {
  if (index === 0 || index === option.length - 1 || !isSkip(option[index], environment)) return false;
  const previous = option[index - 1];
  return isSkip(previous, environment) || previous.kind === "printf" || previous.kind === "printm";
}
