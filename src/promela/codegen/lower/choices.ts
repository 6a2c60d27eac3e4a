// Which of a process's transitions are tried: escapes outrank what they guard, and `provided` gates them all.

import type { Effect, Int } from "../../../wasm/code.js";
import { bind, block, jumpIf, type Mutable, sequence, steps, when } from "../../../wasm/control.js";
import { equal, int, notEqual } from "../../../wasm/integers.js";
import { isElse } from "../../analysis/queries.js";
import type { Transition } from "../../model/model.js";
import { evaluate } from "./expressions.js";
import { type Site, soloLabel, type Target } from "./target.js";

/** Tries transitions in order, and stops before a lower rank once one has moved. `unmoved` says that none has yet. */
export function byRank(
  target: Target,
  out: Mutable,
  transitions: readonly Transition[],
  tryOne: (transition: Transition, index: number, unmoved: Int) => Effect,
): Effect {
  const compares = transitions.some((transition) => isElse(transition) || transition.rank !== transitions[0].rank);
  return bind(compares ? target.mark(out.value) : int(0), (start) =>
    block((end) =>
      sequence(
        transitions.map((transition, index) => {
          const outranked = index > 0 && transition.rank !== transitions[index - 1].rank;
          const stop = outranked ? jumpIf(notEqual(target.mark(out.value), start), end) : steps();
          return steps(stop, tryOne(transition, index, equal(target.mark(out.value), start)));
        }),
      ),
    ),
  );
}

/** Runs `body` if the process's `provided` clause holds. With `out`, an error in the clause becomes a move that fails. */
export function whenProvided(site: Site, out: Mutable | undefined, body: () => Effect): Effect {
  const { target, state, frame } = site;
  const provided = frame?.process.proctype.provided;
  if (!frame || !provided) return body();
  const gated = (abandon: Effect): Effect => when(evaluate({ ...site, abandon }, provided), body);
  return out ? target.attempt(state, out, soloLabel(frame.pid, 0), gated) : gated(site.abandon);
}
