// Lists the changes from each record of a batch to the next. They are encoded in a pass of their own, where no load waits for a store.
import type { Effect, Int } from "../../wasm/code.js";
import {
  after,
  bind,
  choose,
  forEach,
  type Mutable,
  mutables,
  repeatWhile,
  sequence,
  steps,
  TRAP,
  when,
} from "../../wasm/control.js";
import { add, and, int, not, notEqual, or, outside, shiftLeft, subtract, trailingZeros, xor } from "../../wasm/integers.js";
import { copyWords, load, store } from "../../wasm/memory.js";
import { LANE_WORDS, type Order } from "./order-code.js";
import { Change } from "./page.js";

const DEPTH_RANGE = 2 ** Change.depthBits;

function listWords(order: Order, record: Int, former: Int, end: Mutable): Effect {
  const bitsAt = (offset: Int | number): Int => xor(load(add(record, offset)), load(add(former, offset)));
  const put = (offset: Int | number): Effect =>
    bind(bitsAt(offset), (bits) =>
      steps(
        store(end.value, 0, shiftLeft(offset, Change.offsetShift)),
        store(end.value, 4, bits),
        end.set(add(end.value, shiftLeft(notEqual(bits, 0), Math.log2(Change.bytes)))),
      ),
    );
  if (order.isNarrow) return sequence(Array.from({ length: order.words }, (_, word) => put(4 * word)));
  const putPart = (start: Int | number, words: number): Effect =>
    mutables([order.differingWords(add(record, start), add(former, start), words)], (left) =>
      repeatWhile(left.value, () =>
        steps(bind(add(shiftLeft(trailingZeros(left.value), 2), start), put), left.set(and(left.value, subtract(left.value, 1)))),
      ),
    );
  const rest = order.words % LANE_WORDS;
  const wholeBytes = order.stateBytes - 4 * rest;
  return steps(
    forEach(0, wholeBytes, 4 * LANE_WORDS, (start) => putPart(start, LANE_WORDS)),
    rest > 0 ? putPart(wholeBytes, rest) : steps(),
  );
}

/** Gives the end of the list. The first record follows `previous` if the run `hasBegun`, and the last one is left there. */
export function listChanges(order: Order, from: Int, to: Int, previous: Int, hasBegun: Int, list: number): Int {
  const { stateBytes, recordBytes } = order;
  return mutables([list, previous, hasBegun], (end, former, isAfter) => {
    const listRecord = (record: Int): Effect =>
      bind(subtract(load(record, stateBytes), load(former.value, stateBytes)), (rise) => {
        const last = subtract(end.value, Change.bytes);
        const ending = or(shiftLeft(and(rise, DEPTH_RANGE - 1), Change.depthShift), Change.isLast);
        // A depth that moves too far has a change of its own, as if it were the state's last word.
        const listDepth = (): Effect =>
          steps(
            store(end.value, 0, (stateBytes << Change.offsetShift) | Change.isLast),
            store(end.value, 4, xor(load(record, stateBytes), load(former.value, stateBytes))),
            end.set(add(end.value, Change.bytes)),
          );
        return steps(
          // A run out of order could hide a state from a search.
          when(and(isAfter.value, not(order.precedes(former.value, record))), () => TRAP),
          listWords(order, record, former.value, end),
          choose(or(outside(rise, -DEPTH_RANGE / 2, DEPTH_RANGE / 2 - 1), not(isAfter.value)), listDepth, () =>
            store(last, 0, or(load(last), ending)),
          ),
          former.set(record),
          isAfter.set(int(1)),
        );
      });
    return after(
      steps(forEach(from, to, recordBytes, listRecord), copyWords(previous, former.value, order.words + 1)),
      end.value,
    );
  });
}
