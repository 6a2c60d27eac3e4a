// Whether a process can be held up at a place within an `atomic`.

import { type Valuation, valueIn } from "../../analysis/concrete.js";
import { ANY, COMPARISONS, comparisonOf, exactly, narrowed, Order, type Range, rangeOfType } from "../../analysis/intervals.js";
import { binary, conjunctsOf, isMessage, keyOf, openersOf, readOf } from "../../analysis/queries.js";
import { constant } from "../../model/expressions.js";
import type { Action, Expression } from "../../model/model.js";
import { neverBlocks } from "../../model/stored-locations.js";
import type { Context } from "./context.js";
import type { Node } from "./flow-graph.js";

const MAX_CASES = 4096;

/** Whether one of the conditions is true, whatever the values of the terms that they compare or test. */
function isExhaustive(conditions: readonly Expression[], known: Valuation): boolean {
  const terms = new Map<string, Range>();
  const constants = new Set([0]);
  const abstracted = (expression: Expression, isOperand = false): Expression => {
    const value = valueIn(expression, known);
    if (!Number.isNaN(value)) return constants.add(value) && constant(value);
    if (!isOperand && expression.kind === "unary" && expression.operator === "!")
      return { ...expression, operand: abstracted(expression.operand) };
    if (!isOperand && expression.kind === "binary") {
      const { operator, left, right } = expression;
      const compares = operator in COMPARISONS;
      if (compares || operator === "&&" || operator === "||")
        return binary(operator, abstracted(left, compares), abstracted(right, compares));
    }
    terms.set(keyOf(expression), expression.kind === "variable" ? rangeOfType(expression.reference.variable.type) : ANY);
    // A wrapper keeps `valueIn` from looking into the term.
    return { kind: "priority", pid: expression };
  };
  const tests = conditions.map((condition) => abstracted(condition));
  // These points are enough for every order of the terms among each other and the constants.
  const points = [...constants].flatMap((at) => Array.from({ length: 2 * terms.size + 1 }, (_, step) => at + step - terms.size));
  const choices = [...terms].map(([key, { min, max }]) => ({
    key,
    values: [...new Set(points.map((point) => Math.max(min, Math.min(max, point))))],
  }));
  if (choices.reduce((cases, { values }) => cases * values.length, 1) > MAX_CASES) return false;
  const chosen = new Map<string, number>();
  const valuation: Valuation = (term) => chosen.get(keyOf((term as { pid: Expression }).pid)) as number;
  const holdsFrom = (index: number): boolean =>
    index === choices.length
      ? tests.some((test) => valueIn(test, valuation))
      : choices[index].values.every((value) => chosen.set(choices[index].key, value) && holdsFrom(index + 1));
  return holdsFrom(0);
}

/** Whether a condition that has just been true shows that the channel has room for the send, or a message for the receive. */
function enables(condition: Action, action: Action, { facts }: Context, known: Valuation): boolean {
  if (condition.kind !== "condition" || !isMessage(action)) return false;
  if (action.kind === "receive" && action.patterns.some(({ kind }) => kind === "match")) return false;
  const capacity = Math.min(...facts.channels.typesOf(action.channel).map((type) => type.capacity));
  return conjunctsOf(condition.value).some((conjunct) => {
    const { left, orders, right } = comparisonOf(conjunct);
    const bound = valueIn(right, known);
    if (left.kind !== "full" && left.kind !== "length") return false;
    if (Number.isNaN(bound) || keyOf(readOf(left.channel)) !== keyOf(readOf(action.channel))) return false;
    if (left.kind === "full") return action.kind === "send" && bound === 0 && orders === Order.equal;
    const lengths = narrowed({ min: 0, max: ANY.max }, orders, exactly(bound));
    return !lengths || (action.kind === "send" ? lengths.max < capacity : lengths.min > 0);
  });
}

/** Whether no edge of the node may be executable. Within a `d_step`, that is an error. */
export function mayBlock(node: Node, context: Context, known: Valuation): boolean {
  if (neverBlocks(node.location)) return false;
  const guards = node.location.transitions.flatMap(openersOf).map(({ action }) => action);
  const isEnabled = (action: Action): boolean =>
    node.index > 0 && node.incoming.every((edge) => edge.keepsControl && enables(edge.action, action, context, known));
  if (guards.some(isEnabled)) return false;
  return !isExhaustive(
    guards.flatMap((action) => (action.kind === "condition" ? [action.value] : [])),
    known,
  );
}
