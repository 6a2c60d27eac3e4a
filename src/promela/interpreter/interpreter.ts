import type { CheckConfig } from "../analysis/check-config.js";
import type { Layout } from "../codegen/layout/layout.js";
import { Header } from "../codegen/layout/unpacked.js";
import { ACTOR_BITS, Actor, NO_PARTNER, Turn } from "../codegen/lower/target.js";
import type { Transition } from "../model/model.js";
import { codeOf, type ProcessView, processAt } from "./inspect.js";
import { Feeder, stdinOf } from "./stdin.js";
import type { Move, State, Stepper } from "./stepper.js";

const ACTOR_MASK = 2 ** ACTOR_BITS - 1;

export type { Move };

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
  if (partner === NO_PARTNER) return [mover & ACTOR_MASK, mover >> ACTOR_BITS];
  return [mover & ACTOR_MASK, mover >> ACTOR_BITS, partner & ACTOR_MASK, partner >> ACTOR_BITS];
}

export function choicesIn(move: State): number[] {
  return choicesOf(move[Header.mover], move[Header.partner]);
}

/** Whether these are the choices of the move. */
export function isNamedBy(choices: readonly number[], move: State): boolean {
  return areChoicesOf(choices, move[Header.mover], move[Header.partner]);
}

function areChoicesOf(choices: readonly number[], mover: number, partner: number): boolean {
  if (!isProcessMove(mover)) return choices.length === 0;
  if (choices[0] !== (mover & ACTOR_MASK) || choices[1] !== mover >> ACTOR_BITS) return false;
  if (partner === NO_PARTNER) return choices.length === 2;
  return choices.length === 4 && choices[2] === (partner & ACTOR_MASK) && choices[3] === partner >> ACTOR_BITS;
}

export function pidOf(mover: number): number {
  return mover & ACTOR_MASK;
}

/** Something about each transition of each process, worked out once, since a long run repeats a few of them. */
export class MoveTable<T> {
  /** By pid, the code of its location, and the index of the guard. */
  private readonly known: T[][][] = [];

  constructor(
    private readonly layout: Layout,
    private readonly make: (participant: Participant) => T,
  ) {}

  get(mover: number, code: number): T {
    return this.known[mover & ACTOR_MASK]?.[code]?.[mover >> ACTOR_BITS] ?? this.add(pidOf(mover), code, mover >> ACTOR_BITS);
  }

  private add(pid: number, code: number, guard: number): T {
    const { proctype, location } = processAt(this.layout, pid, code);
    this.known[pid] ??= [];
    this.known[pid][code] ??= [];
    this.known[pid][code][guard] = this.make({ pid, proctype, location, transition: location.transitions[guard] });
    return this.known[pid][code][guard];
  }
}

/** Runs the processes one step at a time, without any claim or constraint. */
export class Interpreter {
  state: State;
  readonly config: CheckConfig;
  /** Present if the model reads `STDIN`. */
  readonly feeder?: Feeder;
  private readonly participants: MoveTable<Participant>;
  private available?: readonly Move[];

  constructor(
    readonly stepper: Stepper,
    config: CheckConfig,
  ) {
    this.config = { ...config, claim: undefined, stutter: false, constrained: false };
    this.participants = new MoveTable(stepper.layout, (participant) => participant);
    const stdin = stdinOf(stepper.system.model);
    this.feeder = stdin && new Feeder(stepper, this.config, stdin);
    this.state = stepper.initial(this.config);
    if (this.feeder && !this.state[Header.faultSite]) this.goTo(this.state);
  }

  /** Whether no process is in the middle of an atomic sequence. */
  get betweenMacroSteps(): boolean {
    return this.state[Header.turn] === Turn.stored;
  }

  /** An invalid end state shows as one move of nobody, with that fault. */
  moves(): readonly Move[] {
    this.available ??= this.stepper.narratedMoves(this.config, this.state);
    return this.available;
  }

  /** The move that a trail names by these choices, if it is executable. */
  moveNamed(choices: readonly number[]): Move | undefined {
    if (this.available) return this.available.find(({ state }) => isNamedBy(choices, state));
    return this.stepper.narratedMove(this.config, this.state, (mover, partner) => areChoicesOf(choices, mover, partner));
  }

  /** Where an atomic blocks, it gives up control at once. */
  goTo(state: State): void {
    this.state = this.feeder?.feed(state) ?? state;
    this.available = undefined;
    if (this.betweenMacroSteps) return;
    const [first] = this.moves();
    if (!isProcessMove(first.state[Header.mover])) this.goTo(first.state);
  }

  /** Of a move from the current state: nobody, one process, or a sender and a receiver. */
  participantsOf({ state }: Move): readonly Participant[] {
    return isProcessMove(state[Header.mover]) ? this.participantsIn(this.state, state[Header.mover], state[Header.partner]) : [];
  }

  participantsIn(before: State, mover: number, partner: number): readonly Participant[] {
    const find = (actor: number): Participant => this.participants.get(actor, codeOf(this.stepper.layout, before, pidOf(actor)));
    return partner === NO_PARTNER ? [find(mover)] : [find(mover), find(partner)];
  }
}
