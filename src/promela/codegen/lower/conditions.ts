// Evaluates the conditions that checks ask of a stored state, and writes the fairness label of a macro step.

import type { Effect, Int } from "../../../wasm/code.js";
import { bind, type Mutable, search, sequence, steps, switchOn, when } from "../../../wasm/control.js";
import { add, constantOf, int, less, not, outside, shiftLeft, truth } from "../../../wasm/integers.js";
import type { Claim } from "../../analysis/check-config.js";
import { statementAt } from "../../model/conditions.js";
import type { Condition, Constraint } from "../../model/model.js";
import { labelBitsOf, placed } from "../vector-layout.js";
import { nobodyCanMove } from "./enabled.js";
import { evaluate } from "./expressions.js";
import { calleeSite, checkedCall } from "./support.js";
import { Actor, Idle, soloLabel, type Target } from "./target.js";

/** Gives 1 or 0 unless it is a byte, or -1 after a fault. */
export function truthOf(target: Target, { id, value, span, isByte }: Condition, source: Int): Int {
  return target.module.function(`condition ${id}`, 1, "i32", (state) => {
    const statement = statementAt(span);
    const result = evaluate({ ...calleeSite(target, state), statement, timeout: nobodyCanMove(target, state) }, value);
    return isByte ? result : truth(result);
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

function neglectBit({ layout: { system }, switches }: Target, pid: Int): Int {
  return add(shiftLeft(pid, switches.strongFair), system.tables.lookup(labelBitsOf(system).groupOffsets, pid));
}

function noteEach(target: Target, constraints: readonly Constraint[], first: number, state: Int, out: Mutable): Effect {
  if (constraints.length === 0) return steps();
  return target.attempt(state, out, soloLabel(Actor.nobody, Idle.stuck), (abandon) => {
    const isTrue = (condition: Condition): Int =>
      checkedCall({ ...calleeSite(target, state), abandon }, truthOf(target, condition, state));
    const setIf = (test: Int, bit: number): Effect => when(test, () => target.neglected.write(state, bit, 1));
    return sequence(
      placed(constraints, first).map(([{ request, response }, bit]) =>
        request ? steps(setIf(isTrue(request), bit), setIf(isTrue(response), bit + 1)) : setIf(not(isTrue(response)), bit),
      ),
    );
  });
}

/** Writes what a stored state does for the model's constraints, and for the premises of the claim that is running. */
export function noteConstraints(target: Target, state: Int, out: Mutable): Effect {
  const { layout, switches, claims } = target;
  const { system } = layout;
  const notePremises = ({ automaton: { premises, locations }, firstCode }: Claim): Effect =>
    when(premises ? not(outside(layout.claim.read(state), firstCode, firstCode + locations.length - 1)) : int(0), () =>
      noteEach(target, premises ?? [], labelBitsOf(system).firstPremise, state, out),
    );
  return steps(
    when(switches.constrained, () => noteEach(target, system.model.fairness, 0, state, out)),
    when(switches.premises, () => sequence(claims.map(notePremises))),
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
