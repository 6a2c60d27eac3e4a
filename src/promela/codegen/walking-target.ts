// A stepper that can also take a random move in place, so that a step costs nothing for the size of the state.
// Where there is a choice, the code of the moves runs twice: once to list those that are executable, and once to execute the chosen one.

import { type Effect, type Int, NOTHING } from "../../wasm/code.js";
import {
  after,
  bind,
  block,
  both,
  choose,
  either,
  forRange,
  jump,
  jumpIf,
  leaveWith,
  type Mutable,
  mutable,
  newLabel,
  sections,
  steps,
  when,
} from "../../wasm/control.js";
import {
  add,
  and,
  equal,
  greater,
  int,
  less,
  multiply,
  not,
  notEqual,
  select,
  shiftLeft,
  shiftRightUnsigned,
  subtract,
  xor,
} from "../../wasm/integers.js";
import * as longs from "../../wasm/longs.js";
import { load, store } from "../../wasm/memory.js";
import { frameOffset } from "./layout/frames.js";
import { Header } from "./layout/roomy.js";
import { takeTurn } from "./lower/scheduler.js";
import { ACTOR_BITS, Actor, type MoveLabel, NO_PARTNER, soloLabel, Turn } from "./lower/target.js";
import { TracedTarget } from "./stepper-module.js";

/** The most steps in one call of `walk`. */
export const MAX_WALK = 8192;
/** A walk also ends after this many notes, since one `d_step` may print a great deal. */
const MAX_NOTES = 1 << 16;
/** Of the executable moves of one state. Any more overwrite the first. */
const MAX_LISTED = 1 << 19;
/** Asking one process saves asking all the others. Where most are blocked, asking all is cheaper. */
const GUESSES = 4;

/**
 * The words that a walk reads and writes beside the state. For each step, `moves` has the mover and the partner,
 * and `codes` where the two were before it. `rounds` counts the steps, and the atomics that blocked, before the ending,
 * and `started` the new processes. `found` lists the executable moves.
 */
export const Journal = {
  dice: 0,
  ending: 1,
  rounds: 2,
  started: 3,
  moves: 4,
  codes: 4 + 2 * MAX_WALK,
  found: 4 + 4 * MAX_WALK,
} as const;

/** An `unusual` step has a fault, or starts a process if the walk stops at those. It is in the journal, but not counted. */
export const Ending = { limit: 0, stuck: 1, unusual: 2 } as const;

const Phase = { looking: 0, executing: 1, done: 2 } as const;
const NO_MOVE: MoveLabel = { mover: int(-1), partner: int(NO_PARTNER) };

function actorOf(mover: Int): Int {
  return and(mover, 2 ** ACTOR_BITS - 1);
}

function storeLabel(address: Int, { mover, partner }: MoveLabel): Effect {
  return bind(address, (at) => steps(store(at, 0, mover), store(at, 4, partner)));
}

export class WalkingTarget extends TracedTarget {
  private readonly walking = this.module.global("walking");
  private readonly phase = this.module.global("phase");
  /** How many executable moves this pass has met, and which of them it is to take. */
  private readonly found = this.module.global("moves found");
  private readonly wanted = { mover: this.module.global("mover wanted"), partner: this.module.global("partner wanted") };
  private readonly journal = this.module.global("journal");
  private readonly stepsTaken = this.module.global("steps taken");
  private readonly notesMade = this.module.global("notes made");
  /** The moves that are being lowered, innermost last. */
  private readonly attempts: { readonly label: MoveLabel; readonly pass: Effect }[] = [];

  /** Counts an executable move, and gives whether it is the one to take. */
  private isChosen(source: Int, label: MoveLabel): Int {
    const { phase, found, wanted } = this;
    const codeOf = (state: Int, mover: Int): Int =>
      choose(
        less(actorOf(mover), Actor.claim),
        () => this.codeOf(state, actorOf(mover)),
        () => int(0),
      );
    const record = (state: Int, mover: Int, partner: Int): Effect =>
      bind(add(this.journal.value, shiftLeft(this.stepsTaken.value, 3)), (entry) =>
        steps(
          storeLabel(add(entry, 4 * Journal.moves), { mover, partner }),
          store(entry, 4 * Journal.codes, codeOf(state, mover)),
          when(notEqual(partner, NO_PARTNER), () => store(entry, 4 * Journal.codes + 4, codeOf(state, partner))),
        ),
      );
    const isWanted = and(equal(label.mover, wanted.mover.value), equal(label.partner, wanted.partner.value));
    return after(
      steps(storeLabel(this.listed(found.value), label), found.set(add(found.value, 1))),
      choose(
        isWanted,
        () => after(steps(phase.set(int(Phase.executing)), record(source, label.mover, label.partner)), int(1)),
        () => int(0),
      ),
    );
  }

