// Moves a cursor through a run. After a page's blocks comes the first state of the next page, or else the greatest there can be.
import type { Effect, Int } from "../../wasm/code.js";
import {
  after,
  bind,
  bindAll,
  block,
  both,
  choose,
  every,
  jump,
  jumpIf,
  leaveWith,
  loop,
  type Mutable,
  mutableAll,
  mutables,
  repeatWhile,
  steps,
  when,
} from "../../wasm/control.js";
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
  or,
  select,
  shiftLeft,
  shiftRight,
  shiftRightUnsigned,
  subtract,
  xor,
} from "../../wasm/integers.js";
import * as longs from "../../wasm/longs.js";
import { copyWords, load, store } from "../../wasm/memory.js";
import type { Callable, ModuleBuilder } from "../../wasm/module.js";
import { keysPrecede, type Order } from "./order-code.js";
import { Change, Header, SHORT_TOKENS } from "./page.js";
import { Cursor, type Regions } from "./regions.js";

/** Both leave the cursor before the first block of the page that they load. */
export interface PageLoading {
  /** Gives whether there was another page. */
  readonly turnPage: Callable<"i32">;
  /** Takes the address of a state, and loads the page that would hold it, unless the cursor is on that one. */
  readonly seekPage: Callable<"none">;
}

export const recordOf = (cursor: Int): Int => add(cursor, Cursor.record);

/** Where a cursor's next token and its block's end are, and the fields of its last change. */
type Reading = Readonly<Record<"token" | "end" | "fields", Mutable>>;

const hasMore = ({ token, end }: Reading): Int => less(token.value, end.value);
const isMidState = ({ fields }: Reading): Int => not(and(fields.value, Change.isLast));
const flip = (place: Int, bits: Int): Effect => store(place, Cursor.record, xor(load(place, Cursor.record), bits));

function withinBlock(cursor: Int, body: (reading: Reading) => Effect): Effect {
  return mutables([load(cursor, Cursor.token), load(cursor, Cursor.blockEnd), 0], (token, end, fields) =>
    steps(body({ token, end, fields }), store(cursor, Cursor.token, token.value), store(cursor, Cursor.blockEnd, end.value)),
  );
}

export class CursorCode {
  /** Gives whether there was another record. */
  readonly advance: Callable<"i32">;
  /** Goes on to the last block that does not start above the state at an address. */
  readonly skip: Callable<"none">;

  constructor(
    builder: ModuleBuilder<unknown>,
    private readonly regions: Regions,
    private readonly order: Order,
    private readonly loading: PageLoading,
  ) {
    this.advance = builder.function("advance", 1, "i32", (cursor) => this.advanceCode(cursor));
    this.skip = builder.function("skip", 2, "none", (cursor, target) => this.skipCode(cursor, target));
  }

  private enter(cursor: Int, start: Int): Effect {
    const { words, recordBytes, blockBytes } = this.order;
    return bind(start, (at) =>
      steps(
        copyWords(recordOf(cursor), at, words + 1),
        store(cursor, Cursor.token, add(load(cursor, Cursor.tokens), load(at, recordBytes))),
        store(cursor, Cursor.blockEnd, add(load(cursor, Cursor.tokens), load(at, blockBytes + recordBytes))),
        store(cursor, Cursor.nextBlock, add(at, blockBytes)),
      ),
    );
  }

  /** Takes the next token, leaves the fields of its change, and gives `use` the offset and the bits that flip. */
  private take(cursor: Int, { token, end, fields }: Reading, use: (offset: Int, bits: Int) => Effect): Effect {
    const dictionary = this.regions.cursor.page + Header.bytes;
    return mutables([load(token.value, 0, 8), 0], ({ value: first }, change) => {
      const isLong = atLeast(first, SHORT_TOKENS);
      const long = add(add(shiftLeft(first, 8), load(subtract(end.value, 1), 0, 8)), SHORT_TOKENS - (SHORT_TOKENS << 8));
      return steps(
        change.set(add(cursor, multiply(select(isLong, long, first), Change.bytes))),
        token.set(add(token.value, 1)),
        end.set(subtract(end.value, isLong)),
        fields.set(load(change.value, dictionary)),
        bindAll([shiftRightUnsigned(fields.value, Change.offsetShift), load(change.value, dictionary + 4)], ([offset, bits]) =>
          use(offset, bits),
        ),
      );
    });
  }

  private apply(cursor: Int, reading: Reading): Effect {
    return this.take(cursor, reading, (offset, bits) => flip(add(cursor, offset), bits));
  }

  private advanceCode(cursor: Int): Int {
    const depthAt = Cursor.record + this.order.stateBytes;
    const step = (): Effect =>
      withinBlock(cursor, (reading) => {
        const rise = shiftRight(
          shiftLeft(reading.fields.value, 32 - Change.depthShift - Change.depthBits),
          32 - Change.depthBits,
        );
        return steps(
          loop((again) => steps(this.apply(cursor, reading), jumpIf(isMidState(reading), again))),
          store(cursor, depthAt, add(load(cursor, depthAt), rise)),
        );
      });
    const isAtPageEnd = equal(load(cursor, Cursor.nextBlock), load(cursor, Cursor.blocksEnd));
    const enterNext = (): Effect =>
      steps(
        when(
          both(isAtPageEnd, () => not(this.loading.turnPage(cursor))),
          () => leaveWith(int(0)),
        ),
        this.enter(cursor, load(cursor, Cursor.nextBlock)),
      );
    return after(choose(less(load(cursor, Cursor.token), load(cursor, Cursor.blockEnd)), step, enterNext), int(1));
  }

