// Everything that a state holds a number for, so that one mechanism can observe and size them all.

import type { Range } from "../../analysis/intervals.js";
import { MAX_PROCESSES, type Model, type ScalarType, type Variable } from "../../model/model.js";

export interface Quantity {
  readonly key: number;
  /** Whether each pid has a range of its own, at `key + pid`. That makes a parameter a constant. */
  readonly perProcess: boolean;
  readonly name: string;
  readonly type: ScalarType;
  /** How many values of it lie side by side. */
  readonly cells: number;
}

export interface Quantities {
  readonly all: readonly Quantity[];
  readonly keys: number;
  /** Indexed by variable id. */
  readonly variables: readonly Quantity[];
  /** Indexed by channel type id. */
  readonly channels: readonly { readonly length: Quantity; readonly fields: readonly Quantity[] }[];
  readonly processCount: Quantity;
  readonly last: Quantity;
  readonly priority: Quantity;
}

const BYTE: ScalarType = { name: "byte", bits: 8, signed: false };

/** Models write 255 for "none". Ranges read the top few bytes as negative, so that {255, 0, 1, 2} takes two bits. */
export const NEGATIVE_BYTES = 6;

export function isByte(type: ScalarType): boolean {
  return type.bits === 8 && !type.signed;
}

export function bitsFor({ min, max }: Range): number {
  return 32 - Math.clz32(max - min);
}

export function variableName({ path }: Variable): string {
  return path.map(({ name }) => name).join(".");
}

export function listQuantities(model: Model, written: ReadonlySet<Variable>): Quantities {
  const all: Quantity[] = [];
  let keys = 0;
  const add = (name: string, type: ScalarType, cells: number, perProcess = false): Quantity => {
    const quantity = { key: keys, perProcess, name, type, cells };
    keys += perProcess ? MAX_PROCESSES : 1;
    all.push(quantity);
    return quantity;
  };
  const givenAtCreation = new Set(
    model.proctypes.flatMap(({ parameters, locals }) =>
      [...parameters, ...locals.channels, ...locals.initialisers].map(({ variable }) => variable),
    ),
  );
  const variables = model.variables.map((variable) =>
    add(`\`${variableName(variable)}\``, variable.type, variable.cells, givenAtCreation.has(variable) && !written.has(variable)),
  );
  const channels = model.channelTypes.map(({ capacity, fields }) => ({
    length: add("a channel's length", { name: "length", bits: 31, signed: false }, 1),
    fields: fields.map((type, index) => add(`field ${index + 1} of the message`, type, capacity)),
  }));
  const processCount = add("`_nr_pr`", { name: "count", bits: 9, signed: false }, 1);
  const last = add("`_last`", BYTE, 1);
  const priority = add("the priority", BYTE, 1, true);
  return { all, keys, variables, channels, processCount, last, priority };
}
