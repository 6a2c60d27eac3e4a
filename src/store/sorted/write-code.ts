// Encodes records, which must come in rising order, as the parts of a page.
import type { Effect, Int } from "../../wasm/code.js";
import {
  bind,
  bindAll,
  block,
  jump,
  jumpIf,
  loop,
  type Mutable,
  mutables,
  repeatWhile,
  steps,
  when,
} from "../../wasm/control.js";
import {
  add,
  and,
  atLeast,
  divide,
  greater,
  less,
  multiply,
  not,
  type Operand,
  or,
  select,
  shiftLeft,
  shiftRightUnsigned,
  subtract,
  xor,
} from "../../wasm/integers.js";
import { copyWords, load, store, VECTOR_BYTES } from "../../wasm/memory.js";
import type { Callable, ModuleBuilder } from "../../wasm/module.js";
import { listChanges } from "./change-code.js";
import type { Order } from "./order-code.js";
import { Change, Header, MAX_CHANGES, MOST_BYTES_PER_WORD, SHORT_TOKENS } from "./page.js";
import { type Regions, Writer } from "./regions.js";

/** A block has this much room for each byte of its start, and a state uses some besides its tokens. Longer blocks slow every skip. */
const ROOM = { perByte: 4, perState: 2 };

export interface WriteExports {
  /** Gives a writer the records between two addresses, which are at most a batch. */
  write(writer: number, from: number, to: number): void;
  /** Call it before a page is ended from outside. */
  endBlock(writer: number): void;
}

/** The fields of a writer that change with each token. While they are in locals, the first two are addresses. */
type Appending = Readonly<Record<"token" | "second" | "room", Mutable>>;

const increase = (writer: Int, field: number, by: Operand): Effect => store(writer, field, add(load(writer, field), by));
const least = (one: Int, other: Operand): Int => bind(one, (own) => select(less(own, other), own, other));

class WriteCode {
  constructor(
    private readonly regions: Regions,
    private readonly order: Order,
    private readonly writer: Int,
  ) {}

  /** What the page can still take if one more state is to fit, given the length of its tokens. */
  private spareBytes(tokenBytes: Int): Int {
    const { regions, order, writer } = this;
    const mostBytes = regions.pageBytes - Header.bytes - MOST_BYTES_PER_WORD * (order.words + 2);
    const dictionary = load(writer, Writer.dictionary);
    const spare = subtract(mostBytes, add(add(dictionary, tokenBytes), load(writer, Writer.blocks)));
    return select(greater(dictionary, Change.bytes * Math.max(0, MAX_CHANGES - order.words - 1)), -1, spare);
  }

  private tokenBytes({ token, second }: Appending): Int {
    const { tokens, seconds } = this.regions.writer;
    return add(subtract(token.value, second.value), seconds - tokens);
  }

  private addChange(appending: Appending, fields: Int, bits: Int): Effect {
    const { writer } = this;
    const { page, table, tableBits } = this.regions.writer;
    const { token, second, room } = appending;
    const hash = shiftRightUnsigned(multiply(xor(multiply(fields, 0x85ebca6b), bits), 0x9e3779b1), 32 - tableBits);
    return mutables([hash, 0], (place, number) => {
      const slot = add(writer, shiftLeft(place.value, 1));
      const change = add(writer, multiply(number.value, Change.bytes));
      const [fieldsAt, bitsAt] = [page + Header.bytes, page + Header.bytes + 4];
      const define = steps(
        number.set(shiftRightUnsigned(load(writer, Writer.dictionary), Math.log2(Change.bytes))),
        increase(writer, Writer.dictionary, Change.bytes),
        store(slot, table, add(number.value, 1), 16),
        store(change, fieldsAt, fields),
        store(change, bitsAt, bits),
        room.set(least(this.spareBytes(this.tokenBytes(appending)), room.value)),
      );
      const find = block((found) =>
        loop((again) =>
          steps(
            number.set(subtract(load(slot, table, 16), 1)),
            when(less(number.value, 0), () => steps(define, jump(found))),
            jumpIf(not(or(xor(load(change, fieldsAt), fields), xor(load(change, bitsAt), bits))), found),
            place.set(and(add(place.value, 1), 2 ** tableBits - 1)),
            jump(again),
          ),
        ),
      );
      const excess = subtract(number.value, SHORT_TOKENS);
      const append = bind(atLeast(excess, 0), (isLong) =>
        steps(
          store(token.value, 0, select(isLong, add(shiftRightUnsigned(excess, 8), SHORT_TOKENS), number.value), 8),
          store(subtract(second.value, 1), 0, excess, 8),
          token.set(add(token.value, 1)),
          second.set(subtract(second.value, isLong)),
          room.set(subtract(subtract(room.value, 1), isLong)),
        ),
      );
      return steps(find, append);
    });
  }

