// Whether the text shows that at most one transition of a location is executable at a time.

import type { Location, Transition } from "../model/model.js";
import type { Range } from "./intervals.js";
import { ANY, type Comparison, comparisonOf, exactly, mirrored, narrowed } from "./intervals.js";
import { conjunctsOf, isElse, keyOf, openersOf } from "./queries.js";

/** Every pair of guards is compared, so a location with more counts as nondeterministic. */
const MAX_GUARDS = 32;

/** Puts a constant on the right, and other operands in a fixed order. */
function normalised({ left, orders, right }: Comparison): Comparison {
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

/** Comparisons that must all hold for the transition to be executable. */
function requirementsOf(transition: Transition): Comparison[] {
  const [{ action }, ...others] = openersOf(transition);
  if (action.kind !== "condition" || others.length > 0) return [];
  return [...new Set([action.value, ...conjunctsOf(action.value)])].map(comparisonOf).map(normalised);
}

export function isDeterministic({ transitions }: Location): boolean {
  if (transitions.length <= 1) return true;
  if (transitions.length > MAX_GUARDS) return false;
  const areExclusive = (earlier: Transition, later: Transition): boolean => {
    if (isElse(later) || earlier.rank !== later.rank) return true;
    const required = requirementsOf(later);
    return requirementsOf(earlier).some((first) => required.some((second) => contradict(first, second)));
  };
  return transitions.every((later, index) => transitions.slice(0, index).every((earlier) => areExclusive(earlier, later)));
}
