import { type ProcessView, processIn } from "../engine/inspect.js";
import { maskOf } from "../engine/layout/column.js";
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

/** Tells who takes part in a move. It remembers its answers, since a long run repeats a few moves. */
export class ParticipantFinder {
  /** By pid, the bits of its location, and the index of the guard. */
  private readonly known: (readonly Participant[])[][][] = [];
  private readonly codeOffset: number;
  private readonly codeMask: number;

  constructor(private readonly layout: Layout) {
    const code = layout.units.at(0)?.code;
    [this.codeOffset, this.codeMask] = code?.flip(0, maskOf(code.width)) ?? [0, 0];
  }

  /** Nobody, one process, or a sender and a receiver. The state before the move begins at `start`. */
  find(words: Int32Array, start: number, mover: number, partner: number): readonly Participant[] {
    if (!isProcessMove(mover)) return [];
    const first = this.alone(words, start, mover);
    return partner === NO_PARTNER ? first : [first[0], this.alone(words, start, partner)[0]];
  }

  private alone(words: Int32Array, start: number, mover: number): readonly Participant[] {
    const { layout, known } = this;
    const pid = mover & ACTOR_MASK;
    const guard = mover >> ACTOR_BITS;
    const code = words[start + ((layout.frameOffsets[pid] + this.codeOffset) >> 2)] & this.codeMask;
    known[pid] ??= [];
    known[pid][code] ??= [];
    const byGuard = known[pid][code];
    if (!byGuard[guard]) {
      const { proctype, location } = processIn(layout, words.subarray(start), pid);
      byGuard[guard] = [{ pid, proctype, location, transition: location.transitions[guard] }];
    }
    return byGuard[guard];
  }
}

/** Runs the processes one step at a time, without any claim. */
export class Interpreter {
  state: State;
  readonly rules: Rules;
  /** Present if the model reads `STDIN`. */
  readonly feeder?: Feeder;
  private readonly finder: ParticipantFinder;
  private available?: readonly Move[];

  constructor(
    readonly stepper: Stepper,
    rules: Rules,
  ) {
    this.rules = { ...rules, claim: undefined, stutter: false };
    this.finder = new ParticipantFinder(stepper.layout);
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
  participantsOf({ state }: Move): readonly Participant[] {
    return this.finder.find(this.state, 0, state[Header.mover], state[Header.partner]);
  }
}
