// From a channel id to the operations on that channel: inline if the id is known, else through a jump table.

import type { Code, CodeType, Effect, Int } from "../../../wasm/code.js";
import { after, bind, both, choose, mutable, search, steps, switchOn, when } from "../../../wasm/control.js";
import {
  above,
  add,
  and,
  atMost,
  constantOf,
  greater,
  int,
  less,
  not,
  or,
  outside,
  shiftLeft,
  shiftRightUnsigned,
  subtract,
  within,
} from "../../../wasm/integers.js";
import { addressIn, eachProcess, frameOffset } from "../layout/frames.js";
import type { Layout, Queue } from "../layout/layout.js";
import { insertMessage, readField, removeMessage } from "./queues.js";
import { truncate } from "./stores.js";
import { errorIf, finalValue, globalArray, memoised, setGlobalArray, valueIf } from "./support.js";
import type { Site, Target } from "./target.js";

export interface ChannelView {
  readonly id: Int;
  readonly capacity: Int;
  readonly arity: Int;
  readonly length: Int;
  field(slot: Int, field: number): Int;
  /** Truncates to the types of the fields. There must be as many values as fields. */
  truncate(values: readonly Int[]): Int[];
  insert(values: readonly Int[], slot?: Int): Effect;
  remove(slot?: Int): Effect;
}

/** A handle is the index of a queue above the pid of its owner. */
const PID_BITS = 8;
const NO_HANDLE = -1;

interface ChannelTable {
  /** The owner's pid, or -1 for a global, of each channel whose id does not depend on which processes run. The index is id - 1. */
  readonly owners: readonly number[];
  readonly capacities: readonly number[];
  readonly arities: readonly number[];
}

const channelTableOf = memoised((layout: Layout): ChannelTable => {
  const owners = layout.globals.queues.map(() => -1);
  for (const [pid, processes] of layout.plan.specialised ? layout.processesByPid.entries() : []) {
    if (processes.length > 1 && processes.some(({ queues }) => queues.length > 0)) break;
    owners.push(...processes[0].queues.map(() => pid));
  }
  return {
    owners,
    capacities: layout.queues.map(({ type }) => type.capacity),
    arities: layout.queues.map(({ type }) => type.fields.length),
  };
});

/** The queue that an id always stands for, if any. */
export function fixedQueue(layout: Layout, id: Int): Queue | undefined {
  const known = constantOf(id);
  return known !== undefined && known >= 1 && known <= channelTableOf(layout).owners.length
    ? layout.queues[known - 1]
    : undefined;
}

export function channelCount({ layout }: Target, state: Int): Int {
  return finalValue(int(layout.globals.queues.length), (count) =>
    eachProcess(layout, state, "rising", ({ process }) =>
      when(int(process.queues.length), () => count.set(add(count.value, process.queues.length))),
    ),
  );
}

function findLocalChannel({ layout }: Target, state: Int, id: Int): Int {
  return search(NO_HANDLE, (found) =>
    mutable(subtract(id, layout.globals.queues.length + 1), (rest) =>
      eachProcess(layout, state, "rising", ({ process: { queues }, pid }) =>
        when(int(queues.length), () =>
          steps(
            when(above(queues.length, rest.value), () => found(or(shiftLeft(add(rest.value, queues[0].index), PID_BITS), pid))),
            rest.set(subtract(rest.value, queues.length)),
          ),
        ),
      ),
    ),
  );
}

function handleOf(target: Target, state: Int, id: Int): Int {
  const { layout, module } = target;
  const { owners } = channelTableOf(layout);
  const ownerAlive = (): Int => greater(layout.processCount.read(state), layout.system.tables.lookup(owners, subtract(id, 1)));
  const listed = owners.length === 0 ? int(0) : not(outside(id, 1, owners.length));
  return choose(
    valueIf(listed, ownerAlive),
    () => shiftLeft(subtract(id, 1), PID_BITS),
    () =>
      layout.queues.length === owners.length
        ? int(NO_HANDLE)
        : module.function("find channel", 2, "i32", (at, wanted) => findLocalChannel(target, at, wanted))(state, id),
  );
}

function knownChannel(site: Site, id: Int, queue: Queue): ChannelView {
  const { target, state } = site;
  const quantities = target.layout.system.quantities.channels[queue.type.id];
  return {
    id,
    capacity: int(queue.type.capacity),
    arity: int(queue.fields.length),
    length: queue.length.read(state),
    field: (slot, field) => readField(queue, state, slot, field),
    truncate: (values) => values.map((value, field) => truncate(site, quantities.fields[field], value)),
    insert: (values, slot) => insertMessage(target, queue, state, values, slot),
    remove: (slot) => removeMessage(target, queue, state, slot),
  };
}

