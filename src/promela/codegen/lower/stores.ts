// Writing values: truncation to the declared type, then the layout's own range.

import type { Effect, Int } from "../../../wasm/code.js";
import { after, bind, bindAll, steps, when } from "../../../wasm/control.js";
import { and, int, type Operand, outside, shiftLeft, shiftRight, within } from "../../../wasm/integers.js";
import { store } from "../../../wasm/memory.js";
import { rangeOfType } from "../../analysis/intervals.js";
import type { Variable } from "../../model/model.js";
import type { Column } from "../layout/column.js";
import { addressIn } from "../layout/frames.js";
import { columnOf } from "../layout/layout.js";
import type { Quantity } from "../layout/quantities.js";
import type { Site, Target } from "./target.js";

export interface Place {
  readonly column: Column;
  readonly address: Int;
  readonly pid?: Int;
}

export function placeOf(site: Site, variable: Variable): Place {
  const { frame, state, target } = site;
  if (variable.owner === undefined || !frame) return { column: columnOf(target.layout.globals, variable), address: state };
  return { column: columnOf(frame.process, variable), address: addressIn(state, frame), pid: frame.pid };
}

/** Truncates a value to a quantity's type. A value that changes is recorded for a warning about the statement. */
export function truncate(site: Site, quantity: Quantity, unchecked: Int): Int {
  const { target, statement } = site;
  const { min, max } = rangeOfType(quantity.type);
  if (unchecked.min >= min && unchecked.max <= max) return unchecked;
  const spare = 32 - quantity.type.bits;
  return bind(unchecked, (value) => {
    const kept = quantity.type.signed ? shiftRight(shiftLeft(value, spare), spare) : and(value, max);
    if (!statement) return within(kept, min, max);
    const record = target.layout.system.addresses.truncated + 8 * statement.id;
    const noted = when(and(outside(value, min, max), target.groups?.isReal ?? 1), () =>
      steps(store(0, record, value), store(0, record + 4, quantity.key)),
    );
    return after(noted, within(kept, min, max));
  });
}

/** Writes a value that is already of the column's type. */
export function put(target: Target, { column, address, pid }: Place, cell: Operand, value: Operand): Effect {
  if (!column.quantity) return column.write(address, cell, value);
  return bindAll([int(cell), int(value)], ([index, bound]) =>
    steps(target.admit(column, bound, pid), column.write(address, index, bound)),
  );
}

export function truncateFor(site: Site, variable: Variable, value: Int): Int {
  return truncate(site, site.target.layout.system.quantities.variables[variable.id], value);
}
