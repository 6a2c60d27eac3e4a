// Symmetry reduction. Sorts interchangeable processes, so that states that are permutations of each other are stored once.

import type { Effect, Int } from "../../../wasm/code.js";
import {
  after,
  bind,
  bindAll,
  both,
  mutable,
  repeatWhile,
  search,
  sequence,
  steps,
  switchOn,
  times,
  when,
} from "../../../wasm/control.js";
import {
  add,
  equal,
  greater,
  int,
  less,
  multiply,
  notEqual,
  or,
  select,
  shiftLeft,
  shiftRightUnsigned,
  subtract,
  xor,
} from "../../../wasm/integers.js";
import { load, store } from "../../../wasm/memory.js";
import { endOf, rowsOf } from "../../model/traverse.js";
import type { PidUse, SymmetricGroup } from "../../reduce/reductions.js";
import type { Column } from "../layout/column.js";
import { addressIn, type Frame, inFrame, locationIn } from "../layout/frames.js";
import { columnOf, type Layout } from "../layout/layout.js";
import { put } from "./stores.js";
import { valueIf } from "./support.js";
import type { Target } from "./target.js";

/** Consecutive cells that move with a process when it is permuted. */
interface CellRange {
  readonly column: Column;
  readonly address: Int;
  readonly first: Int;
  readonly cells: number;
}

function cellsOwnedBy(layout: Layout, { locals, arrays }: SymmetricGroup, state: Int, frame: Frame): CellRange[] {
  const row = ({ variable, offset }: PidUse): CellRange => {
    const cells = variable.cells / (rowsOf(variable) ?? 1);
    return { column: columnOf(layout.globals, variable), address: state, first: multiply(add(frame.pid, offset), cells), cells };
  };
  const address = addressIn(state, frame);
  return [
    ...locals.map((variable) => ({ column: columnOf(frame.process, variable), address, first: int(0), cells: variable.cells })),
    ...arrays.map(row),
  ];
}

/** Exchanges two neighbours if they are out of order, and gives whether it did. */
function orderPair(target: Target, group: SymmetricGroup, state: Int, frames: readonly [Frame, Frame]): Int {
  const { layout } = target;
  const [lower, upper] = frames.map((frame) => cellsOwnedBy(layout, group, state, frame));
  const eachCell = (visit: (values: readonly Int[], write: (first: Int, second: Int) => Effect) => Effect): Effect =>
    sequence(
      lower.map((mine, index) =>
        times(mine.cells, (cell) => {
          const both = [mine, upper[index]];
          const write = (...values: Int[]): Effect =>
            sequence(both.map(({ column, address, first }, side) => column.write(address, add(first, cell), values[side])));
          return bindAll(
            both.map(({ column, address, first }) => column.read(address, add(first, cell))),
            (values) => visit(values, write),
          );
        }),
      ),
    );
  // Finished processes sort to the highest pids, where they can be removed.
  const { proctype } = frames[0].process;
  const end = endOf(proctype);
  const rankOf = (location: Int): Int => (end < 0 ? location : select(equal(location, end), proctype.locations.length, location));

  return bindAll(
    frames.map((frame) => locationIn(state, frame)),
    (places) => {
      const isOutOfOrder = search(0, (found) => {
        const decide = ([first, second]: readonly Int[]): Effect =>
          when(notEqual(first, second), () => found(greater(first, second)));
        const isOwner = ({ variable, offset }: PidUse): Int[] =>
          frames.map(({ pid }) => equal(columnOf(layout.globals, variable).read(state), add(pid, offset)));
        return steps(decide(places.map(rankOf)), eachCell(decide), ...group.owners.map((owner) => decide(isOwner(owner))));
      });
      const rename = ({ variable, offset }: PidUse): Effect => {
        const column = columnOf(layout.globals, variable);
        const [first, second] = frames.map(({ pid }) => add(pid, offset));
        return bind(column.read(state), (owner) =>
          when(xor(equal(owner, first), equal(owner, second)), () =>
            put(target, { column, address: state }, 0, select(equal(owner, first), second, first)),
          ),
        );
      };
      const exchange = steps(
        ...frames.map((frame, side) =>
          frame.process.code.write(addressIn(state, frame), 0, add(places[1 - side], frame.process.firstCode)),
        ),
        eachCell(([first, second], write) => write(second, first)),
        ...group.owners.map(rename),
        target.noteExchange(frames[0].pid),
      );
      return valueIf(isOutOfOrder, () => after(exchange, int(1)));
    },
  );
}

function orderAt(target: Target, group: SymmetricGroup, state: Int, pid: Int): Int {
  const { layout } = target;
  const pairAt = (slot: number, lowerPid: Int): Int => {
    const [lower, upper] = [slot, slot + 1].map(
      (at) => layout.processesByPid[at].filter(({ proctype }) => proctype.id === group.proctype)[0],
    );
    return inFrame(layout, lower, lowerPid, (first) =>
      inFrame(layout, upper, add(lowerPid, 1), (second) => orderPair(target, group, state, [first, second])),
    );
  };
  if (!layout.plan.specialised) return pairAt(group.first, pid);
  const slots = Array.from({ length: group.last - group.first }, (_, index) => group.first + index);
  return search(0, (found) =>
    switchOn(
      pid,
      slots.map((slot) => [slot, () => found(pairAt(slot, int(slot)))]),
    ),
  );
}

/** Gnome sort, which suits a list in which only the mover is out of place. */
function sortGroup(target: Target, group: SymmetricGroup, source: Int): Effect {
  return target.module.function(`sort ${group.proctype}`, 1, "none", (state) =>
    bind(subtract(target.layout.processCount.read(state), 1), (top) =>
      mutable(int(group.first), (next) =>
        repeatWhile(
          both(less(next.value, group.last), () => less(next.value, top)),
          () =>
            bind(next.value, (pid) =>
              next.set(
                select(
                  both(orderAt(target, group, state, pid), () => greater(pid, group.first)),
                  subtract(pid, 1),
                  add(pid, 1),
                ),
              ),
            ),
        ),
      ),
    ),
  )(source);
}

/** Records that the processes with this pid and the next have changed places. */
export function exchangeFormerPids({ system }: Layout, pid: Int): Effect {
  const { formerPids } = system.addresses;
  return bind(load(pid, formerPids, 16), (pair) =>
    store(pid, formerPids, or(shiftLeft(pair, 8), shiftRightUnsigned(pair, 8)), 16),
  );
}

export function sortProcesses(target: Target, state: Int): Effect {
  const { symmetry = [] } = target.layout.system.reductions;
  return when(target.switches.symmetry, () => sequence(symmetry.map((group) => sortGroup(target, group, state))));
}
