import { type ProcessView, processIn } from "../engine/inspect.js";
import type { Layout } from "../engine/layout/layout.js";
import { Header } from "../engine/layout/roomy.js";
import { ACTOR_BITS, Actor, NO_PARTNER, Turn } from "../engine/lower/target.js";
import type { HeardNote, State, Stepper } from "../engine/stepper.js";
import type { Rules } from "../engine/system.js";
import type { Transition } from "../model/model.js";
import { Feeder, stdinOf } from "./stdin.js";

const ACTOR_MASK = 2 ** ACTOR_BITS - 1;

export interface Move {
  /** The state after it, or before it if it has a fault. */
  readonly state: State;
  readonly notes: readonly HeardNote[];
}

export interface Participant extends ProcessView {
  readonly transition: Transition;
}

/** Whether it is a process's, and not the claim's or nobody's. */
export function isProcessMove(mover: number): boolean {
  return (mover & ACTOR_MASK) < Actor.claim;
}

/** How a trail names a move. It is empty for the moves of the claim and of nobody. */
export function choicesOf(mover: number, partner: number): number[] {
  if (!isProcessMove(mover)) return [];
  const own = [mover & ACTOR_MASK, mover >> ACTOR_BITS];
  return partner === NO_PARTNER ? own : [...own, partner & ACTOR_MASK, partner >> ACTOR_BITS];
}

export function choicesIn(move: State): number[] {
  return choicesOf(move[Header.mover], move[Header.partner]);
}

function participant(layout: Layout, state: State, start: number, mover: number): Participant {
  const { pid, proctype, location } = processIn(layout, state, mover & ACTOR_MASK, start);
  return { pid, proctype, location, transition: location.transitions[mover >> ACTOR_BITS] };
}

/** Who takes part in a move from the state that begins at `start`: nobody, one process, or a sender and a receiver. */
export function participantsIn(layout: Layout, state: State, start: number, mover: number, partner: number): Participant[] {
  if (!isProcessMove(mover)) return [];
  const first = participant(layout, state, start, mover);
  return partner === NO_PARTNER ? [first] : [first, participant(layout, state, start, partner)];
}

/** Runs the processes one step at a time, without any claim. */
export class Interpreter {
  state: State;
  readonly rules: Rules;
  /** Present if the model reads `STDIN`. */
  readonly feeder?: Feeder;
  private available?: readonly Move[];

  constructor(
    readonly stepper: Stepper,
    rules: Rules,
  ) {
    this.rules = { ...rules, claim: undefined, stutter: false };
    const stdin = stdinOf(stepper.system.model);
    this.feeder = stdin && new Feeder(stepper, this.rules, stdin);
    this.state = stepper.initial(this.rules);
    if (this.feeder && !this.state[Header.faultSite]) this.goTo(this.state);
  }

  /** Whether no process is in the middle of an atomic sequence. */
  get betweenRounds(): boolean {
    return this.state[Header.turn] === Turn.stored;
  }

  /** An invalid end state shows as one move of nobody, with that fault. */
  moves(): readonly Move[] {
    this.available ??= this.stepper.narratedMoves(this.rules, this.state).map(({ move, notes }) => ({ state: move, notes }));
    return this.available;
  }

  /** Where an atomic blocks, it gives up control at once. */
  goTo(state: State): void {
    this.state = this.feeder?.feed(state) ?? state;
    this.available = undefined;
    if (this.betweenRounds) return;
    const [first] = this.moves();
    if (!isProcessMove(first.state[Header.mover])) this.goTo(first.state);
  }

  /** Of a move from the current state. */
  participantsOf({ state }: Move): Participant[] {
    return participantsIn(this.stepper.layout, this.state, 0, state[Header.mover], state[Header.partner]);
  }
}
