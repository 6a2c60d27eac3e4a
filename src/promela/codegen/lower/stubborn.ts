// Partial-order reduction, in two forms. A process whose only move is independent of all that the others may do takes it at
// once, with no state stored before it (Nalumasu and Gopalakrishnan 2002). From a stored state, only a stubborn set moves.

import type { Effect, Int } from "../../../wasm/code.js";
import {
  after,
  bind,
  bindAll,
  both,
  choose,
  discard,
  forRange,
  jump,
  leaveWith,
  loop,
  type Mutable,
  mutable,
  search,
  sequence,
  some,
  steps,
  when,
} from "../../../wasm/control.js";
import {
  add,
  and,
  atLeast,
  equal,
  greater,
  int,
  less,
  multiply,
  not,
  notEqual,
  or,
  select,
  truth,
} from "../../../wasm/integers.js";
import { load, store } from "../../../wasm/memory.js";
import { MAX_PROCESSES } from "../../model/model.js";
import type { StubbornTables } from "../../reduce/reductions.js";
import { PROCESS_RECORD_BYTES } from "../addresses.js";
import { eachProcess, type Frame } from "../layout/frames.js";
import { topPriority } from "./enabled.js";
import { clashes, futureOf, IRREDUCIBLE, type Masks, nextStep, stepMasks } from "./footprints.js";
import { isAt, priorityIn } from "./remote.js";
import { finalValue, globalArray } from "./support.js";
import { type MoveLabel, type Target, Turn } from "./target.js";

/** The words of a process's row in the `ProcessTable`. Its step footprint and its future footprint start at `masks`. */
const Field = { moves: 0, set: 1, masks: 2 } as const;
const NO_SET = 0;

function stepFootprint(target: Target, tables: StubbornTables): Masks {
  return stepMasks(target, tables).map(({ value }) => value);
}

/**
 * Whether another process may do something that depends on the mover's step, which has the `top` priority.
 * Until that is taken no lower process moves, and a higher one only if one of the same priority wakes it.
 */
function hasDependent(target: Target, tables: StubbornTables, ...args: [state: Int, mover: Int, top: Int]): Int {
  const { usesPriorities } = target.layout.system;
  return target.module.function("has dependent", 3, "i32", (state, pid, top) => {
    const someOther = (test: (frame: Frame) => Int): Int =>
      search(0, (found) =>
        eachProcess(target.layout, state, "rising", (frame) =>
          when(
            both(notEqual(frame.pid, pid), () => test(frame)),
            () => found(1),
          ),
        ),
      );
    const hasPeer = usesPriorities ? someOther((frame) => equal(priorityIn(state, frame), top)) : int(1);
    return both(hasPeer, () =>
      bindAll(stepFootprint(target, tables), (step) =>
        someOther((frame) =>
          both(mayMove(target, state, frame, top), () => clashes(step, futureOf(target, tables, state, frame))),
        ),
      ),
    );
  })(...args);
}

function mayMove({ layout }: Target, state: Int, frame: Frame, top: Int): Int {
  return layout.system.usesPriorities ? atLeast(priorityIn(state, frame), top) : int(1);
}

function eagerTurn(target: Target, tables: StubbornTables, state: Int): Int {
  return bind(topPriority(target, state), (top) =>
    search(Turn.stored, (found) =>
      eachProcess(target.layout, state, "falling", (frame) => {
        const isCandidate = isAt(target, state, frame, tables.proctypes[frame.process.proctype.id].eager);
        const isIndependent = (): Int =>
          both(equal(nextStep(target, tables, frame, state), 1), () => not(hasDependent(target, tables, state, frame.pid, top)));
        return when(
          both(isCandidate, () => both(mayMove(target, state, frame, top), isIndependent)),
          () => found(add(frame.pid, Turn.holder)),
        );
      }),
    ),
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

/** Leaves in `waking` the cells that keep the processes above the `top` priority blocked. */
function findWaking(target: Target, tables: StubbornTables, state: Int, top: Int, waking: readonly Mutable[]): Effect {
  const reads = stepFootprint(target, tables);
  return steps(
    ...waking.map((mask) => mask.set(int(0))),
    eachProcess(target.layout, state, "rising", (frame) =>
      when(greater(priorityIn(state, frame), top), () =>
        steps(
          discard(nextStep(target, tables, frame, state)),
          ...waking.map((mask, word) => mask.set(or(mask.value, reads[word]))),
        ),
      ),
    ),
  );
}

/**
 * Like `nextStep`, and for the `top` priority. A step that may wake a higher process keeps others from moving, so it is irreducible.
 * A lower process has no move. It gets no future either, so it joins no set.
 */
function nextStepAmong(
  target: Target,
  tables: StubbornTables,
  frame: Frame,
  state: Int,
  top: Int,
  waking: readonly Mutable[],
): Int {
  const writes = stepFootprint(target, tables).slice(tables.words);
  const wakes = some(waking, (mask, word) => and(mask.value, writes[word]));
  const moves = (): Int => bind(nextStep(target, tables, frame, state), (count) => select(wakes, IRREDUCIBLE, count));
  return choose(mayMove(target, state, frame, top), moves, () => int(0));
}

function smallestSet(target: Target, tables: StubbornTables, state: Int, top: Int): Int {
  const { usesPriorities } = target.layout.system;
  const waking = globalArray(target, "waking", usesPriorities ? tables.words : 0);
  const futureAmong = (frame: Frame): Masks =>
    futureOf(target, tables, state, frame).map((mask) => select(mayMove(target, state, frame, top), mask, 0));
  const table = new ProcessTable(target, tables);
  const count = target.layout.processCount.read(state);
  return mutable(int(0), (fewest) =>
    mutable(int(-1), (best) =>
      mutable(int(0), (candidates) => {
        const assess = (frame: Frame): Effect =>
          bind(nextStepAmong(target, tables, frame, state, top, waking), (moves) =>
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
            usesPriorities ? findWaking(target, tables, state, top, waking) : steps(),
            eachProcess(target.layout, state, "rising", assess),
            when(or(not(candidates.value), less(fewest.value, 2)), () => leaveWith(int(NO_SET))),
            eachProcess(target.layout, state, "rising", (frame) => table.writeMasks(frame.pid, futureAmong(frame), 1)),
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
    target.module.function("stubborn set", 1, "i32", (state) =>
      bind(topPriority(target, state), (top) => smallestSet(target, stubborn, state, top)),
    )(source);
  return choose(target.switches.stubborn, find, () => int(NO_SET));
}

export function isInSet(target: Target, set: Int, pid: Int): Int {
  return equal(new ProcessTable(target).read(pid, Field.set), set);
}
