// Evaluates the conditions that checks ask of a stored state, and writes the fairness label of a macro step.

import type { Effect, Int } from "../../../wasm/code.js";
import { bind, type Mutable, search, sequence, steps, switchOn, when } from "../../../wasm/control.js";
import { add, constantOf, less, not, shiftLeft, truth } from "../../../wasm/integers.js";
import { statementAt } from "../../model/conditions.js";
import type { Condition } from "../../model/model.js";
import { nobodyCanMove } from "./enabled.js";
import { evaluate } from "./expressions.js";
import { calleeSite, checkedCall } from "./support.js";
import { Actor, Idle, soloLabel, type Target } from "./target.js";

/** Gives 1 or 0, or -1 after a fault. */
function truthOf(target: Target, { id, value, span }: Condition, source: Int): Int {
  return target.module.function(`condition ${id}`, 1, "i32", (state) => {
    const statement = statementAt(span);
    return truth(evaluate({ ...calleeSite(target, state), statement, timeout: nobodyCanMove(target, state) }, value));
  })(source);
}

export function valueById(target: Target, conditions: readonly Condition[], id: Int, state: Int): Int {
  return search(0, (found) =>
    switchOn(
      id,
      conditions.map((condition) => [condition.id, () => found(truthOf(target, condition, state))]),
    ),
  );
}

function neglectBit({ layout, switches }: Target, pid: Int): Int {
  return add(shiftLeft(pid, switches.strongFair), layout.system.model.fairness.length);
}

export function noteFalseConstraints(target: Target, state: Int, out: Mutable): Effect {
  const { fairness } = target.layout.system.model;
  if (fairness.length === 0) return steps();
  return target.attempt(state, out, soloLabel(Actor.nobody, Idle.stuck), (abandon) =>
    sequence(
      fairness.map((constraint, bit) => {
        const value = checkedCall({ ...calleeSite(target, state), abandon }, truthOf(target, constraint, state));
        return when(not(value), () => target.neglected.write(state, bit, 1));
      }),
    ),
  );
}

export function noteReady(target: Target, state: Int, pid: Int): Effect {
  return target.neglected.write(state, neglectBit(target, pid), 1);
}

/** Records that this pid has moved, since statement coverage cannot tell the instances of one proctype apart. */
function coverMover(target: Target, pid: Int): Effect {
  const { firstMoves } = target.layout.system.model;
  const known = constantOf(pid);
  if (known !== undefined) return known < firstMoves.length ? target.cover(firstMoves[known]) : steps();
  return when(less(pid, firstMoves.length), () => target.coverOffer(add(pid, firstMoves[0].id)));
}

export function noteMover(target: Target, state: Int, mover: Int): Effect {
  const { switches, neglected } = target;
  return bind(mover, (pid) =>
    steps(
      coverMover(target, pid),
      when(switches.fair, () =>
        steps(
          neglected.erase(state, neglectBit(target, pid)),
          when(switches.strongFair, () => neglected.write(state, add(neglectBit(target, pid), 1), 1)),
        ),
      ),
    ),
  );
}
