import type { Failure } from "../promela/codegen/round.js";
import { processesIn } from "../promela/interpreter/inspect.js";
import { retrace } from "../promela/interpreter/retrace.js";
import type { Run } from "../promela/interpreter/trail.js";

import type { ModelGraph } from "../store/model-graph.js";

interface Entry {
  readonly graph: ModelGraph;
  readonly state: number;
  readonly failure: Failure;
}

/** Two violations are the same if one statement fails in the same way, or the processes are stuck at the same places. */
function identityOf({ graph, state, failure: { fault } }: Entry): string {
  if (fault.span) return [fault.kind, fault.span.file.path, fault.span.start].join();
  const processes = processesIn(graph.stepper.layout, graph.stateOf(state));
  return [fault.message, ...processes.map(({ proctype, location }) => `${proctype.id}@${location.number}`)].join();
}

/** Lets a search go on past some distinct violations, and keeps them. */
export class Collector {
  private readonly entries = new Map<string, Run>();

  constructor(private room: number) {}

  /** From now on it only lets a search pass the violations that it has. */
  close(): void {
    this.room = this.entries.size;
  }

  /** A violation from an `ordered` graph has the shortest trail, so it replaces one from a probe. */
  watch<Graph extends ModelGraph>(graph: Graph, ordered: boolean): Graph {
    if (this.room === 0) return graph;
    const own = new Set<string>();
    graph.tolerates = (state, failure) => {
      const entry = { graph, state, failure };
      const identity = identityOf(entry);
      const known = this.entries.has(identity);
      if (!known && this.entries.size >= this.room) return false;
      // The steps are worked out at once, as a lossy store renumbers its states.
      if (!known || (ordered && !own.has(identity)))
        this.entries.set(identity, retrace(graph, { stem: graph.stemOf(state) }, failure));
      own.add(identity);
      return true;
    };
    return graph;
  }

  get runs(): Run[] {
    return [...this.entries.values()];
  }
}
