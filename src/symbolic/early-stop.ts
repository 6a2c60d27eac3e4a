// Which violations can be recognised before all reachable states are known.
import type { ObserverLocation, StateFormula } from "../lts/transition-groups.js";

/** With it, a search ends at the first failure of a group, or at a state in which `violation` is true or fails. */
export interface EarlyStop {
  readonly violation: StateFormula;
  /** Whether the rules must then show a shortest way there. */
  readonly isNearest?: boolean;
}

const isAlways = (formula: StateFormula): boolean => formula.kind === "and" && formula.operands.every(isAlways);

/** Only if the observer can wait at its start for ever, so that it is there in every reachable state. */
export function earlyStopFor(observer: readonly ObserverLocation[], isNearest?: boolean): EarlyStop | undefined {
  const [{ edges }] = observer;
  if (!edges.some(({ guard, target }) => target === 0 && isAlways(guard))) return undefined;
  // A violation by way of another location may be nearer.
  if (isNearest && edges.some(({ target }) => target)) return undefined;
  const operands = edges.flatMap(({ guard, target }) => (target === undefined ? [guard] : []));
  return { violation: { kind: "or", operands }, isNearest };
}
