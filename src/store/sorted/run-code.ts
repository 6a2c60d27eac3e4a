import { type Module, ModuleBuilder } from "../../wasm/module.js";
import { Order } from "./order-code.js";
import { CursorCode } from "./read-code.js";
import type { Regions } from "./regions.js";
import { addSorting, type SortExports } from "./sort-code.js";
import { addUnion, type UnionExports } from "./union-code.js";
import { addWriting, type WriteExports } from "./write-code.js";

export interface RunExports extends SortExports, UnionExports, WriteExports {
  open(cursor: number): number;
  removeKnown(cursor: number, end: number): number;
}

export function runModule(regions: Regions, words: number): Module<RunExports> {
  const builder = new ModuleBuilder<RunExports>();
  const endPage = builder.import("endPage", 1, "none");
  const loading = { turnPage: builder.import("turnPage", 1, "i32"), seekPage: builder.import("seekPage", 2, "none") };
  const order = new Order(words);
  const cursors = new CursorCode(builder, regions, order, loading);
  addSorting(builder, regions, order, addWriting(builder, regions, order, endPage));
  addUnion(builder, regions, order, cursors);
  builder.export("open", 1, "i32", (cursor) => cursors.open(cursor));
  builder.export("removeKnown", 2, "i32", (cursor, end) => cursors.removeKnown(cursor, end));
  return builder.compile();
}
