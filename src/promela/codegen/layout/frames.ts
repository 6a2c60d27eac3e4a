// Code that finds processes in a state, the same way whether their code is specialised or shared.

import type { Code, CodeType, Effect, Int } from "../../../wasm/code.js";
import { bind, forRange, sequence, switchOn, when } from "../../../wasm/control.js";
import { above, add, int, not, outside, subtract, within } from "../../../wasm/integers.js";
import type { Proctype } from "../../model/model.js";
import type { Layout, ProcessLayout } from "./layout.js";

export interface Frame {
  readonly process: ProcessLayout;
  readonly pid: Int;
  /** What to add to a state's address before using the process's columns. */
  readonly offset: Int;
}

export function addressIn(state: Int, frame?: Frame): Int {
  return frame ? add(state, frame.offset) : state;
}

export function codeIn(state: Int, frame: Frame): Int {
  return frame.process.code.read(addressIn(state, frame));
}

/** The location of the process, which must be there. */
export function locationIn(state: Int, frame: Frame): Int {
  const { firstCode, proctype } = frame.process;
  return within(subtract(codeIn(state, frame), firstCode), 0, proctype.locations.length - 1);
}

export function frameOffset(layout: Layout, pid: Int): Int {
  return layout.plan.specialised ? int(0) : layout.system.tables.lookup(layout.frameOffsets, pid);
}

export function inFrame<R extends CodeType>(
  layout: Layout,
  process: ProcessLayout,
  pid: Int,
  body: (frame: Frame) => Code<R>,
): Code<R> {
  if (process.pid !== undefined) return body({ process, pid: int(process.pid), offset: int(0) });
  return bind(frameOffset(layout, pid), (offset) =>
    body({ process, pid: within(pid, 0, layout.processesByPid.length - 1), offset }),
  );
}

type Visit = (frame: Frame) => Effect;

function inSpecialisedSlot(layout: Layout, state: Int, pid: number, visit: Visit): Effect {
  const processes = layout.processesByPid[pid];
  const surely = processes.length === 1 && pid < layout.processCount.range.min;
  return sequence(
    processes.map((process) =>
      inFrame(layout, process, int(pid), (frame) => {
        const lastCode = process.firstCode + process.proctype.locations.length - 1;
        const body = visit(frame);
        return surely ? body : when(not(outside(codeIn(state, frame), process.firstCode, lastCode)), () => body);
      }),
    ),
  );
}

function inSharedSlot(layout: Layout, state: Int, pid: Int, visit: Visit): Effect {
  const { processes, system } = layout;
  return inFrame(layout, processes[0], pid, (frame) => {
    const cases = processes.map((process) => [process.proctype.id, () => visit({ ...frame, process })] as const);
    return switchOn(system.tables.lookup(system.proctypeByCode, codeIn(state, frame)), cases);
  });
}

/** Visits the process with this pid, if there is one. */
export function withProcess(layout: Layout, state: Int, anyPid: Int, visit: Visit): Effect {
  return bind(anyPid, (pid) => {
    if (!layout.plan.specialised) {
      return when(above(layout.processCount.read(state), pid), () => inSharedSlot(layout, state, pid, visit));
    }
    return switchOn(
      pid,
      layout.processesByPid.map((_, slot) => [slot, () => inSpecialisedSlot(layout, state, slot, visit)]),
    );
  });
}

export function eachProcess(layout: Layout, state: Int, order: "rising" | "falling", visit: Visit): Effect {
  if (layout.plan.specialised) {
    const visits = layout.processesByPid.map((_, pid) => inSpecialisedSlot(layout, state, pid, visit));
    return sequence(order === "rising" ? visits : visits.toReversed());
  }
  return bind(layout.processCount.read(state), (count) =>
    forRange(0, count, (index) =>
      bind(order === "rising" ? index : subtract(subtract(count, 1), index), (pid) => inSharedSlot(layout, state, pid, visit)),
    ),
  );
}

/** Visits the place for a new process, or does `noRoom`. */
export function withVacancy(layout: Layout, pid: Int, proctype: Proctype, visit: Visit, noRoom: () => Effect): Effect {
  const places = layout.processesByPid.map((processes) => processes.find((process) => process.proctype === proctype));
  if (layout.plan.specialised) {
    const cases = places.flatMap((process, slot) =>
      process ? [[slot, () => inFrame(layout, process, pid, visit)] as const] : [],
    );
    return switchOn(pid, cases, noRoom);
  }
  const full = [...places.map((process) => Number(!process)), 1];
  return sequence([
    when(layout.system.tables.lookup(full, pid), noRoom),
    inFrame(layout, layout.processes[proctype.id], pid, visit),
  ]);
}