  /** Its strides double while they fall short, and start again from one when they do not. */
  private skipCode(cursor: Int, target: Int): Effect {
    const { order } = this;
    const end = load(cursor, Cursor.blocksEnd);
    const isPassed = (at: Int): Int =>
      choose(
        less(at, end),
        () => not(order.precedes(target, at)),
        () => int(0),
      );
    const withinPage = mutables([load(cursor, Cursor.nextBlock), order.blockBytes], (last, stride) => {
      const gallop = loop((again) =>
        steps(
          when(isPassed(add(last.value, stride.value)), () =>
            steps(last.set(add(last.value, stride.value)), stride.set(shiftLeft(stride.value, 1)), jump(again)),
          ),
          when(greater(stride.value, order.blockBytes), () => steps(stride.set(int(order.blockBytes)), jump(again))),
        ),
      );
      return when(isPassed(last.value), () => steps(gallop, this.enter(cursor, last.value)));
    });
    return steps(
      when(not(order.precedes(target, end)), () => this.loading.seekPage(cursor, target)),
      withinPage,
    );
  }

  /** Goes through its block up to a state, and leaves whether it has that one. It does not keep the depth. */
  private scanWide(cursor: Int, reading: Reading, target: Int, isFound: Mutable): Effect {
    const { order } = this;
    // The cursor stays below the target for as long as no earlier word changes, and the deciding one stays lower.
    const pass = (deciding: Int, wanted: Int): Effect =>
      loop((again) =>
        this.take(cursor, reading, (offset, bits) => {
          const staysBelow = greater(add(offset, above(wanted, load(add(cursor, offset), Cursor.record))), deciding);
          return steps(flip(add(cursor, offset), bits), jumpIf(and(staysBelow, hasMore(reading)), again));
        }),
      );
    return block((done) =>
      loop((again) =>
        bind(order.difference(recordOf(cursor), target), (deciding) =>
          bind(load(add(target, deciding)), (wanted) =>
            steps(
              isFound.set(atLeast(deciding, order.stateBytes)),
              jumpIf(
                or(or(isFound.value, not(hasMore(reading))), above(load(add(cursor, deciding), Cursor.record), wanted)),
                done,
              ),
              pass(deciding, wanted),
              repeatWhile(isMidState(reading), () => this.apply(cursor, reading)),
              jump(again),
            ),
          ),
        ),
      ),
    );
  }

  /** The same in one loop, since each loop costs a mispredicted branch. */
  private scanNarrow(cursor: Int, reading: Reading, target: Int, isFound: Mutable): Effect {
    const { order } = this;
    return bindAll(order.keysOf(target), (wanted) =>
      mutableAll(order.keysOf(recordOf(cursor)), (keys) => {
        const own = keys.map(({ value }) => value);
        const isBelow = and(keysPrecede(own, wanted), hasMore(reading));
        const pass = loop((again) =>
          steps(
            this.take(cursor, reading, (offset, bits) => order.flipKeys(keys, offset, bits)),
            jumpIf(or(isBelow, isMidState(reading)), again),
          ),
        );
        return steps(
          when(isBelow, () => steps(pass, order.storeKeys(recordOf(cursor), own))),
          isFound.set(every(own, (key, at) => longs.equal(key, wanted[at]))),
        );
      }),
    );
  }

  /** Closes up the batch, leaving out the states that the run has, and gives its new end. States must rise, also across batches. */
  removeKnown(cursor: Int, end: Int): Int {
    const { order } = this;
    const { batch } = this.regions;
    return mutables([batch, batch, 0], (at, kept, isFound) => {
      const each = repeatWhile(less(at.value, end), () =>
        steps(
          when(not(order.precedes(at.value, load(cursor, Cursor.nextBlock))), () => this.skip(cursor, at.value)),
          withinBlock(cursor, (reading) => this[order.isNarrow ? "scanNarrow" : "scanWide"](cursor, reading, at.value, isFound)),
          copyWords(kept.value, at.value, order.words + 1),
          kept.set(add(kept.value, and(subtract(isFound.value, 1), order.recordBytes))),
          at.set(add(at.value, order.recordBytes)),
        ),
      );
      return after(each, kept.value);
    });
  }

  /** From before a page's first block, goes to the first state that is not below the bound. Gives whether there is one. */
  open(cursor: Int): Int {
    const bound = int(this.regions.bound);
    const passLower = repeatWhile(this.order.precedes(recordOf(cursor), bound), () =>
      when(not(this.advance(cursor)), () => leaveWith(int(0))),
    );
    return after(steps(this.enter(cursor, load(cursor, Cursor.nextBlock)), this.skip(cursor, bound), passLower), int(1));
  }
}
