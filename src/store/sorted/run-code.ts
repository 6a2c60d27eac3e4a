// The module that sorts, writes and reads the states of one width.
import { mutables, repeatWhile, steps } from "../../wasm/control.js";
import { add, less } from "../../wasm/integers.js";
import { type Module, ModuleBuilder } from "../../wasm/module.js";
import { Order } from "./order-code.js";
import { CursorCode } from "./read-code.js";
import type { Regions } from "./regions.js";
import { addSorting, type SortExports } from "./sort-code.js";
import { addUnion, type UnionExports } from "./union-code.js";
import { endBlock, writeRecord } from "./write-code.js";

export interface RunExports extends SortExports, UnionExports {
  /** Gives a writer the records between two addresses. */
  write(writer: number, from: number, to: number): void;
  endBlock(writer: number): void;
  open(cursor: number): number;
  removeKnown(cursor: number, end: number): number;
}

export function runModule(regions: Regions, words: number): Module<RunExports> {
  const builder = new ModuleBuilder<RunExports>();
  const endPage = builder.import("endPage", 1, "none");
  const loading = { turnPage: builder.import("turnPage", 1, "i32"), seekPage: builder.import("seekPage", 2, "none") };
  const order = new Order(words);
  const cursors = new CursorCode(builder, regions, order, loading);
  const write = builder.function("writeRecord", 2, "none", (writer, record) =>
    writeRecord(regions, order, endPage, writer, record),
  );
  addSorting(builder, regions, order, write);
  addUnion(builder, regions, order, cursors);
  builder.export("write", 3, "none", (writer, from, to) =>
    mutables([from], (at) =>
      repeatWhile(less(at.value, to), () => steps(write(writer, at.value), at.set(add(at.value, order.recordBytes)))),
    ),
  );
  builder.export("endBlock", 1, "none", (writer) => endBlock(regions, writer));
  builder.export("open", 1, "i32", (cursor) => cursors.open(cursor));
  builder.export("removeKnown", 2, "i32", (cursor, end) => cursors.removeKnown(cursor, end));
  return builder.compile();
}
