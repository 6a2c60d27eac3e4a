// Runs a claim over one run of the system. Trails hold no claim steps, so they do not depend on how a formula is translated.

import type { Work } from "../../budget/work.js";
import { stronglyConnectedComponents } from "../../logic/components.js";
import { Region } from "../../lts/next-state.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { Header } from "../codegen/layout/unpacked.js";
import { ACTOR_BITS, Turn } from "../codegen/lower/target.js";
import { inevitableFault } from "./macro-step.js";
import { partOf, type Sequence } from "./state-list.js";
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
  // Another option of the claim may well end, so each place inside the `atomic` is asked.
  for (const state of loops ? within.values() : []) {
    const fault = inevitableFault(stepper, config, state);
    if (fault) return fault;
  }
  return [...reached];
}

/** For a code of the claim: a bit for each code that leads to it from the start of a pass, and for those that accept on the way. */
interface Origins {
  readonly all: bigint;
  readonly accepting: bigint;
}

/** Reads the states in turn from each of these codes, in memory that does not grow with the run. */
function* readStates(
  stepper: Stepper,
  config: CheckConfig,
  states: Sequence<State>,
  codes: readonly number[],
): Work<Fault | Map<number, Origins>> {
  const { regionByClaimCode } = stepper.system;
  let current = new Map(codes.map((code, index): [number, Origins] => [code, { all: 1n << BigInt(index), accepting: 0n }]));
  for (let position = 0; position < states.length && current.size > 0; position++, yield) {
    const next = new Map<number, Origins>();
    for (const [code, { all, accepting }] of current) {
      const targets = readState(stepper, config, states.at(position), code);
      if (!Array.isArray(targets)) return targets;
      const own = { all, accepting: regionByClaimCode[code] === Region.accepting ? all : accepting };
      for (const target of targets) {
        const other = next.get(target);
        next.set(target, other ? { all: other.all | all, accepting: other.accepting | own.accepting } : own);
      }
    }
    current = next;
  }
  return current;
}

/** `loopTo` is the position that follows the last state, if the run is infinite. Gives a fault, or whether the claim accepts. */
export function* runClaim(
  stepper: Stepper,
  config: CheckConfig,
  states: Sequence<State>,
  loopTo?: number,
): Work<Fault | boolean> {
  const afterStem = yield* readStates(stepper, config, partOf(states, 0, loopTo), [config.claim?.firstCode ?? 0]);
  if (!(afterStem instanceof Map)) return afterStem;
  if (loopTo === undefined) return false;

  // The nodes are the codes that the claim can have at the start of the cycle, and an edge is one lap.
  const codes = [...afterStem.keys()];
  const laps: { readonly target: number; readonly accepts: boolean }[][] = [];
  while (laps.length < codes.length) {
    const fresh = codes.slice(laps.length);
    const reached = yield* readStates(stepper, config, partOf(states, loopTo), fresh);
    if (!(reached instanceof Map)) return reached;
    const targets = [...reached].map(([code, origins]) => {
      if (!codes.includes(code)) codes.push(code);
      return { target: codes.indexOf(code), ...origins };
    });
    for (const index of fresh.keys()) {
      const has = (bits: bigint): boolean => ((bits >> BigInt(index)) & 1n) === 1n;
      laps.push(targets.filter(({ all }) => has(all)).map(({ target, accepting }) => ({ target, accepts: has(accepting) })));
      yield;
    }
  }
  return stronglyConnectedComponents(codes.length, (node) => laps[node].map(({ target }) => target)).some((members) =>
    members.some((node) => laps[node].some(({ target, accepts }) => accepts && members.includes(target))),
  );
}
