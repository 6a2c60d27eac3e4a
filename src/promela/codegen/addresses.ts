import { MAX_PROCESSES, type Model } from "../model/model.js";

const MEGABYTE = 2 ** 20;

/** With every variable at its declared width. */
export const MAX_STATE_BYTES = 8 * MEGABYTE;
export const PROCESS_RECORD_BYTES = 128;
/** Room for a turn, a label and a header beside a state. */
const SNAPSHOT_SPARE_BYTES = 256;
const TABLE_BYTES = 32 * MEGABYTE;

/** The fixed part of every memory that generated code runs in. Pages that are never touched cost nothing. */
export interface Addresses {
  /** A byte per statement: whether it ran. */
  readonly executed: number;
  /** Two words per statement: a value that it truncated, and the key of the quantity that was too narrow. */
  readonly truncated: number;
  /** A byte per proctype and pid: whether there was such a process. */
  readonly processesSeen: number;
  /** Two words per key of a quantity: the range of its values. */
  readonly rangesSeen: number;
  /** Room for each pid while a stubborn set is sought. */
  readonly processRecords: number;
  /** A byte per pid: where its process was before the processes were sorted. */
  readonly formerPids: number;
  /** What the symbolic engine asks of a group, and which slots that reads. */
  readonly groupRun: number;
  readonly tables: number;
  readonly end: number;
}

/** Hands out cache lines, upwards from `start`. */
export function allocator(start: number): (bytes: number) => number {
  let top = start;
  return (bytes) => {
    const address = top;
    top += Math.ceil(bytes / 64) * 64;
    return address;
  };
}

export function assignAddresses(model: Model, quantityKeys: number): Addresses {
  const take = allocator(0);
  return {
    executed: take(model.statements.length),
    truncated: take(8 * model.statements.length),
    processesSeen: take(MAX_PROCESSES * model.proctypes.length),
    rangesSeen: take(8 * quantityKeys),
    processRecords: take(MAX_PROCESSES * PROCESS_RECORD_BYTES),
    formerPids: take(MAX_PROCESSES),
    groupRun: take(MEGABYTE),
    tables: take(TABLE_BYTES),
    end: take(0),
  };
}

/** One state each, to notice that a loop repeats. They follow the fixed addresses. */
export function snapshotsOf(layout: {
  readonly words: number;
  readonly system: { readonly addresses: Addresses };
}): Readonly<Record<"dStep" | "atomic" | "macroStep" | "end", number>> {
  const take = allocator(layout.system.addresses.end);
  const bytes = 4 * layout.words + SNAPSHOT_SPARE_BYTES;
  return { dStep: take(bytes), atomic: take(bytes), macroStep: take(bytes), end: take(0) };
}
