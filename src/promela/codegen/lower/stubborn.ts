// Partial-order reduction, in two forms. A process whose only move is independent of all that the others may do takes it at
// once, with no state stored before it (Nalumasu and Gopalakrishnan 2002). From a stored state, only a stubborn set moves.

import type { Effect, Int } from "../../../wasm/code.js";
import {
  after,
  bind,
  bindAll,
  both,
  choose,
  forRange,
  jump,
  leaveWith,
  loop,
  type Mutable,
  mutable,
  search,
  sequence,
  steps,
  when,
} from "../../../wasm/control.js";
import { add, atLeast, equal, greater, int, less, multiply, not, notEqual, or, select, truth } from "../../../wasm/integers.js";
import { load, store } from "../../../wasm/memory.js";
import { MAX_PROCESSES } from "../../model/model.js";
import type { StubbornTables } from "../../reduce/reductions.js";
import { PROCESS_RECORD_BYTES } from "../addresses.js";
import { eachProcess, type Frame } from "../layout/frames.js";
import { clashes, futureOf, IRREDUCIBLE, type Masks, nextStep, stepMasks } from "./footprints.js";
import { isAt } from "./remote.js";
import { finalValue } from "./support.js";
import { type MoveLabel, type Target, Turn } from "./target.js";

/** The words of a process's row in the `ProcessTable`. Its step footprint and its future footprint start at `masks`. */
const Field = { moves: 0, set: 1, masks: 2 } as const;
const NO_SET = 0;

function stepFootprint(target: Target, tables: StubbornTables): Masks {
  return stepMasks(target, tables).map(({ value }) => value);
}

function hasDependent(target: Target, tables: StubbornTables, source: Int, mover: Int): Int {
  return target.module.function("has dependent", 2, "i32", (state, pid) =>
    bindAll(stepFootprint(target, tables), (step) =>
      search(0, (found) =>
        eachProcess(target.layout, state, "rising", (frame) =>
          when(
            both(notEqual(frame.pid, pid), () => clashes(step, futureOf(target, tables, state, frame))),
            () => found(1),
          ),
        ),
      ),
    ),
  )(source, mover);
}

function eagerTurn(target: Target, tables: StubbornTables, state: Int): Int {
  return search(Turn.stored, (found) =>
    eachProcess(target.layout, state, "falling", (frame) => {
      const isIndependent = (): Int =>
        both(equal(nextStep(target, tables, frame, state), 1), () => not(hasDependent(target, tables, state, frame.pid)));
      return when(both(isAt(target, state, frame, tables.proctypes[frame.process.proctype.id].eager), isIndependent), () =>
        found(add(frame.pid, Turn.holder)),
      );
    }),
  );
}

/** Commits the successor at `out`, whose mover has given up control. */
export function commitStep(target: Target, out: Mutable, label: MoveLabel): Effect {
  const { stubborn } = target.layout.system.reductions;
  const stored = (at: Mutable, of: MoveLabel): Effect => target.commit(at, int(Turn.stored), of);
  if (!stubborn?.proctypes.some(({ eager }) => eager.includes(true))) return stored(out, label);
  const commit = (): Effect => {
    const call = target.module.function("commit step", 3, "i32", (state, mover, partner) =>
      finalValue(state, (next) =>
        bind(eagerTurn(target, stubborn, state), (turn) =>
          choose(
            equal(turn, Turn.stored),
            () => stored(next, { mover, partner }),
            () => target.commit(next, turn, { mover, partner }),
          ),
        ),
      ),
    );
    return out.set(call(out.value, label.mover, label.partner));
  };
  return choose(target.switches.stubborn, commit, () => stored(out, label));
}

class ProcessTable {
  private readonly masks: number;

  constructor(
    private readonly target: Target,
    tables?: StubbornTables,
  ) {
    this.masks = 2 * (tables?.words ?? 0);
  }

  read(pid: Int, word: number): Int {
    return load(multiply(pid, PROCESS_RECORD_BYTES), this.target.layout.system.addresses.processRecords + 4 * word);
  }

  write(pid: Int, word: number, value: Int): Effect {
    return store(multiply(pid, PROCESS_RECORD_BYTES), this.target.layout.system.addresses.processRecords + 4 * word, value);
  }

  step(pid: Int): Masks {
    return Array.from({ length: this.masks }, (_, word) => this.read(pid, Field.masks + word));
  }

  future(pid: Int): Masks {
    return Array.from({ length: this.masks }, (_, word) => this.read(pid, Field.masks + this.masks + word));
  }