  /** Takes changes until the block has no room for another state, and moves `record` along. */
  private fillBlock(change: Mutable, end: Int, record: Mutable): Effect {
    const { writer } = this;
    const [tokens, seconds] = [add(writer, this.regions.writer.tokens), add(writer, this.regions.writer.seconds)];
    const places = [add(tokens, load(writer, Writer.tokens)), subtract(seconds, load(writer, Writer.seconds))];
    return mutables([...places, load(writer, Writer.blockRoom), 1], (token, second, room, isLast) =>
      steps(
        repeatWhile(and(less(change.value, end), or(greater(room.value, 0), not(isLast.value))), () =>
          bindAll([load(change.value), load(change.value, 4)], ([fields, bits]) =>
            steps(
              this.addChange({ token, second, room }, fields, bits),
              isLast.set(and(fields, Change.isLast)),
              room.set(subtract(room.value, multiply(isLast.value, ROOM.perState))),
              record.set(add(record.value, multiply(isLast.value, this.order.recordBytes))),
              change.set(add(change.value, Change.bytes)),
            ),
          ),
        ),
        store(writer, Writer.tokens, subtract(token.value, tokens)),
        store(writer, Writer.seconds, subtract(seconds, second.value)),
        store(writer, Writer.blockRoom, room.value),
      ),
    );
  }

  endBlock(): Effect {
    const { writer } = this;
    const { tokens, seconds } = this.regions.writer;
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

  private startBlock(record: Int, endPage: Callable<"none">): Effect {
    const { writer } = this;
    const { words, recordBytes, blockBytes } = this.order;
    const spare = this.spareBytes(load(writer, Writer.tokens));
    return steps(
      this.endBlock(),
      when(less(spare, 0), () => endPage(writer)),
      bind(add(add(writer, this.regions.writer.blocks), load(writer, Writer.blocks)), (at) =>
        steps(copyWords(at, record, words + 1), store(at, recordBytes, load(writer, Writer.tokens))),
      ),
      increase(writer, Writer.blocks, blockBytes),
      increase(writer, Writer.states, 1),
      store(writer, Writer.blockRoom, least(spare, ROOM.perByte * blockBytes)),
    );
  }

  write(from: Int, to: Int, endPage: Callable<"none">): Effect {
    const { regions, order, writer } = this;
    const hasBegun = greater(load(writer, Writer.states), 0);
    const listed = listChanges(order, from, to, add(writer, Writer.previous), hasBegun, regions.changes);
    return mutables([listed, regions.changes, from], ({ value: end }, change, record) => {
      const passChanges = loop((again) =>
        steps(
          change.set(add(change.value, Change.bytes)),
          jumpIf(not(and(load(subtract(change.value, Change.bytes)), Change.isLast)), again),
        ),
      );
      return repeatWhile(less(change.value, end), () =>
        steps(
          when(less(load(writer, Writer.blockRoom), 1), () =>
            steps(this.startBlock(record.value, endPage), passChanges, record.set(add(record.value, order.recordBytes))),
          ),
          bind(record.value, (first) =>
            steps(
              this.fillBlock(change, end, record),
              increase(writer, Writer.states, divide(subtract(record.value, first), order.recordBytes)),
            ),
          ),
        ),
      );
    });
  }
}

/** `endPage` must leave the writer empty, but for its previous record. Gives the function `write`. */
export function addWriting(
  builder: ModuleBuilder<WriteExports>,
  regions: Regions,
  order: Order,
  endPage: Callable<"none">,
): Callable<"none"> {
  const write = builder.function("encode", 3, "none", (writer, from, to) =>
    new WriteCode(regions, order, writer).write(from, to, endPage),
  );
  builder.export("write", 3, "none", write);
  builder.export("endBlock", 1, "none", (writer) => new WriteCode(regions, order, writer).endBlock());
  return write;
}
