// Code that records the range of each quantity's values. `Profile` reads it.

import type { Effect, Int } from "../../wasm/code.js";
import { INT_MIN, NOTHING } from "../../wasm/code.js";
import { bind, steps } from "../../wasm/control.js";
import { above, add, and, select, shiftLeft, subtract, xor } from "../../wasm/integers.js";
import { load, store } from "../../wasm/memory.js";
import type { Column } from "./layout/column.js";
import { isByte, NEGATIVE_BYTES } from "./layout/quantities.js";
import type { Target } from "./lower/target.js";

/** Widens the recorded range of the column's quantity, if it has one, to take in the value. */
export function recordValue({ module, layout }: Target, { quantity }: Column, value: Int, pid?: Int): Effect {
  if (!quantity) return NOTHING;
  const { rangesSeen } = layout.system.addresses;
  const byte = isByte(quantity.type);
  const observe = module.function(byte ? "observe byte" : "observe", 2, "none", (key, seen) =>
    bind(xor(byte ? subtract(and(add(seen, NEGATIVE_BYTES), 0xff), NEGATIVE_BYTES) : seen, INT_MIN), (biased) => {
      const raise = (offset: number, to: Int): Effect =>
        bind(load(shiftLeft(key, 3), offset), (old) => store(shiftLeft(key, 3), offset, select(above(to, old), to, old)));
      return steps(raise(rangesSeen, biased), raise(rangesSeen + 4, xor(biased, -1)));
    }),
  );
  return observe(quantity.perProcess && pid ? add(pid, quantity.key) : quantity.key, value);
}
