import { expect, test } from "vitest";
import xxhash from "xxhash-wasm";
import { seededRandom } from "../../src/lts/random.js";
import { hashWords } from "../../src/store/tables/hash.js";
import { add, multiply } from "../../src/wasm/integers.js";
import { instantiate, ModuleBuilder, newMemory } from "../../src/wasm/module.js";

test.each([...Array.from({ length: 26 }, (_, index) => index + 1), 71, 72, 1003])("%i words hash as in XXH64", async (words) => {
  const memory = newMemory(2 ** 16);
  const random = seededRandom(words);
  const bytes = new Uint8Array(memory.buffer, 12, 4 * words);
  bytes.set(bytes.map(() => random(256)));
  const module = new ModuleBuilder();
  module.export("hash", 1, "i64", (address) => hashWords((offset) => add(address, multiply(offset, 4)), words));
  const hash = instantiate(module.compile(), memory).hash(12);
  expect(BigInt.asUintN(64, hash)).toBe((await xxhash()).h64Raw(bytes));
});
