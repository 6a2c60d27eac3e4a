// The interpreter's moves, taken at random where the stepper writes them. A step that nobody watches allocates nothing.
import { Header } from "../engine/layout/roomy.js";
import { Turn } from "../engine/lower/target.js";
import type { HeardNote, Hearing, State, Stepper } from "../engine/stepper.js";
import type { Model } from "../model/model.js";
import { allTransitions } from "../model/traverse.js";
import { type Interpreter, isProcessMove, type Move, type Participant, ParticipantFinder } from "./interpreter.js";
import type { ReplayedStep } from "./replay.js";
import type { StepLog } from "./step-log.js";

/** Asking one process saves copying the state for the moves of all the others. Where most are blocked, asking all is cheaper. */
const GUESSES = 4;
/** Each state is written after the last. The walk goes back to the start before it leaves the processor's cache. */
const WINDOW = { words: 4096, states: 8 };

export interface Watcher {
  readonly hears: Hearing;
  /** Otherwise it only sees the steps that it hears something of, and those that start or end a process. */
  readonly everyStep: boolean;
  /** The step's states are only valid during the call. Gives whether to go on. */
  see(step: ReplayedStep): boolean;
}

function hasPrints({ proctypes }: Model): boolean {
  return proctypes.some(({ locations }) => allTransitions(locations).some(({ action }) => action.kind === "print"));
}

function stateAt(words: Int32Array, start: number): State {
  return words.subarray(start, start + words[start + Header.words]);
}

/** Most watchers never look at the states, so the views are made on demand. */
class PassingStep implements ReplayedStep, Move {
  constructor(
    readonly index: number,
    readonly participants: readonly Participant[],
    readonly notes: readonly HeardNote[],
    private readonly words: Int32Array,
    private readonly source: number,
    private readonly target: number,
  ) {}

  get before(): State {
    return stateAt(this.words, this.source);
  }

  get state(): State {
    return stateAt(this.words, this.target);
  }

  get move(): Move {
    return this;
  }
}

export class RandomWalk {
  /** Set once a walk has stopped before its limit. */
  halted?: "stuck" | "fault" | "watcher";
  /** With a fault, the move that has it. */
  failedMove?: State;
  private readonly stepper: Stepper;
  private readonly hears: Hearing;
  private readonly finder: ParticipantFinder;

  constructor(
    private readonly interpreter: Interpreter,
    private readonly log: StepLog,
    private readonly random: (bound: number) => number,
    private readonly watcher: Watcher,
  ) {
    this.stepper = interpreter.stepper;
    this.finder = new ParticipantFinder(this.stepper.layout);
    // Listening costs a call out of WebAssembly for every field of every message.
    this.hears = watcher.hears === "prints" && !hasPrints(this.stepper.system.model) ? "nothing" : watcher.hears;
  }

  /** Goes on until the log has `limit` steps. How a run is split into calls does not change it. */
  walkTo(limit: number): void {
    const { interpreter, stepper, log } = this;
    while (log.length < limit && !this.halted) {
      const start = stepper.place(interpreter.rules, interpreter.state);
      stepper.listen(this.hears);
      let last: number;
      try {
        // Input is fed between walks.
        last = this.walkFrom(start, interpreter.feeder ? log.length + 1 : limit);
      } finally {
        stepper.listen("nothing");
      }
      interpreter.goTo(stateAt(stepper.words, last).slice());
    }
  }

  /** Gives the index of the last state. */
  private walkFrom(start: number, limit: number): number {
    const { stepper, log, watcher } = this;
    const { layout } = stepper;
    let at = start;
    let processes = layout.processCount.valueIn(stepper.words, at);
    while (log.length < limit) {
      const size = stepper.words[at + Header.words];
      if (at - start > WINDOW.words + WINDOW.states * size) {
        stepper.words.copyWithin(start, at, at + size);
        at = start;
      }
      const out = at + size;
      const inAtomic = stepper.words[at + Header.turn] !== Turn.stored;
      const end = inAtomic ? stepper.expand(at, out) : this.expandSomeone(at, out, processes);
      const { words } = stepper;
      if (end === out || !isProcessMove(words[out + Header.mover])) {
        if (!inAtomic) {
          this.halted = "stuck";
          break;
        }
        at = out;
        continue;
      }

      const move = this.pick(words, out, end);
      const resized = words[move + Header.words] !== size;
      if (resized) processes = layout.processCount.valueIn(words, move);
      log.add(words[move + Header.mover], words[move + Header.partner]);
      const notes = stepper.notesAt(move);
      if (watcher.everyStep || resized || notes.length > 0) this.show(words, at, move, notes);
      if (words[move + Header.faultSite] !== 0) {
        this.failedMove = stateAt(words, move).slice();
        this.halted = "fault";
        break;
      }
      at = move;
      if (this.halted) break;
    }
    return at;
  }

  /** Writes the moves of a random process that can move, or else everyone's, which is also how `timeout` comes true. */
  private expandSomeone(at: number, out: number, processes: number): number {
    const { stepper } = this;
    let end = out;
    for (let guesses = processes > 1 ? GUESSES : 0; guesses >= 0; guesses--) {
      stepper.words[at + Header.turn] = guesses > 0 ? Turn.holder + this.random(processes) : Turn.everyone;
      end = stepper.expand(at, out);
      if (isProcessMove(stepper.words[out + Header.mover])) break;
    }
    stepper.words[at + Header.turn] = Turn.stored;
    return end;
  }

  private pick(words: Int32Array, first: number, end: number): number {
    let count = 0;
    for (let move = first; move < end; move += words[move + Header.words]) count++;
    let move = first;
    for (let left = count > 1 ? this.random(count) : 0; left > 0; left--) move += words[move + Header.words];
    return move;
  }

  private show(words: Int32Array, at: number, move: number, notes: readonly HeardNote[]): void {
    const participants = this.finder.find(words, at, words[move + Header.mover], words[move + Header.partner]);
    if (!this.watcher.see(new PassingStep(this.log.length - 1, participants, notes, words, at, move))) this.halted = "watcher";
  }
}
