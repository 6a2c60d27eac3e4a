// Operations on a channel whose place in the state is known.

import type { Effect, Int } from "../../../wasm/code.js";
import { bind, forRange, sequence, steps } from "../../../wasm/control.js";
import { add, int, subtract, within } from "../../../wasm/integers.js";
import type { Queue } from "../layout/layout.js";
import { put } from "./stores.js";
import type { Target } from "./target.js";

export function readField(queue: Queue, address: Int, slot: Int, field: number): Int {
  return queue.fields[field]?.read(address, slot) ?? int(0);
}

function moveMessage(queue: Queue, address: Int, from: Int, to: Int): Effect {
  return sequence(queue.fields.map((column) => column.write(address, to, column.read(address, from))));
}

/** Inserts before `slot`, or without one at the end. */
export function insertMessage(target: Target, queue: Queue, address: Int, values: readonly Int[], slot?: Int): Effect {
  return bind(queue.length.read(address), (length) => {
    const end = within(length, 0, Math.max(0, queue.length.range.max - 1));
    const makeRoom = (first: Int): Effect =>
      forRange(0, subtract(end, first), (moved) =>
        bind(subtract(end, moved), (to) => moveMessage(queue, address, subtract(to, 1), to)),
      );
    return steps(
      put(target, { column: queue.length, address }, 0, add(length, 1)),
      slot ? makeRoom(slot) : steps(),
      sequence(queue.fields.map((column, field) => put(target, { column, address }, slot ?? end, values[field]))),
    );
  });
}

/** Removes the message at `slot`, or without one the oldest. */
export function removeMessage(target: Target, queue: Queue, address: Int, slot?: Int): Effect {
  if (queue.length.range.max === 0) return steps();
  const shortened = (at: Int, removal: (last: Int) => Effect): Effect =>
    bind(subtract(queue.length.read(at), 1), (last) => steps(removal(last), queue.length.write(at, 0, last)));
  if (!slot) {
    return target.module.function(`remove oldest ${queue.index}`, 1, "none", (at) =>
      shortened(at, () => sequence(queue.fields.map((column) => column.dropFirst(at)))),
    )(address);
  }
  return target.module.function(`remove ${queue.index}`, 2, "none", (at, first) =>
    shortened(at, (last) =>
      steps(
        forRange(first, last, (to) => moveMessage(queue, at, add(to, 1), to)),
        sequence(queue.fields.map((column) => column.erase(at, last))),
      ),
    ),
  )(address, slot);
}
