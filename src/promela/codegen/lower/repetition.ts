// Notices that generated code has come back to a state, by Brent's method: remember the state at each power of two, and compare with it in between.
import type { Int } from "../../../wasm/code.js";
import { after, bind, both, forRange, leaveWith, search, steps, when } from "../../../wasm/control.js";
import { add, and, equal, int, not, notEqual, shiftLeft, shiftRightUnsigned, subtract } from "../../../wasm/integers.js";
import { copyBytes, load, store } from "../../../wasm/memory.js";
import type { Target } from "./target.js";

/** The words of a snapshot. The state follows them. */
export const Snapshot = { tag: 0, suspect: 4, state: 8 } as const;

/**
 * Whether the `bytes` at `state` and the `tag` are those of the last call whose `count` was a power of two.
 * The word that differed last time usually still does, so its offset is kept as the `suspect`, and tested first.
 */
export function repeats({ module }: Target, snapshot: number, ...args: [state: Int, bytes: Int, tag: Int, count: Int]): Int {
  const [tagAt, suspectAt, saved] = [Snapshot.tag, Snapshot.suspect, Snapshot.state].map((offset) => snapshot + offset);
  return module.function(`repeats ${snapshot}`, 4, "i32", (state, bytes, tag, count) => {
    const remember = steps(store(0, tagAt, tag), store(0, suspectAt, 0), copyBytes(saved, state, bytes), leaveWith(int(0)));
    const differs = (offset: Int): Int => notEqual(load(offset, saved), load(add(state, offset)));
    const sameWords = search(1, (found) =>
      steps(
        when(differs(load(0, suspectAt)), () => found(0)),
        forRange(0, shiftRightUnsigned(bytes, 2), (word) =>
          bind(shiftLeft(word, 2), (offset) => when(differs(offset), () => steps(store(0, suspectAt, offset), found(0)))),
        ),
      ),
    );
    return after(
      when(not(and(count, subtract(count, 1))), () => remember),
      both(equal(load(0, tagAt), tag), () => sameWords),
    );
  })(...args);
}

/** Whether `repeats` could be true of a state, which takes no call to tell. */
export function mayRepeat(snapshot: number, state: Int): Int {
  return bind(load(0, snapshot + Snapshot.suspect), (offset) =>
    equal(load(offset, snapshot + Snapshot.state), load(add(state, offset))),
  );
}
