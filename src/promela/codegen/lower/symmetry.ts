// Symmetry reduction. Of the states that are permutations of each other, it picks the one to store: it copies the cells that can move
// and hashes them for their members, orders the members, and writes the cells back in their new places with their ids renamed.
// It depends on values alone, and never on the layout.

import type { Effect, Int } from "../../../wasm/code.js";
import { bind, choose, sequence, steps, when } from "../../../wasm/control.js";
import {
  add,
  and,
  atLeast,
  constantOf,
  equal,
  int,
  multiply,
  not,
  outside,
  shiftLeft,
  shiftRightUnsigned,
  subtract,
  within,
} from "../../../wasm/integers.js";
import { store } from "../../../wasm/memory.js";
import { endOf } from "../../model/traverse.js";
import { type Block, cellsIn, type Group, type IdTable, POSITION_BITS, type Symmetry } from "../../reduce/symmetry/tables.js";
import { locationIn } from "../layout/frames.js";
import { BlockCode, type Cell, eachIndex, groupsOf, numberOf } from "./blocks.js";
import { MemberOrder, mixed } from "./member-order.js";
import { isAt } from "./remote.js";
import { finalValue } from "./support.js";
import type { Target } from "./target.js";

const POSITION_MASK = 2 ** POSITION_BITS - 1;
/** An id is hashed as its family plus this, which no value in use is likely to be. */
const ID_TAG = 0x5bd1e995;
/** The code for this many blocks goes into one function. */
const BLOCKS_PER_FUNCTION = 16;

class Sorter {
  private readonly order: MemberOrder;
  /** Where each block's cells start among the copies. */
  private readonly starts: number[] = [];

  constructor(
    private readonly target: Target,
    private readonly symmetry: Symmetry,
  ) {
    this.order = new MemberOrder(target, symmetry);
    symmetry.blocks.reduce((start, block) => this.starts.push(start) && start + cellsIn(block), 0);
  }

  private codeOf(code: BlockCode, { tables, tableAt }: Block, { location }: Cell, value: Int): Int {
    const inTable = ({ min, codes }: IdTable): Int =>
      choose(
        outside(value, min, min + codes.length - 1),
        () => int(0),
        () => code.lookup(codes, within(subtract(value, min), 0, codes.length - 1)),
      );
    if (!tableAt || !location) return inTable(tables[0]);
    return bind(code.lookup(tableAt, location), (index) =>
      tables.reduce(
        (others: Int, table, own) =>
          choose(
            equal(index, own),
            () => inTable(table),
            () => others,
          ),
        int(0),
      ),
    );
  }

  /** The claim is left out of the hashes, so that partial order sees one state of the model whatever the claim's. */
  private read(code: BlockCode, block: Block, number: number): Effect {
    const { order } = this;
    const groups = groupsOf(block);
    return code.eachCell(block, false, (cell) => {
      const [first, ...others] = cell.indexes.map((index, axis) => add(index, groups[axis].first));
      const factor = (): Int => add(multiply(mixed(add(cell.offset, (number + 1) << 16)), 2), 1);
      const hash = (value: Int): Effect => {
        if (!first) return steps();
        if (others.length === 0) return order.hashes.add(first, multiply(value, factor()));
        return when(value, () =>
          sequence(others.map((other, axis) => order.link(first, other, add(multiply(value, factor()), axis)))),
        );
      };
      const hashId = (id: Int): Effect =>
        bind(add(shiftRightUnsigned(id, POSITION_BITS), ID_TAG), (tag) => {
          const [member, label] = [and(id, POSITION_MASK), subtract(multiply(tag, factor()), 1)];
          return first ? steps(hash(tag), order.link(first, member, label)) : order.hashes.add(member, label);
        });
      return bind(add(numberOf(block, cell.indexes, cell.offset), this.starts[number]), (copy) =>
        bind(cell.read(), (value) => {
          if (block.tables.length === 0) return steps(order.values.set(copy, value), hash(value));
          return bind(this.codeOf(code, block, cell, value), (id) =>
            steps(
              order.values.set(copy, value),
              order.codes.set(copy, id),
              block.place.kind === "claim"
                ? steps()
                : choose(
                    id,
                    () => hashId(id),
                    () => hash(value),
                  ),
            ),
          );
        }),
      );
    });
  }

