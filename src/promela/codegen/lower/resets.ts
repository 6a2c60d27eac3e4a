// Resets the variables that are dead after a transition, so that they do not tell equivalent states apart.

import type { Effect, Int } from "../../../wasm/code.js";
import { sequence, steps, switchOn, when } from "../../../wasm/control.js";
import { int } from "../../../wasm/integers.js";
import type { Transition } from "../../model/model.js";
import { withProcess } from "../layout/frames.js";
import { fill } from "./spawn.js";
import { truncateFor } from "./stores.js";
import { calleeSite } from "./support.js";
import type { Site, Target } from "./target.js";

export function resetAfter(outer: Site, { resets = [] }: Transition): Effect {
  const site = { ...outer, statement: undefined };
  return sequence(resets.map(({ variable, value }) => fill(site, variable, truncateFor(site, variable, int(value)), false)));
}

/** Resets the sender's variables from the code of a rendezvous's receiver. `send` is its number in `resettingSends`, or 0. */
export function resetSender(target: Target, successor: Int, sender: Int, send: Int): Effect {
  const { layout, module } = target;
  const { resettingSends } = layout.system;
  if (resettingSends.size === 0) return steps();
  const reset = module.function("reset sender", 3, "none", (state, pid, number) =>
    withProcess(layout, state, pid, (frame) => {
      const own = frame.process.proctype.locations
        .flatMap(({ transitions }) => transitions)
        .filter((transition) => resettingSends.has(transition));
      return switchOn(
        number,
        own.map((transition) => [
          resettingSends.get(transition) ?? 0,
          () => resetAfter(calleeSite(target, state, frame), transition),
        ]),
      );
    }),
  );
  return when(send, () => reset(successor, sender, send));
}
