// Hashes of a state, unrolled for one length.
import type { Int, Long } from "../../wasm/code.js";
import { after, bind, type Mutable, mutable, sequence, times } from "../../wasm/control.js";
import * as integers from "../../wasm/integers.js";
import { add, long, multiply, rotateLeft, shiftRight, widen, xor } from "../../wasm/longs.js";
import { type Address, load, loadLong } from "../../wasm/memory.js";

const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;
const STRIPE_BYTES = 32;
/** For a longer state, XXH64's four lanes are quicker than one chain. */
const CHAINED_WORDS = 64;
const LANE_SEEDS = [PRIME_1 + PRIME_2, PRIME_2, 0n, -PRIME_1];
const LANE_ROTATIONS = [1n, 7n, 12n, 18n];

function fold(value: Long, bits: bigint): Long {
  return bind(value, (bound) => xor(bound, shiftRight(bound, bits)));
}

function round(input: Long, accumulator?: Long): Long {
  const product = multiply(input, PRIME_2);
  return multiply(rotateLeft(accumulator ? add(accumulator, product) : product, 31n), PRIME_1);
}

/** Gives the address that many words into the state. */
type Locate = (words: Int) => Address;

function hashStripes(locate: Locate, stripes: number, lanes: readonly Mutable<"i64">[] = []): Long {
  if (lanes.length < LANE_SEEDS.length) {
    return mutable(long(LANE_SEEDS[lanes.length]), (lane) => hashStripes(locate, stripes, [...lanes, lane]));
  }
  const consume = times(stripes, (stripe) => {
    const at = locate(integers.multiply(stripe, STRIPE_BYTES / 4));
    return sequence(lanes.map((lane, index) => lane.set(round(loadLong(at, 8 * index), lane.value))));
  });
  const sum = lanes.map(({ value }, index) => rotateLeft(value, LANE_ROTATIONS[index])).reduce((left, right) => add(left, right));
  return after(
    consume,
    lanes.reduce((hash, { value }) => add(multiply(xor(hash, round(value)), PRIME_1), PRIME_4), sum),
  );
}

/** XXH64 with seed 0. The tests hold it to xxhash-wasm, bit for bit. */
export function hashWords(locate: Locate, words: number): Long {
  const address = locate(integers.int(0));
  const bytes = 4 * words;
  const stripes = Math.floor(bytes / STRIPE_BYTES);
  let hash = stripes > 0 ? add(hashStripes(locate, stripes), BigInt(bytes)) : long(PRIME_5 + BigInt(bytes));
  for (let offset = stripes * STRIPE_BYTES; offset + 8 <= bytes; offset += 8) {
    hash = add(multiply(rotateLeft(xor(hash, round(loadLong(address, offset))), 27n), PRIME_1), PRIME_4);
  }
  if (bytes & 4)
    hash = add(multiply(rotateLeft(xor(hash, multiply(widen(load(address, bytes - 4)), PRIME_1)), 23n), PRIME_2), PRIME_3);

  return fold(multiply(fold(multiply(fold(hash, 33n), PRIME_2), 29n), PRIME_3), 32n);
}

/** One multiplication for eight bytes, for a table in which a collision costs only time. */
export function quickHash(locate: Locate, words: number): Long {
  if (words > CHAINED_WORDS) return hashWords(locate, words);
  const address = locate(integers.int(0));
  let hash = long(PRIME_5);
  for (let offset = 0; offset < 4 * words; offset += 8) {
    const input = offset + 8 <= 4 * words ? loadLong(address, offset) : widen(load(address, offset));
    hash = fold(multiply(xor(hash, input), PRIME_1), 32n);
  }
  return fold(multiply(hash, PRIME_2), 32n);
}

/** Only its high half is well mixed. It is 0 for a state of zeros. */
export function slotHash(locate: Locate, words: number): Long {
  const address = locate(integers.int(0));
  let hash = long(0n);
  for (let offset = 0; offset < 4 * words; offset += 8) {
    const input = offset + 8 <= 4 * words ? loadLong(address, offset) : widen(load(address, offset));
    hash = multiply(offset === 0 ? input : xor(rotateLeft(hash, 29n), input), PRIME_1);
  }
  return hash;
}

/** Another hash of the same state for each salt. Distinct hashes stay distinct. */
export function salted(hash: Long, salt: Int): Long {
  return fold(multiply(fold(xor(hash, multiply(widen(salt), PRIME_1)), 29n), PRIME_3), 32n);
}
