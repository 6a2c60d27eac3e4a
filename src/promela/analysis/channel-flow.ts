// Which channels each channel variable can hold. It follows copies, parameters and messages, in any order.

import { append } from "../model/lists.js";
import type { Action, Channel, ChannelType, Expression, Location, Model, Reference, Variable } from "../model/model.js";
import { allExpressions, allTransitions, endOf } from "../model/traverse.js";
import { isMessage, openersOf } from "./queries.js";

export interface Holding {
  readonly channels: ReadonlySet<Channel>;
  /** Whether it may also hold something that is not a channel, or no longer is. */
  readonly doubtful: boolean;
}

/** A variable, or a field of the messages of one type of channel. */
export type Carrier = Variable | string;

export const fieldOf = ({ id }: ChannelType, index: number): Carrier => `${id} ${index}`;

const NO_CHANNEL: Holding = { channels: new Set(), doubtful: true };
const holdsChannels = ({ type }: Variable): boolean => type.name === "chan";

function unite(holdings: readonly Holding[]): Holding {
  return {
    channels: new Set(holdings.flatMap(({ channels }) => [...channels])),
    doubtful: holdings.some(({ doubtful }) => doubtful),
  };
}

export class ChannelFlow {
  private readonly held = new Map<Carrier, Holding>();
  private readonly declared = new Map<Variable, Channel[]>();
  private readonly known = new Map<Reference, Holding>();
  /** A number can be any channel's id. */
  private readonly anything: Holding;
  /** What the id of a local channel may come to mean once its process is gone. */
  private readonly stale?: Holding;
  private changed = true;

  constructor(
    model: Model,
    private readonly written: ReadonlySet<Variable>,
  ) {
    const scopes = [model.globals, ...model.proctypes.map(({ locals }) => locals)];
    const channels = scopes.flatMap((scope) => scope.channels);
    const runs = allExpressions(model).filter((expression) => expression.kind === "run");
    this.anything = { channels: new Set(channels), doubtful: true };
    if (model.proctypes.some((proctype) => proctype.locals.channels.length > 0 && endOf(proctype) >= 0)) {
      this.stale = { channels: new Set(runs.length > 0 ? channels.slice(model.globals.channels.length) : []), doubtful: true };
    }
    for (const channel of channels) append(this.declared, channel.variable, channel);

    const initialisers = scopes.flatMap((scope) => scope.initialisers);
    const started = model.proctypes.filter((proctype) => !model.initialProcesses.includes(proctype));
    const given = new Set([...initialisers, ...started.flatMap(({ parameters }) => parameters)].map(({ variable }) => variable));
    for (const variable of model.variables.filter(holdsChannels)) {
      const own = this.declared.get(variable) ?? [];
      this.held.set(variable, { channels: new Set(own), doubtful: own.length < variable.cells && !given.has(variable) });
    }
    const actions = model.proctypes.flatMap(({ locations }) => allTransitions(locations).map(({ action }) => action));
    while (this.changed) {
      this.changed = false;
      this.known.clear();
      this.follow({ kind: "initialise", initialisers });
      for (const action of actions) this.follow(action);
      for (const { proctype, args } of runs)
        for (const [index, value] of args.entries()) this.assign(model.proctypes[proctype].parameters[index].variable, value);
    }
  }

  of(reference: Reference): Holding {
    const holding = this.known.get(reference) ?? this.resolve(reference);
    this.known.set(reference, holding);
    return holding;
  }

  typesOf(reference: Reference): ChannelType[] {
    return [...new Set([...this.of(reference).channels].map(({ type }) => type))];
  }

  mayRendezvous(action: Action): boolean {
    return isMessage(action) && this.typesOf(action.channel).some(({ capacity }) => capacity === 0);
  }

  /** The rendezvous receives that a process offers while it is at this location. */
  listenersAt({ transitions }: Location): Reference[] {
    return transitions
      .flatMap(openersOf)
      .flatMap(({ action }) => (action.kind === "receive" && this.mayRendezvous(action) ? [action.channel] : []));
  }

  private resolve({ variable, subscripts }: Reference): Holding {
    const own = this.declared.get(variable);
    if (own?.length === variable.cells && !this.written.has(variable)) {
      const cell = subscripts.reduce(
        (outer, { index, length }) => outer * length + (index.kind === "constant" ? index.value : Number.NaN),
        0,
      );
      return { channels: new Set(own.filter((channel) => Number.isNaN(cell) || channel.cell === cell)), doubtful: false };
    }
    const holding = this.held.get(variable) ?? this.anything;
    const mayBeStale = [...holding.channels].some((channel) => channel.variable.owner !== undefined);
    return mayBeStale && this.stale ? unite([holding, this.stale]) : holding;
  }

  private holdingOf(value: Expression): Holding {
    if (value.kind === "variable") return this.of(value.reference);
    if (value.kind === "conditional") return unite([this.holdingOf(value.ifTrue), this.holdingOf(value.ifFalse)]);
    return value.kind === "constant" && value.value === 0 ? NO_CHANNEL : this.anything;
  }

  private add(carrier: Carrier, more: Holding | undefined): void {
    const before = this.held.get(carrier);
    if (!more) return;
    const after = unite(before ? [before, more] : [more]);
    this.changed ||= after.channels.size !== before?.channels.size || after.doubtful !== before.doubtful;
    this.held.set(carrier, after);
  }

  private assign(variable: Variable, value: Expression): void {
    if (holdsChannels(variable)) this.add(variable, this.holdingOf(value));
  }

  private follow(action: Action): void {
    if (action.kind === "assign") this.assign(action.target.variable, action.value);
    if (action.kind === "initialise") {
      for (const { variable, values } of action.initialisers) for (const value of values) this.assign(variable, value);
    }
    if (!isMessage(action)) return;
    for (const type of this.typesOf(action.channel)) {
      for (const [index, { name }] of type.fields.entries()) {
        const field = fieldOf(type, index);
        const [value, pattern] = action.kind === "send" ? [action.values[index]] : [undefined, action.patterns[index]];
        if (value && name === "chan") this.add(field, this.holdingOf(value));
        if (pattern?.kind === "store" && holdsChannels(pattern.target.variable))
          this.add(pattern.target.variable, name === "chan" ? this.held.get(field) : this.anything);
      }
    }
  }
}
