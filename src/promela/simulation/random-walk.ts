// Random steps, taken in place by the stepper's code. They are reported in batches, or one by one where states are needed.
import { allActions } from "../analysis/queries.js";
import { Header } from "../codegen/layout/unpacked.js";
import { Note, Turn } from "../codegen/lower/target.js";
import { Ending, MAX_WALK, WalkLog } from "../codegen/move-selector.js";
import { type Interpreter, isProcessMove } from "../interpreter/interpreter.js";
import type { ReplayedStep } from "../interpreter/replay.js";
import type { Hearing, State, Stepper } from "../interpreter/stepper.js";
import type { StepLog } from "./step-log.js";

/** Consecutive steps that do not fail, without their states. */
export interface StepBatch {
  /** The index of its first step in the run. */
  readonly start: number;
  readonly length: number;
  /** How many processes it started. A listener to every step gets such steps one by one instead. */
  readonly started: number;
  /** The mover and the partner of each step. */
  readonly moves: Int32Array;
  /** The location codes of the mover and the partner before each step. */
  readonly codes: Int32Array;
  /** `step` counts from the start of the batch. `values` is only valid during the call. */
  forEachPrint(visit: (step: number, statementId: number, values: readonly number[]) => void): void;
}

/** Its methods return whether to go on. Their arguments are only valid during the call. */
export interface StepListener {
  readonly hears: Hearing;
  /** If false, it only gets the steps that have notes for it, fail or start a process. */
  readonly everyStep: boolean;
  see(step: ReplayedStep): boolean;
  /** If present, it gets most steps in place of `see`, which is many times faster. It cannot be used with message notes. */
  readonly seeBatch?: (batch: StepBatch) => boolean;
}

export const NO_LISTENER: StepListener = { hears: "nothing", everyStep: false, see: () => true, seeBatch: () => true };

export class RandomWalk {
  /** Set once a walk has stopped before its limit. */
  halted?: "stuck" | "fault" | "listener";
  /** The move that failed, if one did. */
  failedMove?: State;
  private readonly stepper: Stepper;
  private readonly hears: Hearing;
  private readonly journal: Int32Array;
  private readonly moves: Int32Array;
  private readonly codes: Int32Array;
  /** The state that is walked, and a copy from before the last call. Both are longer than the state itself. */
  private readonly current: Int32Array;
  private readonly saved: Int32Array;
  private savedRandom = 0;

  constructor(
    private readonly interpreter: Interpreter,
    private readonly log: StepLog,
    /** The state of the random number generator. */
    public random: number,
    private readonly listener: StepListener,
  ) {
    this.stepper = interpreter.stepper;
    // Listening costs a call out of WebAssembly for every field of every message.
    const hasPrints = allActions(this.stepper.system.model).some(({ kind }) => kind === "print");
    this.hears = listener.hears === "prints" && !hasPrints ? "nothing" : listener.hears;
    [this.current, this.saved, this.journal] = this.stepper.walkingRoom();
    this.moves = this.journal.subarray(WalkLog.moves);
    this.codes = this.journal.subarray(WalkLog.codes);
  }

  /** Goes on until the log has `limit` steps. How a run is split into calls does not change it. */
  walkTo(limit: number): void {
    const { interpreter, stepper, log, journal } = this;
    while (log.length < limit && !this.halted) {
      stepper.place(interpreter.config, interpreter.state);
      stepper.listen(this.hears);
      journal[WalkLog.random] = this.random;
      // Input is fed between walks.
      const end = interpreter.feeder ? log.length + 1 : limit;
      try {
        while (log.length < end && !this.halted) {
          if (this.listener.seeBatch) this.takeBatch(Math.min(end - log.length, MAX_WALK));
          else this.takeStep();
        }
      } finally {
        stepper.listen("nothing");
      }
      this.random = journal[WalkLog.random];
      interpreter.goTo(stateIn(this.current).slice());
    }
  }

  private save(): void {
    this.saved.set(stateIn(this.current));
    this.savedRandom = this.journal[WalkLog.random];
  }

  private restore(): void {
    this.current.set(stateIn(this.saved));
    this.journal[WalkLog.random] = this.savedRandom;
  }

  private takeBatch(turns: number): void {
    const { stepper, log, listener, journal, moves, codes } = this;
    this.save();
    const length = stepper.walk(turns, listener.everyStep);
    const ending = journal[WalkLog.ending];
    if (ending === Ending.unusual) {
      // The last step overwrote the state that the listener needs, so the walk is repeated up to that step.
      this.restore();
      stepper.walk(journal[WalkLog.turns], listener.everyStep);
    }
    const batch: StepBatch = {
      start: log.length,
      length,
      started: journal[WalkLog.started],
      moves,
      codes,
      forEachPrint: (visit) => this.forEachPrint(visit),
    };
    log.addAll(moves, length);
    if (listener.seeBatch?.(batch) === false) this.halted = "listener";
    else if (ending === Ending.stuck) this.halted = "stuck";
    else if (ending === Ending.unusual) this.takeStep();
  }

  private forEachPrint(visit: Parameters<StepBatch["forEachPrint"]>[0]): void {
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
    const { stepper, log, listener, current, moves } = this;
    this.save();
    const isUsual = stepper.walk(1, true) === 1;
    const ending = this.journal[WalkLog.ending];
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
    if (isUsual && !listener.everyStep && notes.length === 0) return;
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
    if (!listener.see({ index: log.length - 1, before: stateIn(this.saved), move, participants })) this.halted ??= "listener";
  }
}

function stateIn(room: Int32Array): State {
  return room.subarray(0, room[Header.words]);
}
