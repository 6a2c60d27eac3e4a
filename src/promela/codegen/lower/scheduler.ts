// Whose turn it is, and what happens when they cannot move.

import { Region } from "../../../lts/next-state.js";
import type { Effect, Int } from "../../../wasm/code.js";
import { bind, both, choose, jump, loop, type Mutable, sequence, some, steps, when } from "../../../wasm/control.js";
import { add, atLeast, equal, int, not, or, select, subtract } from "../../../wasm/integers.js";
import { store } from "../../../wasm/memory.js";
import { addressIn, eachProcess, type Frame, withProcess } from "../layout/frames.js";
import type { ScopeLayout } from "../layout/layout.js";
import { noteConstraints, noteReady } from "./conditions.js";
import { canMove, topPriority } from "./enabled.js";
import { startTurn } from "./fair-options.js";
import { claimMoves, processMoves } from "./moves.js";
import { anyProcessAt, priorityIn } from "./remote.js";
import { fill } from "./spawn.js";
import { isInSet, stubbornSet } from "./stubborn.js";
import { calleeSite, fail, finalValue, timeoutFlag } from "./support.js";
import { sortProcesses } from "./symmetry.js";
import { Actor, Idle, type Site, soloLabel, type Target, Turn } from "./target.js";
import { checkTraceEnd } from "./trace.js";

type Visitor = (visit: (frame: Frame) => Effect) => Effect;

function unlessOutranked(target: Target, state: Int, processes: Visitor, visit: (frame: Frame) => Effect): Effect {
  return bind(topPriority(target, state), (top) =>
    processes((frame) => when(atLeast(priorityIn(state, frame), top), () => visit(frame))),
  );
}

function repeatState(target: Target, state: Int, out: Mutable, why: number): Effect {
  return steps(target.begin(out.value, state), target.commit(out, int(Turn.stored), soloLabel(Actor.nobody, why)));
}

function checkEmpty(site: Site): Effect {
  const { target, state } = site;
  const check = ({ queues }: ScopeLayout, address: Int): Effect =>
    when(
      some(queues, ({ length }) => length.read(address)),
      () => fail(site, "invalid-end-state", "no process can move, and a channel still holds a message"),
    );
  return steps(
    check(target.layout.globals, state),
    eachProcess(target.layout, state, "rising", (frame) => check(frame.process, addressIn(state, frame))),
  );
}

export function whenStuck(target: Target, state: Int, out: Mutable, isUnfinished: () => Int): Effect {
  const { endStates, emptyChannels, stutter } = target.switches;
  return target.attempt(state, out, soloLabel(Actor.nobody, Idle.stuck), (abandon) => {
    const site = { ...calleeSite(target, state), abandon };
    const deadlock = (): Effect => fail(site, "invalid-end-state", "no process can move, and not all are at a valid end");
    return steps(
      when(endStates, () =>
        steps(
          when(isUnfinished(), deadlock),
          checkTraceEnd(site),
          when(emptyChannels, () => checkEmpty(site)),
        ),
      ),
      when(stutter, () => repeatState(target, state, out, Idle.stuck)),
    );
  });
}

function everyoneMoves(target: Target, state: Int, out: Mutable): Effect {
  const { layout, switches, neglected } = target;
  const timeout = timeoutFlag(target);
  const everyone: Visitor = (visit) => eachProcess(layout, state, "falling", visit);
  const noteIfReady = (frame: Frame): Effect => when(canMove(target, frame, state), () => noteReady(target, state, frame.pid));
  return bind(target.mark(out.value), (start) => {
    const unmoved = equal(target.mark(out.value), start);
    const retry = both(int(Number(layout.system.usesTimeout)), () => both(unmoved, () => not(timeout.value)));
    return steps(
      when(or(or(switches.fair, switches.fairOptions), or(switches.constrained, switches.premises)), () =>
        neglected.clear(state),
      ),
      noteConstraints(target, state, out),
      startTurn(target, out.value, true),
      when(switches.fair, () => unlessOutranked(target, state, everyone, noteIfReady)),
      bind(stubbornSet(target, state), (set) =>
        when(set, () =>
          everyone((frame) => when(isInSet(target, set, frame.pid), () => processMoves(target, frame, state, out))),
        ),
      ),
      loop((again) =>
        steps(
          when(layout.system.reductions.stubborn ? unmoved : int(1), () =>
            unlessOutranked(target, state, everyone, (frame) => processMoves(target, frame, state, out)),
          ),
          when(retry, () => steps(timeout.set(int(1)), jump(again))),
        ),
      ),
      timeout.set(int(0)),
      when(unmoved, () => whenStuck(target, state, out, () => anyProcessAt(target, state, "unfinished"))),
    );
  });
}

function holderMoves(target: Target, state: Int, pid: Int, out: Mutable): Effect {
  const holder: Visitor = (visit) => withProcess(target.layout, state, pid, visit);
  return bind(target.mark(out.value), (start) =>
    steps(
      startTurn(target, out.value, false),
      unlessOutranked(target, state, holder, (frame) => processMoves(target, frame, state, out)),
      when(equal(target.mark(out.value), start), () => repeatState(target, state, out, Idle.pause)),
    ),
  );
}

/** Adds the moves from `source` at `next`. With fairness, it writes to the label of `source`. */
export function takeTurn(target: Target, source: Int, turn: Int, next: Mutable): Effect {
  const { module, layout, claims } = target;
  const everyone = module.function("everyone", 2, "i32", (state, first) =>
    finalValue(first, (out) => target.groups?.open(state, out) ?? everyoneMoves(target, state, out)),
  );
  const holder = (): Effect => {
    const moves = module.function("holder", 3, "i32", (state, pid, first) =>
      finalValue(first, (out) => holderMoves(target, state, pid, out)),
    );
    return next.set(moves(source, subtract(turn, Turn.holder), next.value));
  };
  return choose(layout.system.usesAtomic ? atLeast(turn, Turn.holder) : int(0), holder, () =>
    choose(
      claims.length > 0 ? equal(turn, Turn.claim) : int(0),
      () => claimMoves(target, source, next),
      () => next.set(everyone(source, next.value)),
    ),
  );
}

export function regionOf(target: Target, state: Int): Int {
  const { layout, switches } = target;
  const { tables, regionByClaimCode } = layout.system;
  const byProgress = (): Int => select(anyProcessAt(target, state, "progress"), Region.outside, Region.accepting);
  const byClaim = (): Int =>
    choose(
      switches.anyCycle,
      () => int(Region.accepting),
      () => tables.lookup(regionByClaimCode, layout.claim.read(state)),
    );
  return choose(
    switches.acceptLabels,
    () => add(anyProcessAt(target, state, "accepting"), Region.inside),
    () => choose(switches.noProgress, byProgress, byClaim),
  );
}

/** Puts a state into the canonical form in which it is stored, and writes its region. */
export function finishState(target: Target, state: Int): Effect {
  const site = calleeSite(target, state);
  return sequence([
    ...target.layout.system.model.scratch.map((variable) => fill(site, variable, int(0), false)),
    sortProcesses(target, state),
    target.regionOffset === undefined ? steps() : store(state, target.regionOffset, regionOf(target, state)),
  ]);
}
