import { type ProcessView, processIn } from "../engine/inspect.js";
import { Header } from "../engine/layout/roomy.js";
import { ACTOR_BITS, Actor, NO_PARTNER, Turn } from "../engine/lower/target.js";
import type { HeardNote, State, Stepper } from "../engine/stepper.js";
import type { Rules } from "../engine/system.js";
import type { Transition } from "../model/model.js";

const ACTOR_MASK = 2 ** ACTOR_BITS - 1;

export interface Move {
  /** The state after it, or before it if it has a fault. */
  readonly state: State;
  readonly notes: readonly HeardNote[];
}

export interface Participant extends ProcessView {
  readonly transition: Transition;
}

/** How a trail names a move. It is empty for the moves of the claim and of nobody. */
export function choicesOf(mover: number, partner: number): number[] {
  if ((mover & ACTOR_MASK) >= Actor.claim) return [];
  return (partner === NO_PARTNER ? [mover] : [mover, partner]).flatMap((word) => [word & ACTOR_MASK, word >> ACTOR_BITS]);
}

export function choicesIn(move: State): number[] {
  return choicesOf(move[Header.mover], move[Header.partner]);
}

/** Runs the processes one step at a time, without any claim. */
export class Interpreter {
  state: State;
  readonly rules: Rules;
  private available?: readonly Move[];

  constructor(
    readonly stepper: Stepper,
    rules: Rules,
  ) {
    this.rules = { ...rules, claim: undefined, stutter: false };
    this.state = stepper.initial(this.rules);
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
    this.state = state;
    this.available = undefined;
    if (this.betweenRounds) return;
    const [first] = this.moves();
    if (choicesIn(first.state).length === 0) this.goTo(first.state);
  }

  /** Who takes part in a move from the current state: nobody, one process, or a sender and a receiver. */
  participantsOf({ state }: Move): Participant[] {
    const choices = choicesIn(state);
    return Array.from({ length: choices.length / 2 }, (_, index) => {
      const process = processIn(this.stepper.layout, this.state, choices[2 * index]);
      return { ...process, transition: process.location.transitions[choices[2 * index + 1]] };
    });
  }
}
