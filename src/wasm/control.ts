// Sequences, temporaries, branches and loops. Bodies are callbacks, so that dead code is never even built.
import {
  Code,
  type CodeType,
  type Effect,
  type Int,
  type Label,
  type Local,
  NOTHING,
  type Part,
  repeatable,
  TYPE_CODES,
  type ValueType,
} from "./code.js";
import {
  add,
  and,
  atLeast,
  computed,
  constantOf,
  int,
  less,
  not,
  type Operand,
  or,
  subtract,
  truth,
  within,
} from "./integers.js";

const BLOCK = 0x02;
const LOOP = 0x03;
const IF = 0x04;
const ELSE = 0x05;
const OPEN: Part = (writer) => writer.open();
const CLOSE: Part = (writer) => writer.close();
/** Below this size, evaluating both operands of `&&` or `||` is cheaper than a branch that may be mispredicted. */
const BRANCHLESS_SIZE = 160;

export const TRAP: Effect = new Code("none", [0x00]);

const nothing = (): Effect => NOTHING;
const isImpure = (effect: Effect): boolean => !effect.pure;

export function sequence(effects: readonly Effect[]): Effect {
  const kept = effects.filter(isImpure);
  return kept.length <= 1 ? (kept[0] ?? NOTHING) : new Code("none", kept);
}

export function steps(...effects: readonly Effect[]): Effect {
  return sequence(effects);
}

export function after<T extends CodeType>(effect: Effect, result: Code<T>): Code<T> {
  return effect.pure ? result : new Code(result.type, [effect, result], false, result.min, result.max);
}

export function discard(value: Code<ValueType>): Effect {
  return value.pure ? NOTHING : new Code("none", [value, 0x1a]);
}

export interface Mutable<T extends ValueType = "i32"> {
  readonly value: Code<T>;
  set(value: Code<T>): Effect;
}

export function readLocal<T extends ValueType>(type: T, local: Local): Code<T> {
  return new Code(type, [0x20, (writer) => writer.unsigned(local.index)], true);
}

interface Temporary<T extends ValueType> extends Mutable<T> {
  readonly initial: Code<T>;
  readonly local: Local;
}

function temporary<T extends ValueType>(initial: Code<T>): Temporary<T> {
  const local: Local = { type: initial.type, index: -1 };
  const set = (value: Code<T>): Effect => new Code("none", [value, 0x21, (writer) => writer.unsigned(local.index)]);
  return { initial, local, value: readLocal(initial.type, local), set };
}

function scoped<R extends CodeType>(temporaries: readonly Temporary<ValueType>[], result: Code<R>): Code<R> {
  const pure = result.pure && temporaries.every(({ initial }) => initial.pure);
  if (temporaries.length === 0 || (pure && (result.type === "none" || result.min === result.max))) return result;
  const parts: Part[] = [];
  for (let index = 0; index < temporaries.length; index++) {
    const { initial, local, set } = temporaries[index];
    parts.push((writer) => writer.claim(local), set(initial));
  }
  parts.push(result);
  for (let index = 0; index < temporaries.length; index++) parts.push((writer) => writer.release(temporaries[index].local));
  return new Code(result.type, parts, pure, result.min, result.max);
}

export function mutable<T extends ValueType, R extends CodeType>(
  initial: Code<T>,
  body: (variable: Mutable<T>) => Code<R>,
): Code<R> {
  const variable = temporary(initial);
  return scoped([variable], body(variable));
}

export function mutableAll<T extends ValueType, R extends CodeType>(
  initials: readonly Code<T>[],
  body: (variables: readonly Mutable<T>[]) => Code<R>,
): Code<R> {
  const variables = initials.map(temporary);
  return scoped(variables, body(variables));
}

export function mutables<R extends CodeType>(initials: readonly Operand[], body: (...variables: Mutable[]) => Code<R>): Code<R> {
  return mutableAll(initials.map(int), (variables) => body(...variables));
}

