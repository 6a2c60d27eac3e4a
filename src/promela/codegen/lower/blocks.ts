// Code that visits the cells of a block, wherever the layout has them.

import type { Effect, Int } from "../../../wasm/code.js";
import { bind, forRange, sequence, steps, switchOn, times, when } from "../../../wasm/control.js";
import { add, constantOf, int, less, multiply } from "../../../wasm/integers.js";
import type { Block, Group, Place, Symmetry } from "../../reduce/symmetry/tables.js";
import { addressIn, type Frame, inFrame, locationIn } from "../layout/frames.js";
import { columnOf, type ScopeLayout } from "../layout/layout.js";
import { put, type Place as StoredPlace } from "./stores.js";
import type { Target } from "./target.js";

/** One cell of a block. */
export interface Cell {
  /** For the block's owner and each of its axes, a member's index in the group. */
  readonly indexes: readonly Int[];
  /** Into the block's `offsets`. */
  readonly offset: Int;
  /** Of its process, if it is a local. */
  readonly location?: Int;
  read(): Int;
  write(value: Int): Effect;
}

interface Access extends StoredPlace {
  readonly location?: Int;
  /** What the column holds more than the value. */
  readonly bias?: number;
  /** For a field of a channel, how many cells are in use. */
  readonly length?: Int;
}

export function groupsOf({ owner, axes }: Block): Group[] {
  return [...(owner ? [owner] : []), ...axes.map(({ group }) => group)];
}

/** The number of a cell within its block. */
export function numberOf(block: Block, indexes: readonly Int[], offset: Int): Int {
  const row = groupsOf(block).reduce((outer: Int, { size }, axis) => add(multiply(outer, size), indexes[axis]), int(0));
  return add(multiply(row, block.offsets.length), offset);
}

/** Code for each pid gets constant indexes. Shared code is small, and loops. */
export function eachIndex({ layout }: Target, count: number, visit: (index: Int) => Effect): Effect {
  if (count > 1 && !layout.plan.specialised) return forRange(0, count, visit);
  return sequence(Array.from({ length: count }, (_, index) => visit(int(index))));
}

export class BlockCode {
  constructor(
    private readonly target: Target,
    private readonly symmetry: Symmetry,
    private readonly state: Int,
  ) {}

  lookup(values: readonly number[], index: Int): Int {
    return this.target.layout.system.tables.lookup(values, index);
  }

  /** Visits the process with the pid `pids[index]`, if it is there. */
  withFrame(pids: readonly number[], index: Int, visit: (frame: Frame) => Effect): Effect {
    const { layout } = this.target;
    const { proctypes, firstRemovable, starter } = this.symmetry;
    const known = constantOf(index);
    if (known === undefined && pids.some((pid) => proctypes[pid] !== proctypes[pids[0]]))
      return this.byIndex(pids, index, (_, own) => this.withFrame(pids, int(own), visit));
    const own = known === undefined ? pids : [pids[known]];
    const process = layout.processesByPid[own[0]]?.find(({ proctype }) => proctype.id === proctypes[own[0]]);
    if (!process) return steps();
    const isThere = !starter?.sortsEarly && own.every((pid) => pid < firstRemovable);
    return bind(this.lookup(pids, index), (pid) =>
      when(isThere ? int(1) : less(pid, layout.processCount.read(this.state)), () => inFrame(layout, process, pid, visit)),
    );
  }

  private byIndex<Item>(items: readonly Item[], index: Int, visit: (item: Item, index: number) => Effect): Effect {
    return switchOn(
      index,
      items.map((item, own) => [own, () => visit(item, own)]),
    );
  }

  private withQueue(id: number, field: number | undefined, visit: (access: Access) => Effect): Effect {
    const { owner, index } = this.symmetry.queues[id - 1];
    const inScope = ({ queues }: ScopeLayout, address: Int): Effect => {
      const { length, fields } = queues[index];
      if (field === undefined) return visit({ column: length, address });
      return bind(length.read(address), (used) => visit({ column: fields[field], address, length: used }));
    };
    if (owner === undefined) return inScope(this.target.layout.globals, this.state);
    return this.withFrame([owner], int(0), (frame) => inScope(frame.process, addressIn(this.state, frame)));
  }

  private withAccess(place: Place, index: Int, visit: (access: Access) => Effect): Effect {
    const { state } = this;
    const { layout } = this.target;
    switch (place.kind) {
      case "global":
        return this.byIndex(place.variables, index, (variable) =>
          visit({ column: columnOf(layout.globals, variable), address: state }),
        );
      case "local":
        return this.withFrame(place.pids, index, (frame) => {
          const column = columnOf(frame.process, frame.process.proctype.locals.variables[place.index]);
          return visit({ column, address: addressIn(state, frame), pid: frame.pid, location: locationIn(state, frame) });
        });
      case "location":
        return this.withFrame(place.pids, index, (frame) =>
          visit({ column: frame.process.code, address: addressIn(state, frame), bias: frame.process.firstCode }),
        );
      case "queue":
        return this.byIndex(place.channels, index, (id) => this.withQueue(id, place.field, visit));
      case "claim":
        return visit({ column: layout.claim, address: state, bias: layout.system.claims[0].firstCode });
    }
  }

  /** With `erases`, the unused cells of a channel are cleared first. Its length must be up to date. */
  eachCell(block: Block, erases: boolean, visit: (cell: Cell) => Effect): Effect {
    const { owner, axes, offsets, place } = block;
    const alongAxes = (
      indexes: readonly Int[],
      first: Int,
      inner: (indexes: readonly Int[], first: Int) => Effect,
      axis = 0,
    ): Effect => {
      if (axis === axes.length) return inner(indexes, first);
      const { group, offsets: rows } = axes[axis];
      const next = (index: Int): Effect => alongAxes([...indexes, index], add(first, this.lookup(rows, index)), inner, axis + 1);
      return this.target.layout.plan.specialised ? times(group.size, next) : forRange(0, group.size, next);
    };
    const inColumn = (access: Access, indexes: readonly Int[], first: Int): Effect => {
      const { column, address, location, length, bias = 0 } = access;
      const atOffset = (offset: Int): Effect =>
        bind(length ? offset : add(first, this.lookup(offsets, offset)), (cell) =>
          visit({
            indexes,
            offset,
            location,
            read: () => add(column.read(address, cell), -bias),
            write: (value) => put(this.target, access, cell, add(value, bias)),
          }),
        );
      return length
        ? steps(erases ? column.clear(address) : steps(), forRange(0, length, atOffset))
        : times(offsets.length, atOffset);
    };
    return eachIndex(this.target, owner?.size ?? 1, (index) => {
      const outer = owner ? [index] : [];
      if (place.kind === "queue")
        return alongAxes(outer, index, (indexes, queue) =>
          this.withAccess(place, queue, (access) => inColumn(access, indexes, int(0))),
        );
      return this.withAccess(place, index, (access) =>
        alongAxes(outer, int(0), (indexes, first) => inColumn(access, indexes, first)),
      );
    });
  }
}
