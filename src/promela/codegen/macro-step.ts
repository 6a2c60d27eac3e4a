// The scheduler of a macro step: every way from one stored state to the next, through the claim's move, handshakes and atomic sequences.
// It is a depth-first search over the states in between, which lie on a stack. The stepper and the kernel both contain it.
//
// The states that one turn leads to form a group. A frame after the group says where to go on when the group is done.

import type { Effect, Int } from "../../wasm/code.js";
import type { Mutable } from "../../wasm/control.js";
import {
  after,
  bind,
  bindAll,
  both,
  choose,
  either,
  jump,
  jumpIf,
  leaveWith,
  loop,
  mutable,
  repeatWhile,
  sequence,
  steps,
  when,
} from "../../wasm/control.js";
import {
  add,
  and,
  atLeast,
  equal,
  greater,
  int,
  leadingZeros,
  less,
  not,
  notEqual,
  or,
  select,
  subtract,
} from "../../wasm/integers.js";
import { copyBytes, load, store } from "../../wasm/memory.js";
import type { Callable } from "../../wasm/module.js";
import { snapshotsOf } from "./addresses.js";
import { repeats } from "./lower/repetition.js";
import type { Target } from "./lower/target.js";

const Frame = { cursor: 0, end: 4, depth: 8 } as const;
export const FRAME_BYTES = 12;
/** Steps that stay shallower than this pay nothing for the test of whether they loop. */
const WATCHED_DEPTH = 16;
/** What a state with a sibling costs of a step's allowance. One without costs 1. */
export const CHOICE_COST = 16;

/** What the host's `visit` may answer in place of a depth. */
export const Visit = { skip: -1, pause: -2 } as const;
/** What `schedule` may return in place of the end of the successors. */
export const Stopped = { paused: -1, tooLarge: -2 } as const;

/**
 * The host's part. It hears of each state before that is expanded, and returns the depth that the state's children are to be
 * given, or one of `Visit`. `isOnly` says that the state is all that came of its parent. After a pause, `schedule` can be called
 * with the other arguments, and then visits the same state again.
 */
export type Visitor = (entry: number, end: number, depth: number, out: number, isOnly: number) => number;

export interface SchedulingTarget extends Target {
  readonly visit: Callable<"i32">;
  /** The size of an entry on the stack. */
  entryBytes(entry: Int): Int;
  /** The part of an entry that tells it from any other of the same step. */
  identityOf(entry: Int): readonly [address: Int, bytes: Int];
  /** Takes the turn of an entry. It adds the states that are still in mid-step at `top`, and may add stored ones at `out`. */
  expand(entry: Int, top: Mutable, out: Mutable): Effect;
  /** Hears how much of its allowance a step has used. */
  charge(cost: Int): Effect;
}

/** Writes the frame that ends a step after its first group. */
export function markBottom(end: Int): Effect {
  return store(end, Frame.end, 0);
}

/** The same from the host. */
export function writeBottom(words: Int32Array, end: number): void {
  words[(end + Frame.end) / 4] = 0;
}

type Registers = Readonly<Record<"cursor" | "end" | "depth" | "out" | "isOnly" | "cost" | "top", Mutable>>;

function withRegisters([cursor, end, depth, out]: readonly Int[], body: (registers: Registers) => Int): Int {
  const initial = Object.entries({ cursor, end, depth, out, isOnly: int(0), cost: int(0), top: int(0) });
  const declare = (declared: readonly [string, Mutable][]): Int =>
    declared.length === initial.length
      ? body(Object.fromEntries(declared) as Registers)
      : mutable(initial[declared.length][1], (register) => declare([...declared, [initial[declared.length][0], register]]));
  return declare([]);
}

