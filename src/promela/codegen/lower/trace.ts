// The model's `trace` or `notrace`, which moves with each send and receive that it watches.

import type { Effect, Int } from "../../../wasm/code.js";
import { after, both, choose, discard, mutable, sequence, some, steps, switchOn, when } from "../../../wasm/control.js";
import { atLeast, equal, int, less, not } from "../../../wasm/integers.js";
import type { Trace, TraceEvent } from "../../model/model.js";
import { matches, read } from "./expressions.js";
import { calleeSite, checkedCall, fail, globalArray, setGlobalArray } from "./support.js";
import type { Site } from "./target.js";

function advance(site: Site, trace: Trace, direction: TraceEvent["direction"], id: Int, arity: number): Effect {
  const { target, state } = site;
  const column = target.layout.trace;
  const fields = globalArray(target, "event", arity);
  const retired = trace.locations.length;
  const violate = (message: string): Effect =>
    target.fail({ kind: "trace", span: trace.span, describe: () => message }, int(0), site.abandon);
  const onThisChannel = (event: TraceEvent): Int => equal(read(site, event.channel), id);
  const fits = (event: TraceEvent): Int =>
    both(onThisChannel(event), () => matches(site, event.patterns, (field) => fields[field]?.value ?? int(0)));
  const eventsAt = trace.locations.map(({ events }) => events.filter((event) => event.direction === direction));

  const stepFrom = (events: readonly TraceEvent[]): Effect =>
    mutable(int(-1), (next) => {
      const take = (event: TraceEvent): Effect =>
        steps(
          when(atLeast(next.value, 0), () => violate(`two options of the ${trace.kind} match this ${direction}`)),
          next.set(int(event.target)),
        );
      const finishes = some(events, (event) =>
        both(int(Number(trace.locations[event.target].finished)), () => equal(next.value, event.target)),
      );
      return steps(
        sequence(events.map((event) => when(fits(event), () => take(event)))),
        trace.kind === "notrace" ? when(finishes, () => violate("the messages match the notrace to its end")) : steps(),
        choose(
          less(next.value, 0),
          () =>
            trace.kind === "trace" ? violate(`the trace does not allow this ${direction} here`) : column.write(state, 0, retired),
          () => column.write(state, 0, next.value),
        ),
      );
    });

  return when(some(eventsAt.flat(), onThisChannel), () =>
    switchOn(
      column.read(state),
      eventsAt.map((events, location) => [location, () => stepFrom(events)]),
    ),
  );
}

export function followTrace(site: Site, direction: TraceEvent["direction"], id: Int, values: readonly Int[]): Effect {
  const { target, state } = site;
  const { trace } = target.layout.system.model;
  if (!trace) return steps();
  return when(target.switches.trace, () => {
    const follow = target.module.function(`trace ${direction} ${values.length}`, 2, "i32", (at, channel) =>
      after(advance(calleeSite(target, at), trace, direction, channel, values.length), int(0)),
    );
    return steps(setGlobalArray(target, "event", values), discard(checkedCall(site, follow(state, id))));
  });
}

/** When the system sticks with processes left, a `trace` must be at its end or at an end label. So must a `notrace` that still watches. */
export function checkTraceEnd(site: Site): Effect {
  const { target, state } = site;
  const { system, processCount, trace: column } = target.layout;
  const { trace } = system.model;
  if (!trace) return steps();
  const mayEnd = [...trace.locations.map(({ finished, validEnd }) => Number(finished || validEnd)), 1];
  const unfinished = both(processCount.read(state), () => not(system.tables.lookup(mayEnd, column.read(state))));
  return when(
    both(target.switches.trace, () => unfinished),
    () => fail(site, "invalid-end-state", `no process can move, and the ${trace.kind} is neither finished nor at an end label`),
  );
}
