// Turns the flow graph of a `trace` or `notrace` into an automaton over events.
import type { Span } from "../../text/source.js";
import { type Flow, type FlowNode, Mark } from "./flow.js";
import { JumpResolver } from "./jumps.js";
import type { Trace, TraceEvent, TraceLocation } from "./model.js";

export function buildTrace(kind: Trace["kind"], span: Span, flow: Flow): Trace {
  const jumps = new JumpResolver();
  const indices = new Map([[jumps.skipJumps(flow.first), 0]]);
  const locations: TraceLocation[] = [];
  for (const node of indices.keys()) {
    const events: TraceEvent[] = [];
    let finished = false;
    let validEnd = false;
    // Only an event moves a trace, so it is at once wherever a jump or a `skip` leads from here.
    const places = new Set<FlowNode>([node]);
    for (const place of places) {
      validEnd ||= (place.marks & Mark.end) !== 0;
      for (const guard of jumps.guardsOf(place)) {
        const { form } = guard;
        const target = jumps.skipJumps(jumps.nextOf(guard));
        if (form.kind === "step" && form.action.kind === "receive" && form.direction) {
          const index = indices.get(target) ?? indices.size;
          indices.set(target, index);
          events.push({ direction: form.direction, channel: form.action.channel, patterns: form.action.patterns, target: index });
        } else if (guard.next) {
          places.add(target);
        } else {
          finished = true;
        }
      }
    }
    locations.push({ events, finished: finished && events.length === 0, validEnd: validEnd || finished, span: node.span });
  }
  return { kind, span, locations };
}