function unknownChannel(site: Site, id: Int, handle: Int): ChannelView {
  const { target, state } = site;
  const { layout, module } = target;
  const { tables, quantities } = layout.system;
  const { capacities, arities } = channelTableOf(layout);
  const indexOf = (of: Int): Int => within(shiftRightUnsigned(of, PID_BITS), 0, Math.max(0, layout.queues.length - 1));
  const buffered = layout.queues.filter(({ type }) => type.capacity > 0);

  const dispatch = (queues: readonly Queue[], at: Int, of: Int, body: (queue: Queue, address: Int) => Effect): Effect => {
    const addressOf = (queue: Queue): Int => (queue.local ? add(at, frameOffset(layout, and(of, 0xff))) : addressIn(at));
    return switchOn(
      indexOf(of),
      queues.map((queue) => [queue.index, () => bind(addressOf(queue), (address) => body(queue, address))]),
    );
  };
  const query = (name: string, slot: Int, read: (queue: Queue, address: Int, slot: Int) => Int): Int =>
    module.function(name, 3, "i32", (at, of, where) =>
      search(0, (found) => dispatch(buffered, at, of, (queue, address) => found(read(queue, address, where)))),
    )(state, handle, slot);
  const change = (
    name: string,
    queues: readonly Queue[],
    slot: Int | undefined,
    body: (queue: Queue, address: Int, slot?: Int) => Effect,
  ): Effect =>
    module.function(slot ? `${name} at` : name, 3, "none", (at, of, where) =>
      dispatch(queues, at, of, (queue, address) => body(queue, address, slot && where)),
    )(state, handle, slot ?? 0);
  const withArity = (queues: readonly Queue[], arity: number): Queue[] => queues.filter(({ fields }) => fields.length === arity);

  const truncateField = (queues: readonly Queue[], field: number, value: Int): Int => {
    const quantityOf = ({ type }: Queue) => quantities.channels[type.id].fields[field];
    const shapes = queues.map((queue) => `${quantityOf(queue).type.bits} ${quantityOf(queue).type.signed}`);
    const distinct = [...new Set(shapes)];
    const shapeByQueue = layout.queues.map(() => 0);
    for (const [position, queue] of queues.entries()) shapeByQueue[queue.index] = distinct.indexOf(shapes[position]);
    const truncated = (shape: number, bound: Int): Int =>
      truncate(site, quantityOf(queues[shapes.indexOf(distinct[shape])]), bound);
    if (distinct.length <= 1) return distinct.length === 0 ? value : truncated(0, value);
    return bind(value, (bound) =>
      search(0, (found) =>
        switchOn(
          tables.lookup(shapeByQueue, indexOf(handle)),
          distinct.map((_, shape) => [shape, () => found(truncated(shape, bound))]),
        ),
      ),
    );
  };

  const longest = buffered.reduce((most, { length }) => Math.max(most, length.range.max), 0);
  const lengthCall = (): Int => query("length", int(0), (queue, address) => queue.length.read(address));
  return {
    id,
    capacity: tables.lookup(capacities, indexOf(handle)),
    arity: tables.lookup(arities, indexOf(handle)),
    length: longest === 0 ? int(0) : within(lengthCall(), 0, longest),
    field: (slot, field) => query(`field ${field}`, slot, (queue, address, where) => readField(queue, address, where, field)),
    truncate: (values) => values.map((value, field) => truncateField(withArity(layout.queues, values.length), field, value)),
    insert: (values, slot) => {
      const passed = globalArray(target, "message", values.length).map(({ value }) => value);
      const insert = (queue: Queue, address: Int, where?: Int): Effect => insertMessage(target, queue, address, passed, where);
      return steps(
        setGlobalArray(target, "message", values),
        change(`insert ${values.length}`, withArity(buffered, values.length), slot, insert),
      );
    },
    remove: (slot) => change("take", buffered, slot, (queue, address, where) => removeMessage(target, queue, address, where)),
  };
}

export function withChannel<R extends CodeType>(site: Site, anyId: Int, body: (channel: ChannelView) => Code<R>): Code<R> {
  const { target, state } = site;
  const describe = (id: number): string =>
    id === 0 ? "this chan variable holds no channel" : `channel ${id} does not exist; a local channel goes away with its process`;
  return bind(anyId, (id) => {
    const queue = fixedQueue(target.layout, id);
    if (queue) {
      const ownerGone = atMost(target.layout.processCount.read(state), channelTableOf(target.layout).owners[queue.index]);
      return after(errorIf(site, ownerGone, describe, id), body(knownChannel(site, id, queue)));
    }
    return bind(handleOf(target, state, id), (handle) =>
      after(errorIf(site, less(handle, 0), describe, id), body(unknownChannel(site, id, handle))),
    );
  });
}

export function isRendezvous(channel: ChannelView): Int {
  return not(channel.capacity);
}

export function isFull(channel: ChannelView): Int {
  return both(channel.capacity, () => not(less(channel.length, channel.capacity)));
}
