import { Header } from "../promela/codegen/layout/unpacked.js";
import { processesIn } from "../promela/interpreter/inspect.js";
import { type Failure, movesOf } from "../promela/interpreter/macro-step.js";
import { keyOf } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import type { ModelGraph } from "./model-graph.js";
import { runOf, stateOf } from "./model-graph.js";

interface Entry {
  readonly graph: ModelGraph;
  readonly state: number;
  readonly failure: Failure;
}

/** Two violations are the same if one statement fails in the same way, or the processes are stuck at the same places. */
function identityOf({ graph, state, failure: { fault } }: Entry): string {
  if (fault.span) return [fault.kind, fault.span.file.path, fault.span.start].join();
  const processes = processesIn(graph.system.stepper.layout, stateOf(graph, state));
  return [fault.message, ...processes.map(({ proctype, location }) => `${proctype.id}@${location.number}`)].join();
}

/** Lets a search go on past some distinct violations, and keeps them. */
export class Collector {
  private readonly entries = new Map<string, Run>();

  private isClosed = false;

  /** By a stored state and a state that fails in its next step: the paths between them, each with a number. */
  private readonly paths = new Map<string, Map<string, number>>();

  /** With `everyState`, violations are also distinct if their states differ. */
  constructor(
    private room: number,
    private readonly everyState = false,
  ) {}

  /** As in pan, each path through an `atomic` counts, even if they end in the same state. */
  private failingStateOf({ graph, state, failure: { failedState, path } }: Entry): string {
    const source = stateOf(graph, state);
    const failed = keyOf((failedState ?? source).slice().fill(0, 0, Header.body));
    const ends = keyOf(source) + failed;
    const numbers = this.paths.get(ends) ?? new Map<string, number>();
    const moves = movesOf(path)
      .map(({ mover, partner }) => [mover, partner])
      .join();
    if (!numbers.has(moves)) this.paths.set(ends, numbers.set(moves, numbers.size));
    return `${numbers.get(moves)} ${failed}`;
  }

  /** From now on it only lets a search pass the violations that it has. */
  close(): void {
    this.room = this.entries.size;
    this.isClosed = true;
  }

  /** A violation from an `ordered` graph has the shortest trail, so it replaces one from a probe. */
  watch(graph: ModelGraph, ordered: boolean): void {
    if (this.room === 0) return;
    const own = new Set<string>();
    graph.tolerates = (state, failure) => {
      const entry = { graph, state, failure };
      const identity = this.everyState ? `${identityOf(entry)} ${this.failingStateOf(entry)}` : identityOf(entry);
      const known = this.entries.has(identity);
      if (!known && this.entries.size >= this.room) return false;
      // The steps are worked out at once, as a lossy store renumbers its states.
      if (!known || (ordered && !this.isClosed && !own.has(identity)))
        this.entries.set(
          identity,
          graph.budget.finish(runOf(graph, { stem: graph.currentStem?.() ?? graph.budget.finish(graph.stemOf(state)) }, failure)),
        );
      own.add(identity);
      return true;
    };
  }

  get runs(): Run[] {
    return [...this.entries.values()];
  }
}
