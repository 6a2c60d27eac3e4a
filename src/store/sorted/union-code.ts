// Unites runs by a tournament of their cursors. Node 1 has the least, and with n cursors the leaves are the nodes from n on.
import type { Effect, Int, Long } from "../../wasm/code.js";
import {
  after,
  bind,
  bindAll,
  choose,
  forRange,
  jump,
  jumpIf,
  type Mutable,
  mutableAll,
  mutables,
  repeatWhile,
  steps,
  when,
} from "../../wasm/control.js";
import { add, and, greater, int, less, not, select, shiftLeft, shiftRight, subtract, xor } from "../../wasm/integers.js";
import * as longs from "../../wasm/longs.js";
import { copyWords, load, store } from "../../wasm/memory.js";
import type { ModuleBuilder } from "../../wasm/module.js";
import { keysPrecede, type Order } from "./order-code.js";
import { type CursorCode, recordOf } from "./read-code.js";
import { Cursor, type Regions } from "./regions.js";

export interface UnionExports {
  /** Takes the number of open cursors, whose addresses must be in their leaves. */
  startUnion(cursors: number): void;
  /** Reads the next states into the batch, each once, up to an address in it. Gives the address that it has reached. */
  unite(end: number, stopsAtBound: number): number;
}

export function addUnion(builder: ModuleBuilder<UnionExports>, regions: Regions, order: Order, cursors: CursorCode): void {
  const size = builder.global("cursors");
  const node = (index: Int): Int => load(shiftLeft(index, 2), regions.tournament);
  const setNode = (index: Int, cursor: Int): Effect => store(shiftLeft(index, 2), regions.tournament, cursor);
  const lesser = (one: Int, other: Int): Int =>
    bind(other, (rival) => select(order.precedes(recordOf(rival), recordOf(one)), rival, one));
  const winner = load(4, regions.tournament);

  const play = builder.function("play", 0, "none", () =>
    steps(
      forRange(size.value, shiftLeft(size.value, 1), (leaf) => store(node(leaf), Cursor.leaf, leaf)),
      forRange(1, size.value, (turn) =>
        bind(subtract(size.value, turn), (index) =>
          setNode(
            index,
            bind(node(shiftLeft(index, 1)), (left) => lesser(left, node(add(shiftLeft(index, 1), 1)))),
          ),
        ),
      ),
    ),
  );

  // The last leaf takes the cursor's place, and the one before the first takes the leaf before the last.
  const retire = (cursor: Int): Effect =>
    bind(subtract(shiftLeft(size.value, 1), 1), (last) =>
      steps(
        setNode(load(cursor, Cursor.leaf), node(last)),
        size.set(subtract(size.value, 1)),
        setNode(size.value, node(subtract(last, 1))),
        play(),
      ),
    );

  // The keys of the least so far stay in locals, since to load them again would delay each round.
  const replay = (cursor: Mutable): Effect =>
    mutableAll(order.keysOf(recordOf(cursor.value)), (keys) =>
      mutables([load(cursor.value, Cursor.leaf), 0], (index, rival) => {
        const own = keys.map(({ value }) => value);
        const round = (theirs: readonly Long[]): Effect =>
          bind(keysPrecede(theirs, own), (loses) =>
            steps(
              cursor.set(select(loses, rival.value, cursor.value)),
              ...keys.map((key, at) => key.set(longs.select(loses, theirs[at], key.value))),
            ),
          );
        return repeatWhile(greater(index.value, 1), () =>
          steps(
            rival.set(node(xor(index.value, 1))),
            keys.length > 0 ? bindAll(order.keysOf(recordOf(rival.value)), round) : cursor.set(lesser(cursor.value, rival.value)),
            index.set(shiftRight(index.value, 1)),
            setNode(index.value, cursor.value),
          ),
        );
      }),
    );

  builder.export("startUnion", 1, "none", (count) => steps(size.set(count), play()));

  builder.export("unite", 2, "i32", (end, stopsAtBound) =>
    mutables([regions.batch, winner], (at, cursor) => {
      const record = recordOf(cursor.value);
      const each = repeatWhile(and(less(at.value, end), greater(size.value, 0)), (done) =>
        steps(
          jumpIf(and(stopsAtBound, not(order.precedes(record, int(regions.bound)))), done),
          copyWords(at.value, record, order.words + 1),
          choose(
            cursors.advance(cursor.value),
            () => replay(cursor),
            () =>
              steps(
                retire(cursor.value),
                when(not(size.value), () => steps(at.set(add(at.value, order.recordBytes)), jump(done))),
                cursor.set(winner),
              ),
          ),
          at.set(add(at.value, and(subtract(0, order.differs(record, at.value)), order.recordBytes))),
        ),
      );
      return after(each, at.value);
    }),
  );
}