  private write(code: BlockCode, block: Block, number: number): Effect {
    const { order, symmetry } = this;
    const groups = groupsOf(block);
    return code.eachCell(block, true, (cell) => {
      const sources = cell.indexes.map((index, axis) =>
        subtract(order.former.at(add(index, groups[axis].first)), groups[axis].first),
      );
      const renamed = (id: Int): Int =>
        code.lookup(symmetry.ids, add(shiftRightUnsigned(id, POSITION_BITS), order.next.at(and(id, POSITION_MASK))));
      return bind(add(numberOf(block, sources, cell.offset), this.starts[number]), (copy) =>
        cell.write(
          bind(block.tables.length > 0 ? order.codes.at(copy) : int(0), (id) =>
            choose(
              id,
              () => renamed(id),
              () => order.values.at(copy),
            ),
          ),
        ),
      );
    });
  }

  private eachBlock(name: "read" | "write", source: Int): Effect {
    const { target, symmetry } = this;
    const { blocks } = symmetry;
    const firsts = [...blocks.keys()].filter((number) => number % BLOCKS_PER_FUNCTION === 0);
    return sequence(
      firsts.map((first) =>
        target.module.function(`${name} blocks ${first}`, 1, "none", (state) => {
          const code = new BlockCode(target, symmetry, state);
          return sequence(
            blocks.slice(first, first + BLOCKS_PER_FUNCTION).map((block, index) => this[name](code, block, first + index)),
          );
        })(source),
      ),
    );
  }

  /** Members whose processes have ended go to the highest pids, where they can be removed, and those that are removed stay there. */
  private rankByEnds(code: BlockCode, state: Int, { first, size, roles }: Group): Effect {
    const removable = roles.filter((pids) => pids.some((pid) => pid >= this.symmetry.firstRemovable));
    const removed = 2 ** removable.length;
    return eachIndex(this.target, removable.length > 0 ? size : 0, (index) =>
      this.order.colours.set(
        add(index, first),
        finalValue(int(removed * removable.length), (rank) =>
          sequence(
            removable.map((pids, role) =>
              code.withFrame(pids, index, (frame) => {
                const hasEnded = equal(locationIn(state, frame), endOf(frame.process.proctype));
                return rank.set(add(rank.value, subtract(shiftLeft(hasEnded, role), removed)));
              }),
            ),
          ),
        ),
      ),
    );
  }

  /** The members that lack a process keep their places. */
  private pinUnstarted(code: BlockCode, state: Int, { first, size, roles }: Group): Effect {
    const { colours, hashes } = this.order;
    // Each member may start its processes in an order of its own.
    const lastPids = roles[0].map((_, member) => Math.max(...roles.map((pids) => pids[member])));
    return eachIndex(this.target, size, (index) =>
      when(atLeast(code.lookup(lastPids, index), this.target.layout.processCount.read(state)), () =>
        steps(colours.set(add(index, first), POSITION_MASK), hashes.set(add(index, first), shiftLeft(index, 16))),
      ),
    );
  }

  private noteFormerPids(code: BlockCode, { first, size, roles }: Group): Effect {
    const { formerPids } = this.target.layout.system.addresses;
    const note = (pids: readonly number[], index: Int): Effect =>
      store(code.lookup(pids, index), formerPids, code.lookup(pids, subtract(this.order.former.at(add(index, first)), first)), 8);
    return eachIndex(this.target, size, (index) => sequence(roles.map((pids) => note(pids, index))));
  }

  sort(state: Int): Effect {
    const { target, symmetry, order } = this;
    const { starter, groups } = symmetry;
    const code = new BlockCode(target, { ...symmetry, starter: starter && { ...starter, sortsEarly: true } }, state);
    const isStarting = finalValue(int(0), (found) =>
      starter
        ? code.withFrame([starter.pid], int(0), (frame) => found.set(isAt(target, state, frame, starter.isStarting)))
        : steps(),
    );
    const notesPids = !target.runsOn || constantOf(target.switches.fair) !== 0;
    return bind(starter ? isStarting : int(0), (early) =>
      when(starter?.sortsEarly ? int(1) : not(early), () =>
        steps(
          order.reset(),
          this.eachBlock("read", state),
          ...groups.map((group) => this.rankByEnds(code, state, group)),
          when(starter?.sortsEarly ? early : int(0), () =>
            sequence(groups.map((group) => this.pinUnstarted(code, state, group))),
          ),
          when(order.arrange(), () =>
            steps(this.eachBlock("write", state), ...(notesPids ? groups.map((group) => this.noteFormerPids(code, group)) : [])),
          ),
        ),
      ),
    );
  }
}

/** If it permutes the processes, it puts the pid that each had before at `formerPids`. A kernel does so only under fairness. */
export function sortProcesses(target: Target, source: Int): Effect {
  const { symmetry } = target.layout.system.reductions;
  if (!symmetry) return steps();
  return when(target.switches.symmetry, () =>
    target.module.function("sort processes", 1, "none", (state) => new Sorter(target, symmetry).sort(state))(source),
  );
}