  writeMasks(pid: Int, masks: Masks, after: number): Effect {
    return sequence(masks.map((mask, word) => this.write(pid, Field.masks + after * this.masks + word, mask)));
  }
}

/**
 * Marks with `set` the seed, and every process whose future is dependent on the step of a marked one. Gives the number of
 * their moves, or `limit` once there are that many. A set that includes an earlier seed is no better than that seed's own.
 */
function growSet(target: Target, tables: StubbornTables, ...args: [count: Int, seed: Int, set: Int, limit: Int]): Int {
  const table = new ProcessTable(target, tables);
  const masks = stepMasks(target, tables);
  return target.module.function("grow set", 4, "i32", (count, seed, set, limit) =>
    mutable(int(0), (total) =>
      mutable(int(0), (grown) => {
        const join = (pid: Int): Effect =>
          bind(table.read(pid, Field.moves), (moves) =>
            steps(
              total.set(add(total.value, moves)),
              when(
                or(
                  or(equal(moves, IRREDUCIBLE), atLeast(total.value, limit)),
                  both(truth(moves), () => less(pid, seed)),
                ),
                () => leaveWith(limit),
              ),
              table.write(pid, Field.set, set),
              ...table.step(pid).map((mask, word) => masks[word].set(or(masks[word].value, mask))),
              grown.set(int(1)),
            ),
          );
        const isDependent = (pid: Int): Int =>
          both(notEqual(table.read(pid, Field.set), set), () => clashes(stepFootprint(target, tables), table.future(pid)));
        const closure = loop((again) =>
          steps(
            grown.set(int(0)),
            forRange(0, count, (pid) => when(isDependent(pid), () => join(pid))),
            when(grown.value, () => jump(again)),
          ),
        );
        return after(steps(...masks.map((mask) => mask.set(int(0))), join(seed), closure), total.value);
      }),
    ),
  )(...args);
}

function smallestSet(target: Target, tables: StubbornTables, state: Int): Int {
  const table = new ProcessTable(target, tables);
  const count = target.layout.processCount.read(state);
  return mutable(int(0), (fewest) =>
    mutable(int(-1), (best) =>
      mutable(int(0), (candidates) => {
        const assess = (frame: Frame): Effect =>
          bind(nextStep(target, tables, frame, state), (moves) =>
            steps(
              table.write(frame.pid, Field.moves, moves),
              table.write(frame.pid, Field.set, int(NO_SET)),
              table.writeMasks(frame.pid, stepFootprint(target, tables), 0),
              fewest.set(add(fewest.value, select(equal(moves, IRREDUCIBLE), 1, moves))),
              candidates.set(add(candidates.value, greater(moves, 0))),
            ),
          );
        const tryEachSeed = forRange(0, count, (seed) =>
          when(greater(table.read(seed, Field.moves), 0), () =>
            bind(growSet(target, tables, count, seed, add(seed, 1), fewest.value), (moves) =>
              when(less(moves, fewest.value), () =>
                steps(
                  when(equal(moves, 1), () => leaveWith(add(seed, 1))),
                  fewest.set(moves),
                  best.set(seed),
                ),
              ),
            ),
          ),
        );
        // The best set is grown again, because later seeds have overwritten its marks.
        const final = int(MAX_PROCESSES + 1);
        return after(
          steps(
            eachProcess(target.layout, state, "rising", assess),
            when(or(not(candidates.value), less(fewest.value, 2)), () => leaveWith(int(NO_SET))),
            eachProcess(target.layout, state, "rising", (frame) =>
              table.writeMasks(frame.pid, futureOf(target, tables, state, frame), 1),
            ),
            tryEachSeed,
            when(less(best.value, 0), () => leaveWith(int(NO_SET))),
            fewest.set(growSet(target, tables, count, best.value, final, add(fewest.value, 1))),
          ),
          final,
        );
      }),
    ),
  );
}

/** Gives the mark of a stubborn set that leaves some move out, or 0. If the set turns out to have no move, all must move. */
export function stubbornSet(target: Target, source: Int): Int {
  const { stubborn } = target.layout.system.reductions;
  if (!stubborn) return int(NO_SET);
  const find = (): Int =>
    target.module.function("stubborn set", 1, "i32", (state) => smallestSet(target, stubborn, state))(source);
  return choose(target.switches.stubborn, find, () => int(NO_SET));
}

export function isInSet(target: Target, set: Int, pid: Int): Int {
  return equal(new ProcessTable(target).read(pid, Field.set), set);
}
