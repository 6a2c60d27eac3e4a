// The layout for the symbolic engine. Each cell that can change is a slot of two words: its value, and whether the step has written it.

import type { Effect, Int } from "../../../wasm/code.js";
import { bind, bindAll, steps, times } from "../../../wasm/control.js";
import { add, computed, constantOf, int, multiply, type Operand } from "../../../wasm/integers.js";
import { load, store } from "../../../wasm/memory.js";
import { type Range, rangeOfType } from "../../analysis/intervals.js";
import { Column, WORD_BITS } from "./column.js";
import type { Layout, Plan } from "./layout.js";
import { layOut } from "./layout.js";
import type { Packer } from "./packer.js";
import type { Quantity } from "./quantities.js";

export const SLOT_WORDS = 2;
export const SLOT_BYTES = 4 * SLOT_WORDS;

/** Reads the slot with this number, which lies at this address. */
export type SlotReader = (address: Int, slot: Int) => Int;

export class SlotColumn extends Column {
  /** The number of its first slot. */
  readonly first: number;
  private readonly byteOffset: number;

  constructor(
    range: Range,
    cells: number,
    packer: Packer,
    quantity: Quantity | undefined,
    headerWords: number,
    private readonly reader: SlotReader,
  ) {
    super(range, cells, () => 0, quantity);
    const word = packer.place(WORD_BITS * SLOT_WORDS * cells) / WORD_BITS;
    this.first = (word - headerWords) / SLOT_WORDS;
    this.byteOffset = 4 * word;
  }

  private addressOf(address: Int, cell: Int): Int {
    return add(address, add(multiply(cell, SLOT_BYTES), this.byteOffset));
  }

  /** A read whose value is not needed may be dropped, and then does not count. */
  override read(address: Int, index: Operand = 0): Int {
    const cell = int(index);
    const value = bind(cell, (at) => this.reader(this.addressOf(address, at), add(at, this.first)));
    return computed([value], address.pure && cell.pure, this.range.min, this.range.max);
  }

  override write(address: Int, index: Operand, value: Operand): Effect {
    return bindAll([this.addressOf(address, int(index)), int(value)], ([at, bound]) =>
      steps(store(at, 0, bound), store(at, 4, 1)),
    );
  }

  override isBlank(value: Int): boolean {
    return constantOf(value) === 0;
  }

  override erase(address: Int, index: Int): Effect {
    return this.write(address, index, 0);
  }

  /** The slot has been read by then, so the change shows without a mark. */
  override flip(from: number, to: number): readonly [offset: number, bits: number] {
    return [this.byteOffset, from ^ to];
  }

  override clear(address: Int): Effect {
    return times(this.cells, (cell) => this.erase(address, cell));
  }

  override dropFirst(address: Int): Effect {
    const moveDown = (cell: Int): Effect => this.write(address, cell, this.read(address, add(cell, 1)));
    return steps(times(this.cells - 1, moveDown), this.erase(address, int(this.cells - 1)));
  }
}

export interface SlotLayout extends Layout {
  readonly slots: number;
  /** The slots of each column. Those of proctypes that share a pid overlap. */
  readonly columns: readonly SlotColumn[];
}

/** It has the processes and the constants of a fitted layout. Everything else has the room that its declaration asks for. */
export function slotLayoutOf({ system, plan }: Layout, headerWords: number, reader: SlotReader = (at) => load(at)): SlotLayout {
  const columns: SlotColumn[] = [];
  const rangeOf: Plan["rangeOf"] = (quantity, pid) => {
    const fitted = plan.rangeOf(quantity, pid);
    if (quantity === system.quantities.processCount) return { min: 0, max: plan.slots.length };
    return quantity.perProcess && fitted.min === fitted.max ? fitted : rangeOfType(quantity.type);
  };
  const newColumn: Plan["newColumn"] = (range, cells, packer, quantity) => {
    if (range.min === range.max || cells === 0) return new Column(range, cells, packer.place, quantity);
    columns.push(new SlotColumn(range, cells, packer, quantity, headerWords, reader));
    return columns[columns.length - 1];
  };
  const claimCodes = { min: 0, max: plan.claimCodes.max + 1 };
  const layout = layOut(system, { ...plan, rangeOf, claimCodes, specialised: true, headerWords, newColumn });
  return { ...layout, slots: (layout.words - headerWords) / SLOT_WORDS, columns };
}
