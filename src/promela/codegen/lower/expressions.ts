import { type Code, type CodeType, type Effect, INT_MIN, type Int } from "../../../wasm/code.js";
import { after, bind, bindAll, both, choose, either, every, forRange, search, when } from "../../../wasm/control.js";
import * as integers from "../../../wasm/integers.js";
import { add, atLeast, equal, greater, int, multiply, not, outside, within } from "../../../wasm/integers.js";
import { EAGER, UNARY } from "../../analysis/operators.js";
import type { Expression, Pattern, Reference } from "../../model/model.js";
import { variableName } from "../layout/quantities.js";
import { type ChannelView, isFull, isRendezvous, withChannel } from "./channels.js";
import { anyProcessAt, isAtLabel, locationNumber, priorityOf, readRemote } from "./remote.js";
import { placeOf, put, truncateFor } from "./stores.js";
import { errorIf } from "./support.js";
import type { Site } from "./target.js";

function division(site: Site, operator: "/" | "%", left: Int, right: Int): Int {
  return bindAll([left, right], ([dividend, divisor]) => {
    const quotient = (): Int =>
      choose(
        // WebAssembly traps where the quotient would wrap.
        both(equal(divisor, -1), () => equal(dividend, INT_MIN)),
        () => dividend,
        () => integers.divide(dividend, divisor),
      );
    return after(
      errorIf(site, not(divisor), "division by zero"),
      operator === "/" ? quotient() : integers.remainder(dividend, divisor),
    );
  });
}

function binary(site: Site, expression: Extract<Expression, { kind: "binary" }>): Int {
  // Long chains lean left, so following the left operands in a loop keeps the stack shallow.
  const chain = [expression];
  let first = expression.left;
  for (; first.kind === "binary"; first = first.left) chain.push(first);
  return chain.reduceRight(
    (left, { operator, right }) => {
      if (operator === "&&") return both(left, () => evaluate(site, right));
      if (operator === "||") return either(left, () => evaluate(site, right));
      if (operator === "/" || operator === "%") return division(site, operator, left, evaluate(site, right));
      return EAGER[operator](left, evaluate(site, right));
    },
    evaluate(site, first),
  );
}

export function cellOf(site: Site, { variable, subscripts }: Reference): Int {
  return subscripts.reduce((outer: Int, { index, length }) => {
    const describe = (value: number): string => `index ${value} of \`${variableName(variable)}\` is outside 0 to ${length - 1}`;
    const checked = bind(evaluate(site, index), (value) =>
      after(errorIf(site, outside(value, 0, length - 1), describe, value), within(value, 0, length - 1)),
    );
    return add(multiply(outer, length), checked);
  }, int(0));
}

export function read(site: Site, reference: Reference): Int {
  const { column, address } = placeOf(site, reference.variable);
  return column.read(address, cellOf(site, reference));
}

export function assign(site: Site, reference: Reference, value: () => Int): Effect {
  const { variable } = reference;
  return put(site.target, placeOf(site, variable), cellOf(site, reference), truncateFor(site, variable, value()));
}

export function onChannel<R extends CodeType>(site: Site, channel: Reference, body: (channel: ChannelView) => Code<R>): Code<R> {
  return withChannel(site, read(site, channel), body);
}

export function matches(site: Site, patterns: readonly Pattern[], field: (index: number) => Int): Int {
  return every(patterns, (pattern, index) =>
    pattern.kind === "match" ? equal(field(index), evaluate(site, pattern.value)) : int(1),
  );
}

/** The slot of the oldest message that matches, or -1. */
export function firstMatch(site: Site, channel: ChannelView, patterns: readonly Pattern[]): Int {
  return search(-1, (found) =>
    bind(channel.length, (length) =>
      forRange(0, length, (slot) =>
        when(
          matches(site, patterns, (field) => channel.field(slot, field)),
          () => found(slot),
        ),
      ),
    ),
  );
}

export function hasMatch(site: Site, channel: ChannelView, patterns: readonly Pattern[], random: boolean): Int {
  const headMatches = (): Int => matches(site, patterns, (field) => channel.field(int(0), field));
  const onlyHead = !random || channel.length.max <= 1;
  return onlyHead ? both(greater(channel.length, 0), headMatches) : atLeast(firstMatch(site, channel, patterns), 0);
}

export function evaluate(site: Site, expression: Expression): Int {
  const { target, state } = site;
  switch (expression.kind) {
    case "constant":
      return int(expression.value);
    case "variable":
      return read(site, expression.reference);
    case "unary":
      return UNARY[expression.operator](evaluate(site, expression.operand));
    case "binary":
      return binary(site, expression);
    case "conditional":
      return choose(
        evaluate(site, expression.test),
        () => evaluate(site, expression.ifTrue),
        () => evaluate(site, expression.ifFalse),
      );
    case "length":
      return onChannel(site, expression.channel, (channel) => channel.length);
    case "full":
      return onChannel(site, expression.channel, isFull);
    case "poll":
      return onChannel(site, expression.channel, (channel) =>
        after(
          errorIf(site, isRendezvous(channel), "a rendezvous channel holds no message to poll"),
          hasMatch(site, channel, expression.patterns, expression.random),
        ),
      );
    case "pid":
      return site.frame?.pid ?? int(0);
    case "process-count":
      return target.layout.processCount.read(state);
    case "last":
      return target.layout.last.read(state);
    case "timeout":
      return site.timeout;
    case "non-progress":
      return not(anyProcessAt(target, state, "progress"));
    case "enabled":
      return target.operators.enabled(site, evaluate(site, expression.pid));
    case "pc-value":
      return locationNumber(target, state, evaluate(site, expression.pid));
    case "priority":
      return priorityOf(target, state, evaluate(site, expression.pid));
    case "remote-label":
      return isAtLabel(site, expression.proctype, expression.pid && evaluate(site, expression.pid), expression.locations);
    case "remote-variable": {
      const { proctype, pid, reference } = expression;
      return readRemote(site, proctype, pid && evaluate(site, pid), reference.variable, cellOf(site, reference));
    }
    case "run": {
      const args = expression.args.map((argument) => evaluate(site, argument));
      return target.operators.run(site, target.layout.system.model.proctypes[expression.proctype], args, expression.priority);
    }
  }
}
