// Creating and removing processes, and initialising variables.

import type { Effect, Int } from "../../../wasm/code.js";
import { after, bind, bindAll, sequence, steps, times, when } from "../../../wasm/control.js";
import { add, atLeast, greater, int, multiply, or, within } from "../../../wasm/integers.js";
import { type Initialiser, MAX_CHANNELS, MAX_PROCESSES, type Proctype, type Scope, type Variable } from "../../model/model.js";
import { MAX_STATE_BYTES } from "../addresses.js";
import { addressIn, type Frame, withVacancy } from "../layout/frames.js";
import { columnsOf } from "../layout/layout.js";
import { labelBitsOf } from "../vector-layout.js";
import { channelCount } from "./channels.js";
import { cellOf, evaluate } from "./expressions.js";
import { writePriority } from "./remote.js";
import { placeOf, put, truncateFor } from "./stores.js";
import { calleeSite, checkedCall, errorIf, fail, globalArray, setGlobalArray } from "./support.js";
import type { Site, Target } from "./target.js";

interface Cells {
  readonly first: number;
  readonly count: number;
  readonly step: number;
}

/** Writes a value to the given cells, or to all. In a `fresh` scope the memory is still zero, which can save the write. */
export function fill(site: Site, variable: Variable, anyValue: Int, fresh: boolean, cells?: Cells): Effect {
  const { first, count, step } = cells ?? { first: 0, count: variable.cells, step: 1 };
  const { column, address, pid } = placeOf(site, variable);
  return bind(anyValue, (value) => {
    const admitted = site.target.admit(column, value, pid);
    if (fresh && column.isBlank(value)) return admitted;
    if (count === variable.cells && column.isBlank(value)) return steps(admitted, column.clear(address));
    return steps(
      admitted,
      times(count, (index) => column.write(address, add(multiply(index, step), first), value)),
    );
  });
}

export function initialise(outer: Site, { variable, values, cyclic, statement }: Initialiser): Effect {
  const site = { ...outer, statement };
  const used = values.slice(0, variable.cells);
  return sequence(
    used.map((expression, first) => {
      const left = variable.cells - first;
      const count = cyclic ? Math.ceil(left / used.length) : first === used.length - 1 ? left : 1;
      const value = truncateFor(site, variable, evaluate(site, expression));
      return fill(site, variable, value, false, { first, count, step: cyclic ? used.length : 1 });
    }),
  );
}

/** `given` variables are already set. Zero is only written where nothing else is, so that it widens no range. */
export function createScope(site: Site, scope: Scope, channelsBefore: Int, given: readonly Variable[] = []): Effect {
  const set = new Set([...given, ...[...scope.channels, ...scope.initialisers].map(({ variable }) => variable)]);
  return sequence([
    ...scope.variables.filter((variable) => !set.has(variable)).map((variable) => fill(site, variable, int(0), true)),
    ...scope.channels.map(({ variable, cell }, index) =>
      put(site.target, placeOf(site, variable), cell, add(channelsBefore, index + 1)),
    ),
    ...scope.initialisers.map((initialiser) => initialise(site, initialiser)),
  ]);
}

function createProcess(outer: Site, frame: Frame, priority: Int, channelsBefore: Int): Effect {
  const site = { ...outer, frame };
  const { target, state } = site;
  const { proctype, code, firstCode } = frame.process;
  const args = globalArray(target, "argument", proctype.parameters.length);
  const given = proctype.parameters.map(({ variable }) => variable);
  return steps(
    target.admitProcess(state, frame),
    code.write(addressIn(state, frame), 0, firstCode),
    writePriority(target, state, frame, priority),
    put(target, { column: target.layout.processCount, address: state }, 0, add(frame.pid, 1)),
    ...proctype.parameters.map((parameter, index) =>
      put(target, placeOf(site, parameter.variable), cellOf(site, parameter), args[index].value),
    ),
    createScope(site, proctype.locals, channelsBefore, given),
  );
}

function checkLabelRoom(site: Site, pid: Int): Effect {
  const { layout, switches } = site.target;
  return when(or(switches.fair, switches.fairOptions), () => {
    const { processes, groupOffsets } = labelBitsOf(layout.system);
    const isPast = processes < groupOffsets.length - 1 ? atLeast(pid, processes) : int(0);
    return when(isPast, () => fail(site, "limit", `with this much fairness, a run can have at most ${processes} processes`));
  });
}

/** Starts a process and gives its pid. */
export function spawn(site: Site, proctype: Proctype, args: readonly Int[], priority: number): Int {
  const { target, state } = site;
  const { layout, module } = target;
  const channels = proctype.locals.channels.length;
  const create = module.function(`run ${proctype.id}`, 3, "i32", (at, level, channelsBefore) => {
    const callee = calleeSite(target, at);
    const noRoom = (): Effect => fail(callee, "limit", `a state would be larger than the limit of ${MAX_STATE_BYTES} bytes`);
    return bind(layout.processCount.read(at), (pid) =>
      after(
        steps(
          checkLabelRoom(callee, pid),
          withVacancy(layout, pid, proctype, (frame) => createProcess(callee, frame, level, channelsBefore), noRoom),
        ),
        pid,
      ),
    );
  });
  const countChannels = module.function("count channels", 1, "i32", (at) => channelCount(target, at));
  const truncated = args.map((value, index) => truncateFor(site, proctype.parameters[index].variable, value));
  const tooMany = (test: Int, limit: string): Effect => errorIf(site, test, `this would make more than ${limit}`);
  return bindAll(truncated, (values) =>
    bind(channels > 0 ? countChannels(state) : int(0), (channelsBefore) =>
      after(
        steps(
          tooMany(atLeast(layout.processCount.read(state), MAX_PROCESSES), `${MAX_PROCESSES} processes`),
          tooMany(greater(add(channelsBefore, channels), MAX_CHANNELS), `${MAX_CHANNELS} channels`),
          setGlobalArray(target, "argument", values),
        ),
        within(checkedCall(site, create(state, priority, channelsBefore)), 0, MAX_PROCESSES),
      ),
    ),
  );
}

export function removeProcess(target: Target, state: Int, frame: Frame): Effect {
  const { process } = frame;
  return steps(
    put(target, { column: target.layout.processCount, address: state }, 0, frame.pid),
    sequence([process.code, process.priority, ...columnsOf(process)].map((column) => column.clear(addressIn(state, frame)))),
  );
}
