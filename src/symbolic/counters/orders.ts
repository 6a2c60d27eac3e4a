// The variable orders that are tried for a counter system.
import type { CounterSystem } from "../../lts/counters.js";
import { candidateOrders } from "../order.js";
import type { Changing } from "./levels.js";

/** The likeliest first. A model's own order is often good, since its author lists related slots together. */
export function ordersFor({ arrangements = [] }: CounterSystem, { slots, effects }: Changing): number[][] {
  const hasLevel = new Set(slots);
  const own = [...(arrangements[0]?.filter((slot) => hasLevel.has(slot)) ?? slots)];
  const supports = effects.flatMap((each) => (each ? [each.map(({ slot }) => slot)] : []));
  const orders = [...candidateOrders(own, supports), own, own.toReversed()];
  return [...new Map(orders.map((order) => [String(order), order])).values()];
}
