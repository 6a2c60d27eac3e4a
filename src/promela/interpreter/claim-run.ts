// Runs a claim over one run of the system. Trails hold no claim steps, so they do not depend on how a formula is translated.

import { stronglyConnectedComponents } from "../../logic/components.js";
import type { Rules } from "../analysis/rules.js";
import { Header } from "../codegen/layout/unpacked.js";
import { ACTOR_BITS, Turn } from "../codegen/lower/target.js";
import { Round } from "../codegen/round.js";
import { Region } from "../codegen/system.js";
import { statementText } from "./statement-text.js";
import type { Fault, State, Stepper } from "./stepper.js";

/** Moves a fault from the claim's closing brace to the statement that led there, which tells the user more. */
function atLastStep(fault: Fault, { claim }: Rules, code: number, move: State): Fault {
  const locations = claim?.automaton.locations ?? [];
  const last = locations[code - (claim?.firstCode ?? 0)]?.transitions[move[Header.mover] >> ACTOR_BITS];
  if (!last || fault.span !== locations[last.target].span || !locations[last.target].validEnd) return fault;
  return { ...fault, span: last.statement.span, message: `${fault.message} after ${statementText(last)}` };
}

/** The codes that the claim can have after reading a state, or the fault that it meets. */
function readState(stepper: Stepper, rules: Rules, stored: State, code: number): number[] | Fault {
  const codeIn = (state: State): number => stepper.layout.claim.valueIn(state, 0);
  const start = stepper.settle(rules, stored, code);
  const within = new Map([[code, start]]);
  const reached = new Set<number>();
  let loops = false;
  for (const state of within.values()) {
    for (const move of stepper.moves(rules, state)) {
      const fault = stepper.faultOf(move);
      if (fault) return atLastStep(fault, rules, codeIn(state), move);
      if (move[Header.turn] !== Turn.claim) reached.add(codeIn(move));
      else if (within.has(codeIn(move))) loops = true;
      else within.set(codeIn(move), move);
    }
  }
  const round = loops ? new Round(stepper, rules, start) : undefined;
  round?.advance(Number.POSITIVE_INFINITY);
  return round?.failure?.fault ?? [...reached];
}

/** `loopTo` is the position that follows the last state, if the run is infinite. Gives a fault, or whether the claim accepts. */
export function runClaim(stepper: Stepper, rules: Rules, states: readonly State[], loopTo?: number): Fault | boolean {
  const { regionByClaimCode } = stepper.system;
  const nodes = [{ position: 0, code: rules.claim?.firstCode ?? 0 }];
  const numbers = new Map([[nodes[0].code, 0]]);
  const edges: number[][] = [];
  for (const { position, code } of nodes) {
    const codes = readState(stepper, rules, states[position], code);
    if (!Array.isArray(codes)) return codes;
    const next = position + 1 < states.length ? position + 1 : loopTo;
    const numberOf = (at: number, target: number): number => {
      const key = at * regionByClaimCode.length + target;
      const number = numbers.get(key) ?? nodes.push({ position: at, code: target }) - 1;
      numbers.set(key, number);
      return number;
    };
    edges.push(next === undefined ? [] : codes.map((target) => numberOf(next, target)));
  }
  return stronglyConnectedComponents(nodes.length, (node) => edges[node]).some(
    (members) =>
      (members.length > 1 || edges[members[0]].includes(members[0])) &&
      members.some((node) => regionByClaimCode[nodes[node].code] === Region.accepting),
  );
}
