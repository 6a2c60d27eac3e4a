// What makes a state space large: how many distinct values each part of the model takes in a sample of states.

import { nameOf, variableName } from "../promela/interpreter/describe.js";
import { channelsIn, type ProcessView, processesIn, valuesIn } from "../promela/interpreter/inspect.js";
import { channelName } from "../promela/interpreter/values.js";
import { processLabel } from "../promela/interpreter/wording.js";
import type { Variable } from "../promela/model/model.js";
import type { ModelGraph } from "./model-graph.js";
import { sampleOf } from "./model-graph.js";

const MOST_LISTED = 5;
/** Wide states get a smaller sample, as the user is waiting for the search to stop. */
const MOST_WORDS = 200_000;
/** Naming and tallying a variable costs about as much as this many words. */
const WORDS_PER_VARIABLE = 8;
const SAMPLED_STATES = { fewest: 20, most: 2000 };

export interface Varying {
  readonly name: string;
  /** How many distinct ones it took. */
  readonly values: number;
}

/** Each list starts with the most varied, and leaves out what never changed. */
export interface Variety {
  readonly sampledStates: number;
  /** An array counts as one value. A local is named as in `user[2]:x`. */
  readonly variables: readonly Varying[];
  /** The value of a channel is all that it holds. */
  readonly channels: readonly Varying[];
  /** The value of a process is its place and its locals. */
  readonly processes: readonly Varying[];
}

class Tally {
  private readonly seen = new Map<string, Set<string>>();

  note(name: string, value: string): string {
    this.seen.set(name, (this.seen.get(name) ?? new Set<string>()).add(value));
    return value;
  }

  get mostVaried(): Varying[] {
    const varying = [...this.seen].map(([name, { size }]) => ({ name, values: size })).filter(({ values }) => values > 1);
    return varying.sort((first, second) => second.values - first.values).slice(0, MOST_LISTED);
  }
}

/** There is none for states so wide that a sample would take long. */
export function varietyIn(graph: ModelGraph): Variety | undefined {
  const { layout } = graph.system.stepper;
  const typical = sampleOf(graph, 2).at(-1);
  if (!typical) return undefined;
  const scopes = [layout.system.model.globals, ...processesIn(layout, typical).map(({ proctype }) => proctype.locals)];
  const words = scopes.reduce((sum, { variables }) => sum + WORDS_PER_VARIABLE * variables.length, typical.length);
  const fitting = Math.floor(MOST_WORDS / words);
  if (fitting < 2) return undefined;
  const states = sampleOf(graph, Math.min(SAMPLED_STATES.most, Math.max(SAMPLED_STATES.fewest, fitting)));
  const [variables, channels, processes] = [new Tally(), new Tally(), new Tally()];
  for (const state of states) {
    const views = processesIn(layout, state);
    const prefixOf = (owner?: ProcessView): string => (owner ? `${processLabel(nameOf(owner))}:` : "");
    const noteAll = (scope: readonly Variable[], owner?: ProcessView): string[] =>
      scope.map((variable) =>
        variables.note(prefixOf(owner) + variableName(variable), valuesIn(layout, state, variable, owner).join()),
      );
    noteAll(layout.system.model.globals.variables);
    for (const view of views) {
      const locals = noteAll(view.proctype.locals.variables, view);
      processes.note(processLabel(nameOf(view)), [view.location.number, ...locals].join());
    }
    for (const { channel, owner, messages } of channelsIn(layout, state))
      channels.note(prefixOf(owner === undefined ? undefined : views[owner]) + channelName(channel), messages.join(";"));
  }
  return {
    sampledStates: states.length,
    variables: variables.mostVaried,
    channels: channels.mostVaried,
    processes: processes.mostVaried,
  };
}
