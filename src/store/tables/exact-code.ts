// The exact table. An entry is 0 if empty. Otherwise its bits under the mask are a state's number plus one, and the rest
// are those of its hash. The hash's bits under the mask, scaled to the table's size, give the first line. Probing goes round that
// line, then the next.
import type { Effect, Int } from "../../wasm/code.js";
import {
  after,
  bind,
  bindAll,
  block,
  choose,
  jump,
  jumpIf,
  loop,
  type Mutable,
  mutable,
  repeatWhile,
  steps,
  times,
  when,
} from "../../wasm/control.js";
import {
  add,
  and,
  divide,
  int,
  leadingZeros,
  multiply,
  not,
  notEqual,
  or,
  select,
  shiftLeft,
  shiftRightUnsigned,
  subtract,
  trailingZeros,
  truth,
  xor,
} from "../../wasm/integers.js";
import * as longs from "../../wasm/longs.js";
import { atomicLoad, compareExchange, copyWords, load, loadLong, loadVector, store } from "../../wasm/memory.js";
import type { Vector } from "../../wasm/vectors.js";
import * as vectors from "../../wasm/vectors.js";
import { BatchCode, LINE_WORDS, RECENT_WORDS, Scratch } from "./batch-code.js";
import { quickHash, slotHash } from "./hash.js";

const VECTOR_WORDS = 4;
/** The cache of recent states would hold too few wider ones. */
const MAX_RECENT_STATE_WORDS = 64;

export class ExactCode extends BatchCode {
  private readonly tagBits: Int = leadingZeros(subtract(this.size, 1));
  private readonly mask: Int = shiftRightUnsigned(-1, this.tagBits);

  private line(position: Int): Int {
    return add(this.table, and(this.scaled(shiftLeft(position, this.tagBits), this.size), -LINE_WORDS));
  }

  private tag(hash: Int): Int {
    return and(hash, xor(this.mask, -1));
  }

  private differs(first: Int, second: Int): Int {
    const words = this.shape.stateWords;
    const [left, right] = [this.at(first), this.at(second)];
    if (words === 1) return notEqual(load(left), load(right));
    if (words < VECTOR_WORDS) {
      const bits = [...new Set([0, 4 * words - 8])].map((offset) => longs.xor(loadLong(left, offset), loadLong(right, offset)));
      return not(longs.isZero(bits.reduce((some, more) => longs.or(some, more))));
    }
    const bitsAt = (word: Int): Vector =>
      vectors.xor(loadVector(this.at(add(first, word))), loadVector(this.at(add(second, word))));
    // The last vector may overlap the one before it.
    return mutable(bitsAt(int(words - VECTOR_WORDS)), (bits) =>
      after(
        times(Math.ceil(words / VECTOR_WORDS) - 1, (index) =>
          bits.set(vectors.or(bits.value, bitsAt(multiply(index, VECTOR_WORDS)))),
        ),
        vectors.anyBitSet(bits.value),
      ),
    );
  }

  /** A bit for each place in a line that is empty or, if the state may be `known`, has its tag; in the order of probing. */
  private candidates(line: Int, hash: Int, known: boolean): Int {
    const constants = [this.tag(int(-1)), this.tag(hash), int(0)].map(vectors.splat);
    return bindAll(constants, ([tagBits, tag, empty]) => {
      const test = (entries: Vector): Vector => {
        const isEmpty = vectors.equalLanes(entries, empty);
        return known ? vectors.or(isEmpty, vectors.equalLanes(vectors.and(entries, tagBits), tag)) : isEmpty;
      };
      return bind(this.scan(line, test), (found) =>
        and(shiftRightUnsigned(or(found, shiftLeft(found, LINE_WORDS)), and(hash, LINE_WORDS - 1)), 0xffff),
      );
    });
  }

  private firstPlace(line: Int, hash: Int, candidates: Int): Int {
    return add(line, and(add(trailingZeros(candidates), hash), LINE_WORDS - 1));
  }

  /** Finds each state's likely place before any is written, since a store to a computed address holds up the loads behind it. */
  private findPlaces(states: Int, stride: number, count: Int, known: boolean): Effect {
    const likelyRecord = (place: Int): Int =>
      bind(and(load(this.at(place)), this.mask), (number) => this.record(subtract(number, truth(number))));
    return this.touching((touch) =>
      steps(
        this.each(states, stride, count, (state, slot) =>
          this.write(slot, Scratch.results, longs.lowHalf(this.hashOf(state, quickHash))),
        ),
        this.eachSlot(count, (slot) => touch(this.line(this.read(slot, Scratch.results)))),
        this.eachSlot(count, (slot) =>
          bind(this.read(slot, Scratch.results), (hash) =>
            bind(this.line(hash), (line) =>
              bind(this.firstPlace(line, hash, this.candidates(line, hash, known)), (place) =>
                steps(
                  this.write(slot, Scratch.places, place),
                  known ? this.write(slot, Scratch.extras, likelyRecord(place)) : steps(),
                ),
              ),
            ),
          ),
        ),
        // The shorter a loop, the more of its cache misses overlap.
        known ? this.eachSlot(count, (slot) => touch(this.read(slot, Scratch.extras))) : steps(),
      ),
    );
  }