  /** Where the label of a move that this pass has found is kept. */
  private listed(index: Int): Int {
    return add(add(this.journal.value, shiftLeft(and(index, MAX_LISTED - 1), 3)), 4 * Journal.found);
  }

  override attempt(source: Int, out: Mutable, label: MoveLabel, body: (abandon: Effect) => Effect): Effect {
    const end = newLabel();
    this.attempts.push({ label, pass: jump(end) });
    const code = super.attempt(source, out, label, body);
    this.attempts.pop();
    if (code.pure) return NOTHING;
    // Once a move is made, the other guards would see its result.
    return sections([{ code: steps(jumpIf(this.phase.value, end), code) }, { label: end, code: NOTHING }]);
  }

  /** In a walk `out` is the state itself. */
  override begin(out: Int, source: Int): Effect {
    const attempt = this.attempts.at(-1);
    if (!attempt) return when(not(this.walking.value), () => super.begin(out, source));
    const begin = this.module.function("begin or pass", 4, "i32", (to, from, mover, partner) =>
      choose(
        this.walking.value,
        () => both(not(this.phase.value), () => this.isChosen(from, { mover, partner })),
        () => after(super.begin(to, from), int(1)),
      ),
    );
    return when(not(begin(out, source, attempt.label.mover, attempt.label.partner)), () => attempt.pass);
  }

  protected override nextRecord(state: Int, bytes: Int): Int {
    return choose(
      this.walking.value,
      () => after(this.phase.set(int(Phase.done)), state),
      () => super.nextRecord(state, bytes),
    );
  }

  protected override recordFault(source: Int, out: Int, label: MoveLabel): Int {
    const { phase } = this;
    const inPlace = (): Effect =>
      when(
        either(equal(phase.value, Phase.executing), () => this.isChosen(source, label)),
        () => steps(this.storeFault(source), phase.set(int(Phase.done))),
      );
    const isOver = equal(phase.value, Phase.done);
    return choose(
      this.walking.value,
      () => after(when(not(isOver), inPlace), out),
      () => super.recordFault(source, out, label),
    );
  }

  override mark(out: Int): Int {
    return add(out, this.found.value);
  }

  /** Ranges only serve to lay out a kernel. */
  override admit(): Effect {
    return NOTHING;
  }

  /** In a walk, a note tells the index of its step instead of an address. */
  protected override tell(state: Int, ...note: Int[]): Effect {
    const { walking, stepsTaken, notesMade } = this;
    return steps(notesMade.set(add(notesMade.value, 1)), super.tell(select(walking.value, stepsTaken.value, state), ...note));
  }

  /** A Weyl sequence through MurmurHash3's mixer. */
  private randomBelow(limit: Int): Int {
    return this.module.function("random", 1, "i32", (bound) =>
      mutable(add(load(this.journal.value, 4 * Journal.dice), 0x9e3779b9 | 0), (bits) => {
        const folded = (shift: number): Int => xor(bits.value, shiftRightUnsigned(bits.value, shift));
        return after(
          steps(
            store(this.journal.value, 4 * Journal.dice, bits.value),
            bits.set(multiply(folded(16), 0x85ebca6b | 0)),
            bits.set(multiply(folded(13), 0xc2b2ae35 | 0)),
          ),
          longs.lowHalf(longs.shiftRight(longs.multiply(longs.widen(folded(16)), longs.widen(bound)), 32n)),
        );
      }),
    )(limit);
  }

  /** Goes through the moves of a turn, takes the one with this label, and gives how many it met. */
  private pass(source: Int, whose: Int, label: MoveLabel): Int {
    const { found, wanted, phase } = this;
    return this.module.function("pass", 4, "i32", (state, turn, mover, partner) => {
      const start = steps(wanted.mover.set(mover), wanted.partner.set(partner), found.set(int(0)), phase.set(int(Phase.looking)));
      return after(
        steps(
          start,
          mutable(state, (out) => takeTurn(this, state, turn, out)),
        ),
        found.value,
      );
    })(source, whose, label.mover, label.partner);
  }

