// `chan STDIN`. In a simulation it becomes a channel of capacity 1, which is filled when a process is about to use it.

import type { CheckConfig } from "../analysis/check-config.js";
import type { Action, ChannelType, Location, Model, Variable } from "../model/model.js";
import { allTransitions, expressionsOf, withOperands } from "../model/traverse.js";
import { processesIn } from "./inspect.js";
import type { State, Stepper } from "./stepper.js";

const END_OF_INPUT = -1;

/** Waits for more bytes. Gives none at the end of the input. */
export type Reader = () => Uint8Array;

/** The values that `STDIN` delivers: bytes, then -1 once. They are kept for trails and for stepping back. */
export class Input {
  readonly values: number[];

  /** Without a `reader`, nothing follows the `known` values. */
  constructor(
    known: readonly number[],
    public reader?: Reader,
  ) {
    this.values = [...known];
  }

  at(position: number): number | undefined {
    const { values, reader } = this;
    if (reader && position === values.length && values.at(-1) !== END_OF_INPUT) {
      const bytes = reader();
      for (const value of bytes.length > 0 ? bytes : [END_OF_INPUT]) values.push(value);
    }
    return values[position];
  }
}

export interface Stdin {
  readonly variable: Variable;
  readonly channelId: number;
  readonly input: Input;
}

interface ModelWithInput extends Model {
  readonly stdin?: Stdin;
}

export function stdinOf({ stdin }: ModelWithInput): Stdin | undefined {
  return stdin;
}

/** The model itself, unless it declares a bare `chan STDIN`. The new channel is the last global one, so the others keep their ids. */
export function withInput(model: Model, input: Input): ModelWithInput {
  const { globals, channelTypes } = model;
  const variable = globals.variables.find(
    ({ path, type }) => type.name === "chan" && path.length === 1 && path[0].name === "STDIN" && path[0].length === undefined,
  );
  if (!variable || [...globals.channels, ...globals.initialisers].some((given) => given.variable === variable)) return model;
  const type: ChannelType = { id: channelTypes.length, capacity: 1, fields: [{ name: "int", bits: 32, signed: true }] };
  const channels = [...globals.channels, { type, variable, cell: 0 }];
  return {
    ...model,
    globals: { ...globals, channels },
    channelTypes: [...channelTypes, type],
    stdin: { variable, channelId: channels.length, input },
  };
}

function usesChannel(action: Action, variable: Variable): boolean {
  return [action, ...withOperands(expressionsOf(action))].some((part) => "channel" in part && part.channel.variable === variable);
}

/** Fills `STDIN`. When it does so depends only on the states, so a replay gets its input at the same steps as its simulation. */
export class Feeder {
  private position = 0;
  private readonly readers: ReadonlySet<Location>;

  constructor(
    private readonly stepper: Stepper,
    private readonly config: CheckConfig,
    private readonly stdin: Stdin,
  ) {
    const reads = (location: Location): boolean =>
      allTransitions([location]).some(({ action }) => usesChannel(action, stdin.variable));
    this.readers = new Set(stepper.system.model.proctypes.flatMap(({ locations }) => locations.filter(reads)));
  }

  /** The values that it has delivered so far. */
  fed(): number[] {
    return this.stdin.input.values.slice(0, this.position);
  }

  feed(state: State): State {
    const { layout } = this.stepper;
    const { channelId, input } = this.stdin;
    if (layout.globals.queues[channelId - 1].length.valueIn(state, 0) > 0) return state;
    if (!processesIn(layout, state).some(({ location }) => this.readers.has(location))) return state;
    const value = input.at(this.position);
    if (value === undefined) return state;
    this.position++;
    return this.stepper.feed(this.config, state, channelId, value);
  }
}