/** Evaluates each value once, here and in order. */
export function bindAll<T extends ValueType, R extends CodeType>(
  values: readonly Code<T>[],
  body: (values: readonly Code<T>[]) => Code<R>,
): Code<R> {
  const temporaries: Temporary<T>[] = [];
  const bound = values.map((value) => {
    if (value.repeatable) return value;
    const variable = temporary(value);
    temporaries.push(variable);
    return repeatable(new Code(value.type, [variable.value], true, value.min, value.max));
  });
  return scoped(temporaries, body(bound));
}

export function bind<T extends ValueType, R extends CodeType>(value: Code<T>, body: (value: Code<T>) => Code<R>): Code<R> {
  return value.repeatable ? body(value) : bindAll([value], (bound) => body(bound[0]));
}

function decided(test: Int): boolean | undefined {
  if (test.min > 0 || test.max < 0) return true;
  return test.min === test.max ? false : undefined;
}

export function choose<T extends CodeType>(test: Int, ifTrue: () => Code<T>, ifFalse: () => Code<T>): Code<T> {
  const known = decided(test);
  if (known !== undefined) return after(discard(test), known ? ifTrue() : ifFalse());
  const first = ifTrue();
  const second = ifFalse();
  const pure = test.pure && first.pure && second.pure;
  if (pure && first === second && (first === NOTHING || first.repeatable)) return first;
  const type = TYPE_CODES[first.type];
  const parts = second === NOTHING ? [test, IF, type, OPEN, first, CLOSE] : [test, IF, type, OPEN, first, ELSE, second, CLOSE];
  return new Code(first.type, parts, pure, Math.min(first.min, second.min), Math.max(first.max, second.max));
}

export function when(test: Int, body: () => Effect): Effect {
  return choose(test, body, nothing);
}

function shortCircuit(left: Int, right: () => Int, decisive: boolean): Int {
  const known = decided(left);
  if (known !== undefined) return after(discard(left), known === decisive ? int(Number(decisive)) : truth(right()));
  const second = truth(right());
  if (constantOf(second) === Number(decisive)) return after(discard(left), second);
  if (constantOf(second) === Number(!decisive)) return truth(left);
  if (second.pure && left.size + second.size <= BRANCHLESS_SIZE) return (decisive ? or : and)(truth(left), second);
  return choose(
    decisive ? not(left) : left,
    () => second,
    () => int(Number(decisive)),
  );
}

export function both(left: Int, right: () => Int): Int {
  return shortCircuit(left, right, false);
}

export function either(left: Int, right: () => Int): Int {
  return shortCircuit(left, right, true);
}

export function every<T>(items: readonly T[], test: (item: T, index: number) => Int): Int {
  return items.reduce((result: Int, item, index) => both(result, () => test(item, index)), int(1));
}

export function some<T>(items: readonly T[], test: (item: T, index: number) => Int): Int {
  return items.reduce((result: Int, item, index) => either(result, () => test(item, index)), int(0));
}

export function newLabel(): Label {
  return { depth: -1 };
}

export function jump(label: Label): Effect {
  return new Code("none", [0x0c, (writer) => writer.unsigned(writer.depthOf(label))]);
}

export function jumpIf(test: Int, label: Label): Effect {
  if (decided(test) !== undefined) return when(test, () => jump(label));
  return new Code("none", [test, 0x0d, (writer) => writer.unsigned(writer.depthOf(label))]);
}

export function jumpTable(selector: Int, labels: readonly Label[], otherwise: Label): Effect {
  const depths: Part = (writer) => {
    writer.unsigned(labels.length);
    for (const label of [...labels, otherwise]) writer.unsigned(writer.depthOf(label));
  };
  return new Code("none", [selector, 0x0e, depths]);
}

export function leaveWith(result: Int): Effect {
  return new Code("none", [result, 0x0f]);
}

export interface Section {
  /** Earlier sections may jump to it. */
  readonly label?: Label;
  readonly code: Effect;
}

