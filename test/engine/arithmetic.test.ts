// Constant folding and bounds decide which checks are left out, so both must agree with plain 32-bit arithmetic.
import fc from "fast-check";
import { expect, test } from "vitest";
import wabt from "wabt";
import { bind, both, choose, either } from "../../src/wasm/control.js";
import * as integers from "../../src/wasm/integers.js";
import { instantiate, ModuleBuilder, newMemory } from "../../src/wasm/module.js";

const { int, within } = integers;
const safeDivisor = (build) => (a, b) =>
  bind(b, (divisor) =>
    choose(
      integers.greater(divisor, 0),
      () => build(a, within(divisor, 1, 2 ** 31 - 1)),
      () => int(0),
    ),
  );
const OPERATORS = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: Math.imul,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shiftLeft: (a, b) => a << b,
  shiftRight: (a, b) => a >> b,
  shiftRightUnsigned: (a, b) => a >>> b,
  equal: (a, b) => a === b,
  notEqual: (a, b) => a !== b,
  less: (a, b) => a < b,
  greater: (a, b) => a > b,
  atMost: (a, b) => a <= b,
  atLeast: (a, b) => a >= b,
  above: (a, b) => a >>> 0 > b >>> 0,
  not: (a) => a === 0,
  divide: (a, b) => (b > 0 ? a / b : 0),
  remainder: (a, b) => (b > 0 ? a % b : 0),
  both: (a, b) => a !== 0 && b !== 0,
  either: (a, b) => a !== 0 || b !== 0,
};
const BUILDERS = {
  ...integers,
  divide: safeDivisor(integers.divide),
  remainder: safeDivisor(integers.remainder),
  both: (a, b) => both(a, () => b),
  either: (a, b) => either(a, () => b),
};

const number = fc.oneof(fc.integer({ min: -4, max: 40 }), fc.integer(), fc.constantFrom(255, 256, -(2 ** 31), 2 ** 31 - 1));
const input = fc.tuple(number, number, number).map((three) => three.sort((a, b) => a - b));
const { tree } = fc.letrec((next) => ({
  tree: fc.oneof({ maxDepth: 4 }, fc.oneof(number, fc.constantFrom("0", "1")), {
    weight: 3,
    arbitrary: fc.tuple(fc.constantFrom(...Object.keys(OPERATORS)), next("tree"), next("tree")),
  }),
}));

test("generated arithmetic gives the right value, within its bounds", () => {
  const memory = newMemory(0);
  const property = fc.property(tree, input, input, (root, ...inputs) => {
    const expected = (node) => {
      if (!Array.isArray(node)) return typeof node === "string" ? inputs[node][1] : node;
      return OPERATORS[node[0]](expected(node[1]), expected(node[2])) | 0;
    };
    const module = new ModuleBuilder();
    module.export("f", 2, "i32", (...args) => {
      const build = (node) => {
        if (!Array.isArray(node))
          return typeof node === "string" ? within(args[node], inputs[node][0], inputs[node][2]) : int(node);
        const code = BUILDERS[node[0]](build(node[1]), build(node[2]));
        expect(code.min <= expected(node) && expected(node) <= code.max).toBe(true);
        return code;
      };
      return build(root);
    });
    expect(instantiate(module.compile(), memory).f(inputs[0][1], inputs[1][1])).toBe(expected(root));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("an independent tool reads the encoding, and finds no check that the bounds rule out", async () => {
  const module = new ModuleBuilder();
  module.export("f", 1, "i32", (x) =>
    choose(
      integers.outside(integers.and(x, 7), 0, 7),
      () => int(-1),
      () => integers.add(x, 300),
    ),
  );
  const read = (await wabt()).readWasm(module.encode().slice(), { readDebugNames: true, threads: true });
  read.validate({ threads: true });
  expect(read.toText({}).replace(/\s+/g, " ")).toContain("local.get 0 i32.const 300 i32.add)");
});
