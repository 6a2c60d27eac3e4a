// Runs a claim over one run of the system. Trails hold no claim steps, so they do not depend on how a formula is translated.

import type { Work } from "../../budget/work.js";
import { stronglyConnectedComponents } from "../../logic/components.js";
import { Region } from "../../lts/next-state.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { Header } from "../codegen/layout/unpacked.js";
import { ACTOR_BITS, Turn } from "../codegen/lower/target.js";
import { inevitableFault } from "./macro-step.js";
import { statementText } from "./statement-text.js";
import type { Fault, State, Stepper } from "./stepper.js";

/** Moves a fault from the claim's closing brace to the statement that led there, which tells the user more. */
function atLastStep(fault: Fault, { claim }: CheckConfig, code: number, move: State): Fault {
  const locations = claim?.automaton.locations ?? [];
  const last = locations[code - (claim?.firstCode ?? 0)]?.transitions[move[Header.mover] >> ACTOR_BITS];
  if (!last || fault.span !== locations[last.target].span || !locations[last.target].validEnd) return fault;
  return { ...fault, span: last.statement.span, message: `${fault.message} after ${statementText(last)}` };
}

/** The codes that the claim can have after reading a state, or the fault that it meets. */
function readState(stepper: Stepper, config: CheckConfig, stored: State, code: number): number[] | Fault {
  const codeIn = (state: State): number => stepper.layout.claim.valueIn(state, 0);
  const start = stepper.settle(config, stored, code);
  const within = new Map([[code, start]]);
  const reached = new Set<number>();
  let loops = false;
  for (const state of within.values()) {
    for (const move of stepper.moves(config, state)) {
      const fault = stepper.faultOf(move);
      if (fault) return atLastStep(fault, config, codeIn(state), move);
      if (move[Header.turn] !== Turn.claim) reached.add(codeIn(move));
      else if (within.has(codeIn(move))) loops = true;
      else within.set(codeIn(move), move);
    }
  }
  return (loops ? inevitableFault(stepper, config, start) : undefined) ?? [...reached];
}

/** `loopTo` is the position that follows the last state, if the run is infinite. Gives a fault, or whether the claim accepts. */
export function* runClaim(
  stepper: Stepper,
  config: CheckConfig,
  states: readonly State[],
  loopTo?: number,
): Work<Fault | boolean> {
  const { regionByClaimCode } = stepper.system;
  const nodes = [{ position: 0, code: config.claim?.firstCode ?? 0 }];
  const numbers = new Map([[nodes[0].code, 0]]);
  const edges: number[][] = [];
  for (const { position, code } of nodes) {
    yield;
    const codes = readState(stepper, config, states[position], code);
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