  /** It takes three passes, since a store to a computed address holds up the loads behind it. */
  override dropRecent(successors: Int, count: Int): Int {
    const { stateWords, successorWords } = this.shape;
    if (stateWords > MAX_RECENT_STATE_WORDS) return count;
    const entries = int(Math.floor(RECENT_WORDS / stateWords));
    const copy = (target: Int, successor: Int): Effect => copyWords(this.at(target), this.at(successor), stateWords);
    const findEntry = (successor: Int, slot: Int): Effect =>
      this.write(
        slot,
        Scratch.places,
        multiply(this.scaled(longs.highHalf(this.hashOf(successor, slotHash)), entries), stateWords),
      );
    // An unused entry holds the state of zeros. That one belongs in entry 0, which therefore never counts.
    const replace = (successor: Int, slot: Int): Effect =>
      bind(this.read(slot, Scratch.places), (offset) =>
        bind(add(add(this.scratch, Scratch.recent), offset), (entry) =>
          steps(this.write(slot, Scratch.extras, or(this.differs(entry, successor), not(offset))), copy(entry, successor)),
        ),
      );
    return mutable(successors, (kept) => {
      const keep = (successor: Int, slot: Int): Effect =>
        bind(this.read(slot, Scratch.extras), (isKept) =>
          steps(copy(kept.value, successor), kept.set(add(kept.value, multiply(isKept, successorWords)))),
        );
      return after(
        steps(...[findEntry, replace, keep].map((pass) => this.eachSuccessor(successors, count, pass))),
        divide(subtract(kept.value, successors), successorWords),
      );
    });
  }

  locate(successors: Int, count: Int): Effect {
    return this.findPlaces(successors, this.shape.successorWords, count, true);
  }

  /** Tries the likely place, and failing that each candidate in turn, until `misses` gives 0. */
  private probe(slot: Int, known: boolean, misses: (place: Int, hash: Int) => Int): Effect {
    const tryLine = (line: Int, hash: Int, stop: (test: Int) => Effect): Effect =>
      mutable(this.candidates(line, hash, known), (bits) =>
        repeatWhile(bits.value, () =>
          steps(
            stop(not(bind(this.firstPlace(line, hash, bits.value), (place) => misses(place, hash)))),
            bits.set(and(bits.value, subtract(bits.value, 1))),
          ),
        ),
      );
    const everywhere = (hash: Int): Effect =>
      mutable(hash, (position) =>
        block((done) =>
          loop((again) =>
            steps(
              bind(this.line(position.value), (line) => tryLine(line, hash, (test) => jumpIf(test, done))),
              position.set(add(position.value, LINE_WORDS)),
              jump(again),
            ),
          ),
        ),
      );
    return bindAll([this.read(slot, Scratch.results), this.read(slot, Scratch.places)], ([hash, likely]) =>
      when(misses(likely, hash), () => everywhere(hash)),
    );
  }

  private entryAt(place: Int): Int {
    return this.shape.shared ? atomicLoad(this.at(place)) : load(this.at(place));
  }

  /** Fills a place that was `seen` empty. Gives the entry that holds it instead, whichever thread wrote that, or 0. */
  private fill(place: Int, seen: Int, entry: Int): Int {
    if (!this.shape.shared) return after(store(this.at(select(seen, this.sink, place)), 0, entry), seen);
    // An atomic write costs more than a mispredicted branch.
    return choose(
      seen,
      () => seen,
      () => compareExchange(this.at(place), int(0), entry),
    );
  }

  insert(successors: Int, count: Int, next: Mutable): Effect {
    // The record comes first, so that it is there for any thread that finds the entry.
    const claim = (successor: Int, slot: Int, place: Int, hash: Int): Int =>
      bind(this.entryAt(place), (seen) =>
        bind(
          after(this.append(successor, next, not(seen)), this.fill(place, seen, or(this.tag(hash), add(next.value, 1)))),
          (holder) =>
            bind(select(holder, subtract(and(holder, this.mask), 1), next.value), (number) =>
              after(
                steps(this.write(slot, Scratch.results, number), next.set(add(next.value, not(holder)))),
                bind(select(holder, this.record(number), successor), (record) => this.differs(record, successor)),
              ),
            ),
        ),
      );
    return this.eachSuccessor(successors, count, (successor, slot) =>
      this.probe(slot, true, (place, hash) => claim(successor, slot, place, hash)),
    );
  }

  rebuild(first: Int, count: Int): Effect {
    const claim = (number: Int, place: Int, hash: Int): Int =>
      bind(this.entryAt(place), (seen) => this.fill(place, seen, or(this.tag(hash), add(number, 1))));
    return steps(
      this.findPlaces(this.record(first), this.shape.recordWords, count, false),
      this.each(first, 1, count, (number, slot) => this.probe(slot, false, (place, hash) => claim(number, place, hash))),
    );
  }
}
