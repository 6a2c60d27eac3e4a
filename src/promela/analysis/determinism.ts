// Whether the text shows that at most one transition of a location is executable at a time.

import { constant } from "../model/expressions.js";
import type { Expression, Location, Transition } from "../model/model.js";
import type { Range } from "./intervals.js";
import { ANY, COMPARISONS, exactly, mirrored, narrowed, Order } from "./intervals.js";
import { conjunctsOf, isElse, keyOf, openersOf } from "./queries.js";

/** Every pair of guards is compared. */
const MAX_GUARDS = 32;
const ZERO = constant(0);

/** That `left` stands in one of some orders to `right`. */
interface Comparison {
  readonly left: Expression;
  readonly orders: number;
  readonly right: Expression;
}

function comparisonOf(condition: Expression): Comparison {
  if (condition.kind === "unary" && condition.operator === "!") {
    const inner = comparisonOf(condition.operand);
    return { ...inner, orders: Order.any & ~inner.orders };
  }
  const orders = condition.kind === "binary" ? COMPARISONS[condition.operator] : undefined;
  if (condition.kind !== "binary" || !orders) return { left: condition, orders: Order.less | Order.greater, right: ZERO };
  const { left, right } = condition;
  const swaps = right.kind !== "constant" && (left.kind === "constant" || keyOf(right) < keyOf(left));
  return swaps ? { left: right, orders: mirrored(orders), right: left } : { left, orders, right };
}

function contradict(first: Comparison, second: Comparison): boolean {
  if (keyOf(first.left) !== keyOf(second.left)) return false;
  if (keyOf(first.right) === keyOf(second.right)) return (first.orders & second.orders) === 0;
  const within = (range: Range | undefined, { orders, right }: Comparison): Range | undefined =>
    range && right.kind === "constant" ? narrowed(range, orders, exactly(right.value | 0)) : range;
  return !within(within(ANY, first), second);
}

/** What must hold for it to be executable. */
function requirementsOf(transition: Transition): Comparison[] {
  const [{ action }, ...others] = openersOf(transition);
  if (action.kind !== "condition" || others.length > 0) return [];
  return [...new Set([action.value, ...conjunctsOf(action.value)])].map(comparisonOf);
}

export function isDeterministic({ transitions }: Location): boolean {
  if (transitions.length <= 1) return true;
  if (transitions.length > MAX_GUARDS) return false;
  const rivals = transitions.flatMap((later, index) =>
    isElse(later)
      ? []
      : transitions.slice(0, index).flatMap((earlier) => (earlier.rank === later.rank ? [[earlier, later]] : [])),
  );
  return rivals.every(([earlier, later]) => {
    const required = requirementsOf(later);
    return requirementsOf(earlier).some((first) => required.some((second) => contradict(first, second)));
  });
}
