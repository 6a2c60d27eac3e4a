// All the moves of one process, or of the claim, from one state.

import type { Effect, Int } from "../../../wasm/code.js";
import { type Mutable, sequence, steps, when } from "../../../wasm/control.js";
import { constantOf, int, subtract } from "../../../wasm/integers.js";
import type { Claim } from "../../analysis/check-config.js";
import { isElse } from "../../analysis/queries.js";
import type { Location, Transition } from "../../model/model.js";
import { restingLocations } from "../../model/stored-locations.js";
import type { Frame } from "../layout/frames.js";
import { effectOf, guardOf } from "./actions.js";
import { branches, endStep, runsOn, severalExecutable } from "./atomic.js";
import { byRank, whenProvided } from "./choices.js";
import { nobodyCanMove } from "./enabled.js";
import { noteOptions } from "./fair-options.js";
import { offerSend } from "./handshake.js";
import { atLocation, atProcessLocation, type Dispatch, type ProcessSite } from "./parts.js";
import { calleeSite, errorIf, finalValue, processFunction } from "./support.js";
import { Actor, type MoveLabel, type Site, soloLabel, type Target, Turn } from "./target.js";

interface Mover {
  readonly actor: Int;
  /** Adds the rendezvous successors of a send. */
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
            steps(
              target.begin(out.value, state),
              noteOptions(target, transition.statement, mover.actor, state, out.value),
              effectOf(successor, transition),
              mover.end(successor, transition, label),
            ),
          ),
        );
      });
    const code = isElse(transition) ? when(unmoved, attempt) : attempt();
    return target.groups?.transition(index, code) ?? code;
  });
  if (!outer.frame?.process.proctype.deterministic) return moves;
  return target.attempt(state, out, soloLabel(mover.actor, 0), (abandon) => {
    const site = { ...outer, abandon, statement: location.transitions[0]?.statement };
    return steps(errorIf(site, severalExecutable(site, location.transitions), "a `D_proctype` has a choice here"), moves);
  });
}

/** The locations whose moves need code. A process that runs on in place passes the others without stopping. */
function dispatchedLocations(site: ProcessSite): Set<number> {
  const { proctype } = site.frame.process;
  if (!runsOn(site.target, proctype)) return new Set(proctype.locations.keys());
  // A run in place also stops where it has a choice. Guards are judged by their code, in which constants are folded.
  const mayStop = ({ transitions }: Location): boolean =>
    !transitions.some((transition) => constantOf(guardOf(site, transition))) || constantOf(branches(site, transitions)) !== 0;
  return restingLocations(proctype, mayStop, true);
}

function processMovesAt(site: ProcessSite, out: Mutable, from: number): Effect {
  const { target, frame } = site;
  const mover: Mover = {
    actor: frame.pid,
    offer: (at, transition, label) => offerSend(at, frame, out, from, transition, label.mover),
    end: (_, transition, label) => endStep(target, frame, out, transition, label),
  };
  return movesAt(site, out, mover, frame.process.proctype.locations[from]);
}

export function processMoves(target: Target, frame: Frame, source: Int, next: Mutable): Effect {
  const moves = processFunction(target, frame, ["moves", 2, "i32"], (own, state, first) =>
    finalValue(first, (out) => {
      const site = { ...calleeSite(target, state), frame: own };
      const resting = dispatchedLocations(site);
      const dispatch = { name: "moves", hasCode: (index: number) => resting.has(index), codeAt: processMovesAt };
      return whenProvided(site, out, () => atProcessLocation(site, out, dispatch));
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
      finalValue(first, (out) => atLocation(calleeSite(target, state), out, dispatch)),
    );
    return next.set(moves(source, next.value));
  };
  // Each claim has its own range of location codes, so only one of them moves.
  return sequence(target.claims.map(movesOf));
}
