// Encodes records, which must come in rising order, as the parts of a page.
import type { Effect, Int } from "../../wasm/code.js";
import { bind, bindAll, block, choose, jump, jumpIf, loop, mutables, steps, TRAP, when } from "../../wasm/control.js";
import {
  above,
  add,
  and,
  atLeast,
  equal,
  greater,
  int,
  less,
  multiply,
  not,
  type Operand,
  or,
  outside,
  select,
  shiftLeft,
  shiftRightUnsigned,
  subtract,
  xor,
} from "../../wasm/integers.js";
import { copyWords, load, store, VECTOR_BYTES } from "../../wasm/memory.js";
import type { Callable } from "../../wasm/module.js";
import type { Order } from "./order-code.js";
import { Change, Header, MAX_CHANGES, MOST_BYTES_PER_WORD, SHORT_TOKENS } from "./page.js";
import { type Regions, Writer } from "./regions.js";

/** A block has this much room for each byte of its start, and a state uses some besides its tokens. Longer blocks slow every skip. */
const ROOM = { perByte: 4, perState: 2 };
const DEPTH_RANGE = 2 ** Change.depthBits;

const increase = (writer: Int, field: number, by: Operand): Effect => store(writer, field, add(load(writer, field), by));

function addChange(
  { writer: { page, tokens, seconds, table, tableBits } }: Regions,
  writer: Int,
  fields: Int,
  bits: Int,
): Effect {
  const hash = shiftRightUnsigned(multiply(xor(multiply(fields, 0x85ebca6b), bits), 0x9e3779b1), 32 - tableBits);
  return mutables([hash, 0], (place, token) => {
    const slot = add(writer, shiftLeft(place.value, 1));
    const change = add(writer, multiply(token.value, Change.bytes));
    const [fieldsAt, bitsAt] = [page + Header.bytes, page + Header.bytes + 4];
    const define = steps(
      token.set(shiftRightUnsigned(load(writer, Writer.dictionary), Math.log2(Change.bytes))),
      increase(writer, Writer.dictionary, Change.bytes),
      store(slot, table, add(token.value, 1), 16),
      store(change, fieldsAt, fields),
      store(change, bitsAt, bits),
    );
    const find = block((found) =>
      loop((again) =>
        steps(
          token.set(subtract(load(slot, table, 16), 1)),
          when(less(token.value, 0), () => steps(define, jump(found))),
          jumpIf(and(equal(load(change, fieldsAt), fields), equal(load(change, bitsAt), bits)), found),
          place.set(and(add(place.value, 1), 2 ** tableBits - 1)),
          jump(again),
        ),
      ),
    );
    const excess = subtract(token.value, SHORT_TOKENS);
    const isLong = atLeast(excess, 0);
    const first = select(isLong, add(shiftRightUnsigned(excess, 8), SHORT_TOKENS), token.value);
    return steps(
      find,
      store(add(writer, load(writer, Writer.tokens)), tokens, first, 8),
      store(subtract(add(writer, seconds - 1), load(writer, Writer.seconds)), 0, excess, 8),
      increase(writer, Writer.tokens, 1),
      increase(writer, Writer.seconds, isLong),
      increase(writer, Writer.blockRoom, subtract(-1, isLong)),
    );
  });
}

export function endBlock({ writer: { tokens, seconds } }: Regions, writer: Int): Effect {
  const length = load(writer, Writer.seconds);
  // Whole vectors are far quicker than a bulk copy, and what they write too much is overwritten.
  const copy = mutables(
    [add(add(writer, tokens), load(writer, Writer.tokens)), subtract(add(writer, seconds), length)],
    (to, from) =>
      loop((again) =>
        steps(
          copyWords(to.value, from.value, VECTOR_BYTES / 4),
          to.set(add(to.value, VECTOR_BYTES)),
          from.set(add(from.value, VECTOR_BYTES)),
          jumpIf(less(from.value, add(writer, seconds)), again),
        ),
      ),
  );
  return steps(copy, increase(writer, Writer.tokens, length), store(writer, Writer.seconds, 0));
}

function startBlock(regions: Regions, { words, recordBytes, blockBytes }: Order, writer: Int, record: Int): Effect {
  return bindAll(
    [add(add(writer, regions.writer.blocks), load(writer, Writer.blocks)), load(writer, Writer.tokens)],
    ([at, tokens]) =>
      steps(
        copyWords(at, record, words + 1),
        store(at, recordBytes, tokens),
        copyWords(add(writer, Writer.previous), record, words + 1),
        increase(writer, Writer.blocks, blockBytes),
        store(writer, Writer.blockRoom, ROOM.perByte * blockBytes),
      ),
  );
}

function addChanges(regions: Regions, order: Order, writer: Int, record: Int): Effect {
  const { stateBytes } = order;
  const previous = add(writer, Writer.previous);
  const rise = subtract(load(record, stateBytes), load(previous, stateBytes));
  return mutables([order.difference(record, previous), rise], (offset, { value: step }) => {
    const [own, former] = [add(record, offset.value), add(previous, offset.value)];
    const ending = or(shiftLeft(and(step, DEPTH_RANGE - 1), Change.depthShift), Change.isLast);
    // A depth that moves too far has a change of its own, as if it were the state's last word.
    const isFar = outside(step, -DEPTH_RANGE / 2, DEPTH_RANGE / 2 - 1);
    const each = loop((again) =>
      bindAll([order.difference(record, previous, add(offset.value, 4)), xor(load(own), load(former))], ([next, bits]) => {
        const isDepth = equal(offset.value, stateBytes);
        const goesOn = and(not(isDepth), or(less(next, stateBytes), isFar));
        const fields = or(shiftLeft(offset.value, Change.offsetShift), select(goesOn, 0, select(isDepth, Change.isLast, ending)));
        return steps(
          store(former, 0, load(own)),
          bind(fields, (bound) => addChange(regions, writer, bound, bits)),
          when(goesOn, () => steps(offset.set(select(less(next, stateBytes), next, stateBytes)), jump(again))),
        );
      }),
    );
    // A run out of order could hide a state from a search.
    const isOutOfOrder = or(atLeast(offset.value, stateBytes), above(load(former), load(own)));
    return steps(
      when(isOutOfOrder, () => TRAP),
      each,
      increase(writer, Writer.blockRoom, -ROOM.perState),
      store(previous, stateBytes, load(record, stateBytes)),
    );
  });
}

/** `endPage` must leave the writer empty. */
export function writeRecord(regions: Regions, order: Order, endPage: Callable<"none">, writer: Int, record: Int): Effect {
  const mostBytes = regions.pageBytes - Header.bytes - MOST_BYTES_PER_WORD * (order.words + 2);
  const used = [Writer.dictionary, Writer.tokens, Writer.seconds, Writer.blocks].reduce(
    (sum, field) => add(sum, load(writer, field)),
    int(0),
  );
  const mostDictionary = Change.bytes * Math.max(0, MAX_CHANGES - order.words - 1);
  const isFull = or(greater(used, mostBytes), greater(load(writer, Writer.dictionary), mostDictionary));
  return steps(
    when(isFull, () => steps(endBlock(regions, writer), endPage(writer))),
    increase(writer, Writer.states, 1),
    choose(
      less(load(writer, Writer.blockRoom), 1),
      () => steps(endBlock(regions, writer), startBlock(regions, order, writer, record)),
      () => addChanges(regions, order, writer, record),
    ),
  );
}
