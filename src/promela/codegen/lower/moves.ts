// All the moves of one process, or of the claim, from one state.

import type { Effect, Int } from "../../../wasm/code.js";
import { after, bind, block, jumpIf, type Mutable, mutable, sequence, steps, when } from "../../../wasm/control.js";
import { constantOf, equal, int, notEqual, or, subtract } from "../../../wasm/integers.js";
import { isElse } from "../../analysis/queries.js";
import type { Claim } from "../../analysis/rules.js";
import type { Location, Transition } from "../../model/model.js";
import type { Frame } from "../layout/frames.js";
import { effectOf, guardOf } from "./actions.js";
import { branches, endStep, runsOn, severalExecutable } from "./atomic.js";
import { nobodyCanMove } from "./enabled.js";
import { evaluate } from "./expressions.js";
import { offerSend } from "./handshake.js";
import { atLocation, atProcessLocation, type Dispatch, type ProcessSite } from "./parts.js";
import { calleeSite, errorIf, unitFunction } from "./support.js";
import { ACTOR_BITS, Actor, type MoveLabel, NO_PARTNER, type Site, type Target, Turn } from "./target.js";

export function moverOf(actor: Int | number, choice: number): Int {
  return or(actor, choice << ACTOR_BITS);
}

export function soloLabel(actor: Int | number, choice: number): MoveLabel {
  return { mover: moverOf(actor, choice), partner: int(NO_PARTNER) };
}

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

/** With `out`, an error in the clause is a move that fails. */
export function whenProvided(site: Site, out: Mutable | undefined, body: () => Effect): Effect {
  const { target, state, frame } = site;
  const provided = frame?.unit.proctype.provided;
  if (!frame || !provided) return body();
  const gated = (abandon: Effect): Effect => when(evaluate({ ...site, abandon }, provided), body);
  return out ? target.attempt(state, out, soloLabel(frame.pid, 0), gated) : gated(site.abandon);
}

interface Mover {
  readonly actor: Int;
  /** What it can do with a transition other than take it alone. */
  offer(site: Site, transition: Transition, label: MoveLabel): Effect;
  end(site: Site, transition: Transition, label: MoveLabel): Effect;
}

function movesAt(outer: Site, out: Mutable, mover: Mover, location: Location): Effect {
  const { target, state } = outer;
  const moves = byRank(target, out, location.transitions, (transition, index, unmoved) => {
    const label = soloLabel(mover.actor, index);
    const attempt = (): Effect =>
      target.attempt(state, out, label, (abandon) => {
        const site = { ...outer, abandon };
        const successor = { ...site, state: out.value };
        return steps(
          mover.offer(site, transition, label),
          when(guardOf(site, transition), () =>
            steps(target.begin(out.value, state), effectOf(successor, transition), mover.end(successor, transition, label)),
          ),
        );
      });
    return isElse(transition) ? when(unmoved, attempt) : attempt();
  });
  if (!outer.frame?.unit.proctype.deterministic) return moves;
  return target.attempt(state, out, soloLabel(mover.actor, 0), (abandon) => {
    const site = { ...outer, abandon, statement: location.transitions[0]?.statement };
    return steps(errorIf(site, severalExecutable(site, location.transitions), "a `D_proctype` has a choice here"), moves);
  });
}

/** Where a process can be between steps: everywhere, less the locations that it always runs through. */
function restingLocations(site: Site, frame: Frame): Set<number> {
  const { proctype } = frame.unit;
  if (!runsOn(site.target, proctype)) return new Set(proctype.locations.keys());
  const resting = new Set([0]);
  for (const [index, { transitions }] of proctype.locations.entries()) {
    const neverBlocks = transitions.some((transition) => (constantOf(guardOf(site, transition)) ?? 0) !== 0);
    if (!neverBlocks || constantOf(branches(site, transitions)) !== 0) resting.add(index);
    for (const { keepsControl, action, target } of transitions) if (!keepsControl || action.kind === "send") resting.add(target);
  }
  return resting;
}

function processMovesAt(site: ProcessSite, out: Mutable, from: number): Effect {
  const { target, frame } = site;
  const mover: Mover = {
    actor: frame.pid,
    offer: (at, transition, label) => offerSend(at, frame, out, from, transition, label.mover),
    end: (_, transition, label) => endStep(target, frame, out, transition, label),
  };
  return movesAt(site, out, mover, frame.unit.proctype.locations[from]);
}

export function processMoves(target: Target, frame: Frame, source: Int, next: Mutable): Effect {
  const moves = unitFunction(target, frame, ["moves", 2, "i32"], (own, state, first) =>
    mutable(first, (out) => {
      const site = { ...calleeSite(target, state), frame: own };
      const resting = restingLocations(site, own);
      const dispatch = { name: "moves", hasCode: (index: number) => resting.has(index), codeAt: processMovesAt };
      return after(
        whenProvided(site, out, () => atProcessLocation(site, out, dispatch)),
        out.value,
      );
    }),
  );
  return next.set(moves(source, next.value));
}

function claimMovesAt(site: Site, out: Mutable, { automaton: { locations }, firstCode }: Claim, from: number): Effect {
  const { target, state } = site;
  const completed = ({ span }: Location, abandon: Effect): Effect =>
    target.fail({ kind: "property", span, describe: () => "the claim reaches its end" }, int(0), abandon);
  const mover: Mover = {
    actor: int(Actor.claim),
    offer: () => steps(),
    end: ({ abandon }, transition, label) =>
      locations[transition.target].validEnd
        ? completed(locations[transition.target], abandon)
        : steps(
            target.layout.claim.write(out.value, 0, firstCode + transition.target),
            target.commit(out, int(transition.keepsControl ? Turn.claim : Turn.everyone), label),
          ),
  };
  const location = locations[from];
  return location.validEnd
    ? target.attempt(state, out, soloLabel(Actor.claim, 0), (abandon) => completed(location, abandon))
    : movesAt({ ...site, timeout: nobodyCanMove(target, state) }, out, mover, location);
}

export function claimMoves(target: Target, source: Int, next: Mutable): Effect {
  const movesOf = (claim: Claim): Effect => {
    const name = `claim ${claim.firstCode}`;
    const dispatch: Dispatch<Site> = {
      name,
      locations: claim.automaton.locations,
      current: ({ state }) => subtract(target.layout.claim.read(state), claim.firstCode),
      codeAt: (site, out, from) => claimMovesAt(site, out, claim, from),
    };
    const moves = target.module.function(name, 2, "i32", (state, first) =>
      mutable(first, (out) => after(atLocation(calleeSite(target, state), out, dispatch), out.value)),
    );
    return next.set(moves(source, next.value));
  };
  // Only one of them finds its own code in the state.
  return sequence(target.claims.map(movesOf));
}
