// The random walk of a simulation. Where there is a choice, the code of the moves runs twice: one pass lists the
// executable moves, and a second takes the chosen one.

import type { Effect, Int } from "../../wasm/code.js";
import { after, bind, block, both, choose, forRange, jump, jumpIf, leaveWith, mutable, steps, when } from "../../wasm/control.js";
import { add, equal, greater, int, less, multiply, not, select, shiftRightUnsigned, subtract, xor } from "../../wasm/integers.js";
import * as longs from "../../wasm/longs.js";
import { load, store } from "../../wasm/memory.js";
import { Header } from "./layout/unpacked.js";
import { valueById } from "./lower/conditions.js";
import { takeTurn } from "./lower/scheduler.js";
import { valueIf } from "./lower/support.js";
import { Actor, actorOf, type MoveLabel, NO_PARTNER, soloLabel, type Target, Turn } from "./lower/target.js";
import { Ending, type MoveSelector, WalkLog } from "./move-selector.js";

/** A walk also ends after this many notes, since one `d_step` may print a great deal. */
const MAX_NOTES = 1 << 16;
/** How many random processes are tried before all are asked. Where most are blocked, asking all is cheaper. */
const GUESSES = 4;
const NO_MOVE: MoveLabel = { mover: int(-1), partner: int(NO_PARTNER) };

class Walker {
  constructor(
    private readonly target: Target,
    private readonly selector: MoveSelector,
  ) {}

  /** A Weyl sequence through MurmurHash3's mixer. */
  private randomBelow(limit: Int): Int {
    return this.target.module.function("random", 1, "i32", (bound) =>
      mutable(add(load(this.selector.log.value, 4 * WalkLog.random), 0x9e3779b9 | 0), (bits) => {
        const folded = (shift: number): Int => xor(bits.value, shiftRightUnsigned(bits.value, shift));
        return after(
          steps(
            store(this.selector.log.value, 4 * WalkLog.random, bits.value),
            bits.set(multiply(folded(16), 0x85ebca6b | 0)),
            bits.set(multiply(folded(13), 0xc2b2ae35 | 0)),
          ),
          longs.lowHalf(longs.shiftRight(longs.multiply(longs.widen(folded(16)), longs.widen(bound)), 32n)),
        );
      }),
    )(limit);
  }

  /** Lists the moves of a turn, takes the one with this label, and gives how many it listed. */
  private pass(source: Int, whose: Int, label: MoveLabel): Int {
    const { target, selector } = this;
    return target.module.function("pass", 4, "i32", (state, turn, mover, partner) => {
      const moves = mutable(state, (out) => takeTurn(target, state, turn, out));
      return after(steps(selector.startPass({ mover, partner }), moves), selector.count.value);
    })(source, whose, label.mover, label.partner);
  }

  /** Takes a random move of the turn, and gives whether it had one. An atomic that has none gives up control. */
  private moveIn(source: Int, whose: Int): Int {
    return this.target.module.function("take one", 2, "i32", (state, turn) => {
      const pick = (count: Int): Int => valueIf(greater(count, 1), () => this.randomBelow(count));
      const take = (entry: Int): Int =>
        bind(load(entry), (mover) => {
          // The second pass asks only the mover's process, unless it takes all of them to make `timeout` true.
          const isOwn = this.target.layout.system.usesTimeout ? int(0) : less(actorOf(mover), Actor.claim);
          return this.pass(state, select(isOwn, add(actorOf(mover), Turn.holder), turn), { mover, partner: load(entry, 4) });
        });
      return bind(this.pass(state, turn, NO_MOVE), (count) => both(count, () => bind(this.selector.listed(pick(count)), take)));
    })(source, whose);
  }

  /** Most locations offer no choice, and then one pass is enough. */
  private moveProcess(state: Int, anyPid: Int): Int {
    const { processes, system } = this.target.layout;
    const hasChoice = system.proctypeByCode.map((id, code) => {
      const [first, second] = processes[id]?.proctype.locations[code - processes[id].firstCode]?.transitions ?? [];
      return Number(second !== undefined || (first?.action.kind === "send" && system.usesRendezvous));
    });
    return bind(anyPid, (pid) =>
      choose(
        system.tables.lookup(hasChoice, this.selector.codeOf(state, pid)),
        () => this.moveIn(state, add(pid, Turn.holder)),
        () => this.pass(state, add(pid, Turn.holder), soloLabel(pid, 0)),
      ),
    );
  }

  /** Tries a few random processes, then asks all, which is also how `timeout` comes true. Gives whether one moved. */
  private moveSomeone(source: Int): Int {
    return this.target.module.function("move someone", 1, "i32", (state) =>
      bind(this.target.layout.processCount.read(state), (count) => {
        const guess = (): Effect => when(this.moveProcess(state, this.randomBelow(count)), () => leaveWith(int(1)));
        return after(
          when(greater(count, 1), () => forRange(0, GUESSES, guess)),
          this.moveIn(state, int(Turn.everyone)),
        );
      }),
    )(source);
  }

  private breaksInvariant(state: Int): Int {
    const { invariant } = this.target.layout.system.model;
    if (!invariant) return int(0);
    const isStored = equal(load(state, 4 * Header.turn), Turn.stored);
    return valueIf(isStored, () => less(valueById(this.target, [invariant], int(invariant.id), state), 1));
  }

  /** Takes up to `turns` turns from the state, in place, and gives the number of steps taken. */
  walk(state: Int, log: Int, turns: Int, stopsAtRun: Int): Int {
    const { processCount } = this.target.layout;
    const { stepsTaken, notesMade, walking } = this.selector;
    const header = (word: number): Int => load(state, 4 * word);
    const walk = forRange(0, turns, (turn, end) => {
      const stop = (ending: number): Effect =>
        steps(store(log, 4 * WalkLog.ending, ending), store(log, 4 * WalkLog.turns, turn), jump(end));
      return bind(processCount.read(state), (processes) =>
        block((next) =>
          steps(
            when(this.breaksInvariant(state), () => stop(Ending.invariant)),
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
                  store(log, 4 * WalkLog.started, add(load(log, 4 * WalkLog.started), more)),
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
      this.selector.log.set(log),
      store(log, 4 * WalkLog.ending, Ending.limit),
      store(log, 4 * WalkLog.started, 0),
      stepsTaken.set(int(0)),
      notesMade.set(int(0)),
    );
    return after(steps(start, walking.set(int(1)), walk, this.selector.endWalk()), stepsTaken.value);
  }
}

/** Returns the number of steps taken. The target must report to this selector. */
export function walk(target: Target, selector: MoveSelector, ...args: [state: Int, log: Int, turns: Int, stopsAtRun: Int]): Int {
  return new Walker(target, selector).walk(...args);
}