/** Runs sections in order. The tree stays flat however many there are. */
export function sections(list: readonly Section[]): Effect {
  const parts: Part[] = [];
  for (let index = list.length - 1; index >= 0; index--) {
    const { label } = list[index];
    if (label) parts.push(BLOCK, TYPE_CODES.none, (writer) => writer.open(label));
  }
  for (let index = 0; index < list.length; index++) {
    const { label, code } = list[index];
    if (label) parts.push(CLOSE);
    if (code !== NOTHING) parts.push(code);
  }
  return new Code("none", parts);
}

/** A jump to `end` leaves the block. */
export function block(body: (end: Label) => Effect): Effect {
  const label = newLabel();
  const code = body(label);
  return code.pure ? NOTHING : new Code("none", [BLOCK, TYPE_CODES.none, (writer) => writer.open(label), code, CLOSE]);
}

/** Runs once, unless it jumps to `again`. */
export function loop(body: (again: Label) => Effect): Effect {
  const label = newLabel();
  return new Code("none", [LOOP, TYPE_CODES.none, (writer) => writer.open(label), body(label), CLOSE]);
}

export function repeatWhile(test: Int, body: (end: Label) => Effect): Effect {
  if (constantOf(test) === 0) return NOTHING;
  return block((end) => loop((again) => steps(jumpIf(not(test), end), body(end), jump(again))));
}

/** Counts from `from` up to but not including `to`, which is read again on each pass. */
export function forRange(from: Operand, to: Operand, body: (index: Int, end: Label) => Effect): Effect {
  const first = int(from);
  const limit = int(to);
  if (first.pure && limit.pure && first.min >= limit.max) return NOTHING;
  return mutable(first, (index) =>
    repeatWhile(not(atLeast(index.value, limit)), (end) =>
      steps(body(repeatable(within(index.value, first.min, limit.max - 1)), end), index.set(add(index.value, 1))),
    ),
  );
}

/** Goes from one address up to another, which is read once. */
export function forEach(from: Operand, to: Operand, stride: Operand, body: (at: Int) => Effect): Effect {
  return mutables([from, to], (at, end) =>
    repeatWhile(less(at.value, end.value), () => steps(body(at.value), at.set(add(at.value, stride)))),
  );
}

/** Like `forRange` from 0, unrolled when short. */
export function times(count: number, body: (index: Int) => Effect): Effect {
  return count > 8 ? forRange(0, count, body) : sequence(Array.from({ length: count }, (_, index) => body(int(index))));
}

export type Cases = readonly (readonly [value: number, body: () => Effect])[];

export function switchOn(selector: Int, cases: Cases, otherwise: () => Effect = nothing): Effect {
  const possible = cases.filter(([value]) => value >= selector.min && value <= selector.max);
  if (possible.length === 0) return steps(discard(selector), otherwise());
  if (selector.min === selector.max) return steps(discard(selector), possible[0][1]());
  const first = possible.reduce((lowest, [value]) => Math.min(lowest, value), selector.max);
  const end = newLabel();
  const fallback = newLabel();
  const labels: Label[] = [];
  const bodies = possible.map(([value, body]) => {
    labels[value - first] = newLabel();
    return { label: labels[value - first], code: steps(body(), jump(end)) };
  });
  const dense = Array.from(labels, (label) => label ?? fallback);
  return sections([
    { code: jumpTable(subtract(selector, first), dense, fallback) },
    ...bodies,
    { label: fallback, code: otherwise() },
    { label: end, code: NOTHING },
  ]);
}

/** The value that `body` leaves with, or `otherwise` if it runs to its end. */
export function search(otherwise: Operand, body: (found: (value: Operand) => Effect) => Effect): Int {
  const fallback = int(otherwise);
  let { min, max } = fallback;
  const result = mutable(fallback, (outcome) => {
    const code = block((end) =>
      body((operand) => {
        const value = int(operand);
        min = Math.min(min, value.min);
        max = Math.max(max, value.max);
        return steps(outcome.set(value), jump(end));
      }),
    );
    return code.pure ? fallback : after(code, outcome.value);
  });
  return computed([result], result.pure, min, max);
}