function leaveGroup(target: SchedulingTarget, { cursor, end, depth, out, isOnly, cost }: Registers): Effect {
  return bind(end.value, (frame) =>
    steps(
      end.set(load(frame, Frame.end)),
      when(not(end.value), () => steps(target.charge(cost.value), leaveWith(out.value))),
      cursor.set(load(frame, Frame.cursor)),
      depth.set(load(frame, Frame.depth)),
      isOnly.set(int(0)),
    ),
  );
}

/** Makes the children of an entry, which lie from `first` up to `top`, the current group. */
function enterGroup({ cursor, end, top, depth }: Registers, entry: Int, first: Int, replaces: Int): Effect {
  const writeFrame = (at: Int, values: readonly Int[]): Effect =>
    sequence(values.map((value, word) => store(at, 4 * word, value)));
  // The children of a group's last entry take its place, so that a long sequence without a choice needs no room.
  const replace = (): Effect =>
    bindAll([...Object.values(Frame).map((offset) => load(end.value, offset)), subtract(top.value, first)], (values) =>
      steps(
        copyBytes(entry, first, values[3]),
        cursor.set(entry),
        end.set(add(entry, values[3])),
        writeFrame(end.value, values.slice(0, 3)),
      ),
    );
  const push = (): Effect =>
    steps(writeFrame(top.value, [cursor.value, end.value, depth.value]), cursor.set(first), end.set(top.value));
  return choose(and(replaces, equal(cursor.value, end.value)), replace, push);
}

function schedulerBody(target: SchedulingTarget, registers: Registers, allowance: Int, isHeard: Int): Effect {
  const { cursor, end, depth, out, isOnly, cost, top } = registers;
  const watch = (entry: Int, own: Int): Effect => {
    const loops = (): Int =>
      repeats(target, snapshotsOf(target.layout).macroStep, ...target.identityOf(entry), leadingZeros(own), own);
    return steps(
      cost.set(add(cost.value, select(isOnly.value, 1, CHOICE_COST))),
      when(
        either(greater(cost.value, allowance), () => both(atLeast(own, WATCHED_DEPTH), loops)),
        () => leaveWith(int(Stopped.tooLarge)),
      ),
    );
  };
  const expand = (entry: Int, own: Int): Effect =>
    bindAll([add(end.value, FRAME_BYTES), out.value], ([first, before]) =>
      steps(
        top.set(first),
        target.expand(entry, top, out),
        isOnly.set(int(0)),
        when(notEqual(top.value, first), () =>
          steps(
            isOnly.set(and(equal(top.value, add(first, target.entryBytes(first))), equal(out.value, before))),
            enterGroup(registers, entry, first, or(not(allowance), atLeast(own, WATCHED_DEPTH))),
            depth.set(own),
          ),
        ),
      ),
    );
  const ask = (entry: Int): Int =>
    choose(
      isHeard,
      () => target.visit(entry, end.value, depth.value, out.value, isOnly.value),
      () => add(depth.value, 1),
    );
  return loop((again) =>
    steps(
      repeatWhile(equal(cursor.value, end.value), () => leaveGroup(target, registers)),
      bind(cursor.value, (entry) =>
        bind(after(cursor.set(add(entry, target.entryBytes(entry))), ask(entry)), (own) =>
          steps(
            when(equal(own, Visit.pause), () => leaveWith(int(Stopped.paused))),
            jumpIf(less(own, 0), again),
            when(allowance, () => watch(entry, own)),
            expand(entry, own),
          ),
        ),
      ),
      jump(again),
    ),
  );
}

/**
 * Visits the entries from `cursor` to `end` and all that they lead to. Returns the new `out`, or one of `Stopped`.
 * With an `allowance` it gives up at that cost, or at a loop. Without one, the host must listen and keep it from looping.
 */
export function schedule(
  target: SchedulingTarget,
  place: readonly [cursor: Int, end: Int, depth: Int, out: Int],
  allowance: Int,
  isHeard: Int,
): Int {
  return withRegisters(place, (registers) => after(schedulerBody(target, registers, allowance, isHeard), int(Stopped.tooLarge)));
}
