import type { Int } from "../../wasm/code.js";
import { after, discard } from "../../wasm/control.js";
import { constantOf, int, shiftLeft, within } from "../../wasm/integers.js";
import { load } from "../../wasm/memory.js";

export interface Table {
  readonly address: number;
  readonly values: readonly number[];
}

export function writeTables(memory: WebAssembly.Memory, tables: Iterable<Table>): void {
  for (const { address, values } of tables) new Int32Array(memory.buffer, address, values.length).set(values);
}

/** Constant tables for generated code. They have the same address in every memory. */
export class Tables {
  private readonly placed = new Map<string, Table>();
  private readonly byIdentity = new WeakMap<readonly number[], (index: Int) => Int>();

  constructor(private top: number) {}

  /** `index` must be in range. */
  lookup(values: readonly number[], index: Int): Int {
    const known = constantOf(index);
    if (known !== undefined) return int(values[known] ?? 0);
    const reader = this.byIdentity.get(values) ?? this.readerOf(values);
    this.byIdentity.set(values, reader);
    return reader(index);
  }

  /** The address of some working memory, which is the same each time for a name. */
  reserve(name: string, words: number): number {
    if (!this.placed.has(name)) {
      this.placed.set(name, { address: this.top, values: [] });
      this.top += 4 * words;
    }
    return this.placed.get(name)?.address ?? 0;
  }

  private readerOf(values: readonly number[]): (index: Int) => Int {
    const min = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
    const max = values.reduce((a, b) => Math.max(a, b), min);
    if (min === max) return (index) => after(discard(index), int(min));
    const key = values.join();
    let table = this.placed.get(key);
    if (!table) {
      table = { address: this.top, values };
      this.placed.set(key, table);
      this.top += 4 * values.length;
    }
    const { address } = table;
    return (index) => within(load(shiftLeft(index, 2), address), min, max);
  }

  get contents(): Table[] {
    return [...this.placed.values()];
  }

  writeTo(memory: WebAssembly.Memory): void {
    writeTables(memory, this.placed.values());
  }
}
