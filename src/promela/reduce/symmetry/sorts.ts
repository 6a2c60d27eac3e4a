// How a permutation of the members acts on a state. A member is the set of processes that share one id, and is named by one of their pids.

import type { ProcessSnapshot, Snapshot } from "../../analysis/startup.js";
import type { ChannelType, Proctype, Variable } from "../../model/model.js";
import { endOf } from "../../model/traverse.js";
import type { Matrices } from "./matrices.js";
import { lengthsOf } from "./slots.js";

/** A value for each of some members. */
export type Family = ReadonlyMap<number, number>;

/** Where each member goes. One that is not listed stays. */
export type Permutation = ReadonlyMap<number, number>;

/** Says which values are ids. The families have no value in common. */
export class Sort {
  readonly key: string;
  readonly ids = new Map<number, readonly [Family, member: number]>();

  constructor(readonly families: readonly Family[]) {
    this.key = families.map((family) => [...family].join(" ")).join(";");
    for (const family of families) for (const [member, value] of family) this.ids.set(value, [family, member]);
  }

  image(value: number, permutation: Permutation): number {
    const id = this.ids.get(value);
    return id ? (id[0].get(permutation.get(id[1]) ?? id[1]) ?? Number.NaN) : value;
  }

  movedBy(permutation: Permutation): number[] {
    return this.families.flatMap((family) => [...permutation.keys()].flatMap((member) => family.get(member) ?? []));
  }
}

/** The generated code finds ids in a table, so those of one sort must lie this close together. */
export const MAX_ID_SPAN = 4096;

export const NO_IDS = new Sort([]);

/** The sorts of everything in a stored state. */
export interface Sorts {
  readonly pids: Sort;
  readonly channels: Sort;
  /** Their channels move with the indexes, and not by `channels`. */
  readonly matrices: Matrices;
  /** Of the ids of the global variables. */
  readonly names: Sort;
  /** The locations of a proctype, or of the claim. */
  locationsOf(proctype: Proctype | undefined): Sort;
  indexesOf(variable: Variable): readonly Sort[];
  fieldsOf(type: ChannelType): readonly Sort[];
  /** A local needs the location of its process. It is absent if the value makes no difference there, or is part of the code. */
  valuesOf(variable: Variable, location?: number): Sort | undefined;
}

/** Gives the cell that each cell of the variable moves to. */
function cellMap(variable: Variable, sorts: Sorts, permutation: Permutation): (cell: number) => number {
  const [indexes, lengths] = [sorts.indexesOf(variable), lengthsOf(variable)];
  return (cell) => {
    let to = 0;
    for (let dimension = lengths.length - 1, stride = 1; dimension >= 0; stride *= lengths[dimension--])
      to += stride * indexes[dimension].image(Math.floor(cell / stride) % lengths[dimension], permutation);
    return to;
  };
}

function permutedCells(
  cells: ArrayLike<number>,
  variable: Variable,
  values: Sort,
  sorts: Sorts,
  permutation: Permutation,
): string {
  const moved = cellMap(variable, sorts, permutation);
  const image = new Array<number>(cells.length);
  for (let cell = 0; cell < cells.length; cell++) image[moved(cell)] = values.image(cells[cell], permutation);
  return image.join();
}

/**
 * The permuted state, as a text for each global (`g` and its id), process (`p`) and channel (`c`).
 * A process from the pid `removedFrom` on is left out once it has ended.
 */
export function imageOf(state: Snapshot, sorts: Sorts, permutation: Permutation, removedFrom = Infinity): Map<string, string> {
  const image = new Map<string, string>();
  const textOf = (variable: Variable, cells: ArrayLike<number>, location?: number): string => {
    const values = sorts.valuesOf(variable, location);
    return values ? permutedCells(cells, variable, values, sorts, permutation) : "";
  };
  const processText = ({ proctype, location, values }: ProcessSnapshot): string =>
    [sorts.locationsOf(proctype).image(location, permutation), ...[...values].map((local) => textOf(...local, location))].join(
      ";",
    );
  for (const [variable, cells] of state.globals)
    image.set(`g${sorts.names.image(variable.id, permutation)}`, textOf(variable, cells));
  for (const [pid, process] of state.processes.entries())
    if (pid < removedFrom || process.location !== endOf(process.proctype))
      image.set(`p${sorts.pids.image(pid, permutation)}`, processText(process));
  for (const [index, { channel, messages }] of state.queues.entries()) {
    const fields = sorts.fieldsOf(channel.type);
    const texts = messages.map((message) => message.map((value, field) => fields[field].image(value, permutation)));
    const inMatrix = sorts.matrices.get(channel.variable)?.[cellMap(channel.variable, sorts, permutation)(channel.cell)];
    image.set(`c${inMatrix ?? sorts.channels.image(index + 1, permutation)}`, texts.join(";"));
  }
  return image;
}

/** The first part in which two images differ, other than those that are `ignored`. */
export function differenceOf(
  first: ReadonlyMap<string, string>,
  second: ReadonlyMap<string, string>,
  ignored?: ReadonlySet<string>,
): string | undefined {
  return [...first.keys(), ...second.keys()].find((part) => first.get(part) !== second.get(part) && !ignored?.has(part));
}
