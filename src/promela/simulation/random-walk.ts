// Random steps, taken in place by the stepper's code. They are shown in stretches, or one by one where states are needed.
import { Header } from "../codegen/layout/roomy.js";
import { Note, Turn } from "../codegen/lower/target.js";
import { Ending, Journal, MAX_WALK } from "../codegen/walking-target.js";
import { type Interpreter, isProcessMove } from "../interpreter/interpreter.js";
import type { ReplayedStep } from "../interpreter/replay.js";
import type { Hearing, State, Stepper } from "../interpreter/stepper.js";
import type { Model } from "../model/model.js";
import { allTransitions } from "../model/traverse.js";
import type { StepLog } from "./step-log.js";

/** Steps that do not fail, without their states. */
export interface Stretch {
  /** The index of its first step in the run. */
  readonly start: number;
  readonly length: number;
  /** How many processes it started. None for a watcher of every step, which sees those steps singly. */
  readonly started: number;
  /** The mover and the partner of each step. */
  readonly moves: Int32Array;
  /** Where those two were before it. */
  readonly codes: Int32Array;
  /** `step` counts from the start of the stretch. `values` is only valid during the call. */
  forEachPrint(visit: (step: number, statementId: number, values: readonly number[]) => void): void;
}

/** What it is shown is only valid during the call. Its methods give whether to go on. */
export interface Watcher {
  readonly hears: Hearing;
  /** Otherwise it only sees the steps that it hears something of, and those that fail or start a process. */
  readonly everyStep: boolean;
  see(step: ReplayedStep): boolean;
  /** Many times faster. If present, it is given most steps in place of `see`, and must not hear messages. */
  readonly skim?: (stretch: Stretch) => boolean;
}

export const UNSEEN: Watcher = { hears: "nothing", everyStep: false, see: () => true, skim: () => true };

/** The state of the random numbers. */
export interface Dice {
  counter: number;
}

function hasPrints({ proctypes }: Model): boolean {
  return proctypes.some(({ locations }) => allTransitions(locations).some(({ action }) => action.kind === "print"));
}

export class RandomWalk {
  /** Set once a walk has stopped before its limit. */
  halted?: "stuck" | "fault" | "watcher";
  /** With a fault, the move that has it. */
  failedMove?: State;
  private readonly stepper: Stepper;
  private readonly hears: Hearing;
  private readonly journal: Int32Array;
  private readonly moves: Int32Array;
  private readonly codes: Int32Array;
  /** The state that is walked, and a copy from before the last call. Both are longer than the state itself. */
  private readonly current: Int32Array;
  private readonly saved: Int32Array;
  private savedDice = 0;

  constructor(
    private readonly interpreter: Interpreter,
    private readonly log: StepLog,
    private readonly dice: Dice,
    private readonly watcher: Watcher,
  ) {
    this.stepper = interpreter.stepper;
    // Listening costs a call out of WebAssembly for every field of every message.
    this.hears = watcher.hears === "prints" && !hasPrints(this.stepper.system.model) ? "nothing" : watcher.hears;
    [this.current, this.saved, this.journal] = this.stepper.walkingRoom();
    this.moves = this.journal.subarray(Journal.moves);
    this.codes = this.journal.subarray(Journal.codes);
  }

  /** Goes on until the log has `limit` steps. How a run is split into calls does not change it. */
  walkTo(limit: number): void {
    const { interpreter, stepper, log, dice, journal } = this;
    while (log.length < limit && !this.halted) {
      stepper.place(interpreter.rules, interpreter.state);
      stepper.listen(this.hears);
      journal[Journal.dice] = dice.counter;
      // Input is fed between walks.
      const end = interpreter.feeder ? log.length + 1 : limit;
      try {
        while (log.length < end && !this.halted) {
          if (this.watcher.skim) this.takeStretch(Math.min(end - log.length, MAX_WALK));
          else this.takeStep();
        }
      } finally {
        stepper.listen("nothing");
      }
      dice.counter = journal[Journal.dice];
      interpreter.goTo(stateIn(this.current).slice());
    }
  }

  private save(): void {
    this.saved.set(stateIn(this.current));
    this.savedDice = this.journal[Journal.dice];
  }

  private restore(): void {
    this.current.set(stateIn(this.saved));
    this.journal[Journal.dice] = this.savedDice;
  }

  private takeStretch(rounds: number): void {
    const { stepper, log, watcher, journal, moves, codes } = this;
    this.save();
    const length = stepper.walk(rounds, watcher.everyStep);
    const ending = journal[Journal.ending];
    if (ending === Ending.unusual) {
      // That step must be seen with the state from before it, which it has overwritten.
      this.restore();
      stepper.walk(journal[Journal.rounds], watcher.everyStep);
    }
    const stretch: Stretch = {
      start: log.length,
      length,
      started: journal[Journal.started],
      moves,
      codes,
      forEachPrint: (visit) => this.forEachPrint(visit),
    };
    log.addAll(moves, length);
    if (watcher.skim?.(stretch) === false) this.halted = "watcher";
    else if (ending === Ending.stuck) this.halted = "stuck";
    else if (ending === Ending.unusual) this.takeStep();
  }

  private forEachPrint(visit: Parameters<Stretch["forEachPrint"]>[0]): void {
    const { heard, heardLength } = this.stepper;
    const values: number[] = [];
    for (let at = 0; at < heardLength; ) {
      const first = at;
      let count = 0;
      for (at += 4; at < heardLength && heard[at + 1] === Note.value; at += 4) values[count++] = heard[at + 3];
      visit(heard[first], heard[first + 2], values);
    }
  }

  private takeStep(): void {
    const { stepper, log, watcher, current, moves } = this;
    this.save();
    const isUsual = stepper.walk(1, true) === 1;
    const ending = this.journal[Journal.ending];
    // An atomic has given up control.
    if (!isUsual && ending === Ending.limit) return;
    if (ending === Ending.stuck || !isProcessMove(moves[0])) {
      this.restore();
      this.halted = "stuck";
      return;
    }
    log.addAll(moves, 1);
    const failed = current[Header.faultSite] !== 0;
    const notes = stepper.notesAt(0);
    if (isUsual && !watcher.everyStep && notes.length === 0) return;
    const participants = this.interpreter.participantsIn(this.saved, moves[0], moves[1]);
    if (failed) {
      const inDStep = participants.at(-1)?.transition.action.kind === "d_step";
      this.failedMove = stateIn(inDStep ? current : this.saved).slice();
      this.failedMove.set(current.subarray(Header.faultSite, Header.faultValue + 1), Header.faultSite);
      this.failedMove[Header.turn] = Turn.everyone;
      this.restore();
      this.halted = "fault";
    }
    const move = { state: this.failedMove ?? stateIn(current), notes };
    if (!watcher.see({ index: log.length - 1, before: stateIn(this.saved), move, participants })) this.halted ??= "watcher";
  }
}

function stateIn(room: Int32Array): State {
  return room.subarray(0, room[Header.words]);
}