  /** Gives whether the turn had a move. An atomic that has none gives up control. */
  private moveIn(source: Int, whose: Int): Int {
    return this.module.function("take one", 2, "i32", (state, turn) => {
      const take = (count: Int): Int =>
        bind(
          this.listed(
            choose(
              greater(count, 1),
              () => this.randomBelow(count),
              () => int(0),
            ),
          ),
          (entry) =>
            bind(load(entry), (mover) => {
              // Only its own process need be asked again, unless it takes everyone to make `timeout` true.
              const isOwn = this.layout.system.usesTimeout ? int(0) : less(actorOf(mover), Actor.claim);
              return this.pass(state, select(isOwn, add(actorOf(mover), Turn.holder), turn), { mover, partner: load(entry, 4) });
            }),
        );
      return bind(this.pass(state, turn, NO_MOVE), (count) => both(count, () => take(count)));
    })(source, whose);
  }

  /** At most locations there is no choice, and so nothing to count. */
  private moveProcess(state: Int, anyPid: Int): Int {
    const { units, system } = this.layout;
    const hasChoice = system.proctypeByCode.map((id, code) => {
      const [first, second] = units[id]?.proctype.locations[code - units[id].firstCode]?.transitions ?? [];
      return Number(second !== undefined || (first?.action.kind === "send" && system.usesRendezvous));
    });
    return bind(anyPid, (pid) =>
      choose(
        system.tables.lookup(hasChoice, this.codeOf(state, pid)),
        () => this.moveIn(state, add(pid, Turn.holder)),
        () => this.pass(state, add(pid, Turn.holder), soloLabel(pid, 0)),
      ),
    );
  }

  private codeOf(state: Int, pid: Int): Int {
    return this.layout.units.at(0)?.code.read(add(state, frameOffset(this.layout, pid))) ?? int(0);
  }

  /** Moves a random process that can, or else anyone, which is also how `timeout` comes true. Gives whether one moved. */
  private moveSomeone(source: Int): Int {
    return this.module.function("move someone", 1, "i32", (state) =>
      bind(this.layout.processCount.read(state), (count) => {
        const guess = (): Effect => when(this.moveProcess(state, this.randomBelow(count)), () => leaveWith(int(1)));
        return after(
          when(greater(count, 1), () => forRange(0, GUESSES, guess)),
          this.moveIn(state, int(Turn.everyone)),
        );
      }),
    )(source);
  }

  /** Gives the number of steps taken. */
  private walk(state: Int, journal: Int, rounds: Int, stopsAtRun: Int): Int {
    const { processCount } = this.layout;
    const { stepsTaken, notesMade } = this;
    const header = (word: number): Int => load(state, 4 * word);
    const walk = forRange(0, rounds, (round, end) => {
      const stop = (ending: number): Effect =>
        steps(store(journal, 4 * Journal.ending, ending), store(journal, 4 * Journal.rounds, round), jump(end));
      return bind(processCount.read(state), (processes) =>
        block((next) =>
          steps(
            choose(
              equal(header(Header.turn), Turn.stored),
              () => when(not(this.moveSomeone(state)), () => stop(Ending.stuck)),
              () => jumpIf(not(this.moveProcess(state, subtract(header(Header.turn), Turn.holder))), next),
            ),
            when(header(Header.faultSite), () => stop(Ending.unusual)),
            bind(subtract(processCount.read(state), processes), (more) =>
              when(greater(more, 0), () =>
                steps(
                  when(stopsAtRun, () => stop(Ending.unusual)),
                  store(journal, 4 * Journal.started, add(load(journal, 4 * Journal.started), more)),
                ),
              ),
            ),
            stepsTaken.set(add(stepsTaken.value, 1)),
            jumpIf(greater(notesMade.value, MAX_NOTES), end),
          ),
        ),
      );
    });
    const start = steps(
      this.journal.set(journal),
      store(journal, 4 * Journal.ending, Ending.limit),
      store(journal, 4 * Journal.started, 0),
      stepsTaken.set(int(0)),
      notesMade.set(int(0)),
    );
    return after(
      steps(start, this.walking.set(int(1)), walk, this.walking.set(int(0)), this.phase.set(int(Phase.looking))),
      stepsTaken.value,
    );
  }

  override defineExports(): void {
    super.defineExports();
    this.module.export("walk", 4, "i32", (state, journal, rounds, stopsAtRun) => this.walk(state, journal, rounds, stopsAtRun));
  }
}
