// A flow-insensitive points-to analysis: which channels each channel variable can hold, through copies, parameters and messages.

import { memoize } from "../../text/memoize.js";
import { append } from "../model/lists.js";
import type { Action, Channel, ChannelType, Expression, Location, Model, Reference, Variable } from "../model/model.js";
import { allExpressions, endOf } from "../model/traverse.js";
import { allActions, isMessage, openersOf, passedArguments, scopesOf } from "./queries.js";
import { Obstacle, startupOf } from "./startup.js";

export interface PointsTo {
  readonly channels: ReadonlySet<Channel>;
  /** Whether it may also hold a value that is not the id of an existing channel. */
  readonly mayBeInvalid: boolean;
}

/** A variable, or a field of the messages of one type of channel. */
export type Slot = Variable | string;

export const fieldOf = ({ id }: ChannelType, index: number): Slot => `${id} ${index}`;

const NO_CHANNEL: PointsTo = { channels: new Set(), mayBeInvalid: true };
const holdsChannels = ({ type }: Variable): boolean => type.name === "chan";

function unionOf(sets: readonly PointsTo[]): PointsTo {
  return {
    channels: new Set(sets.flatMap(({ channels }) => [...channels])),
    mayBeInvalid: sets.some(({ mayBeInvalid }) => mayBeInvalid),
  };
}

export class ChannelFlow {
  private readonly held = new Map<Slot, PointsTo>();
  private readonly declared = new Map<Variable, Channel[]>();
  private readonly known = new Map<Reference, PointsTo>();
  /** What a computed number may point to. */
  private readonly anything: PointsTo;
  /** What the id of a local channel may point to after its process is removed. */
  private readonly stale?: PointsTo;
  private changed = true;

  constructor(
    model: Model,
    private readonly written: ReadonlySet<Variable>,
  ) {
    const scopes = scopesOf(model);
    const channels = scopes.flatMap((scope) => scope.channels);
    const passed = passedArguments(model);
    this.anything = { channels: new Set(channels), mayBeInvalid: true };
    if (model.proctypes.some((proctype) => proctype.locals.channels.length > 0 && endOf(proctype) >= 0)) {
      // A start-up that is known ends before any process is removed.
      const reusesIds = allExpressions(model).some(({ kind }) => kind === "run") && startupOf(model) instanceof Obstacle;
      this.stale = {
        channels: new Set(reusesIds ? channels.slice(model.globals.channels.length) : []),
        mayBeInvalid: true,
      };
    }
    for (const channel of channels) append(this.declared, channel.variable, channel);

    const initialisers = scopes.flatMap((scope) => scope.initialisers);
    const started = model.proctypes.filter((proctype) => !model.initialProcesses.includes(proctype));
    const given = new Set([...initialisers, ...started.flatMap(({ parameters }) => parameters)].map(({ variable }) => variable));
    for (const variable of model.variables.filter(holdsChannels)) {
      const own = this.declared.get(variable) ?? [];
      this.held.set(variable, { channels: new Set(own), mayBeInvalid: own.length < variable.cells && !given.has(variable) });
    }
    const actions = allActions(model);
    while (this.changed) {
      this.changed = false;
      this.known.clear();
      this.follow({ kind: "initialise", initialisers });
      for (const action of actions) {
        model.checkpoint();
        this.follow(action);
      }
      for (const { parameter, value } of passed) this.assign(parameter.variable, value);
    }
  }

  of(reference: Reference): PointsTo {
    const pointsTo = this.known.get(reference) ?? this.resolve(reference);
    this.known.set(reference, pointsTo);
    return pointsTo;
  }

  typesOf(reference: Reference): ChannelType[] {
    return [...new Set([...this.of(reference).channels].map(({ type }) => type))];
  }

  mayRendezvous(action: Action): boolean {
    return isMessage(action) && this.typesOf(action.channel).some(({ capacity }) => capacity === 0);
  }

  /** The rendezvous receives that a process offers while it is at this location. */
  readonly listenersAt = memoize(({ transitions }: Location): readonly Reference[] =>
    transitions
      .flatMap(openersOf)
      .flatMap(({ action }) => (action.kind === "receive" && this.mayRendezvous(action) ? [action.channel] : [])),
  );

  private resolve({ variable, subscripts }: Reference): PointsTo {
    const own = this.declared.get(variable);
    if (own?.length === variable.cells && !this.written.has(variable)) {
      const cell = subscripts.reduce(
        (outer, { index, length }) => outer * length + (index.kind === "constant" ? index.value : Number.NaN),
        0,
      );
      return { channels: new Set(own.filter((channel) => Number.isNaN(cell) || channel.cell === cell)), mayBeInvalid: false };
    }
    const pointsTo = this.held.get(variable) ?? this.anything;
    const mayBeStale = [...pointsTo.channels].some((channel) => channel.variable.owner !== undefined);
    return mayBeStale && this.stale ? unionOf([pointsTo, this.stale]) : pointsTo;
  }

  private pointsToOf(value: Expression): PointsTo {
    if (value.kind === "variable") return this.of(value.reference);
    if (value.kind === "conditional") return unionOf([this.pointsToOf(value.ifTrue), this.pointsToOf(value.ifFalse)]);
    return value.kind === "constant" && value.value === 0 ? NO_CHANNEL : this.anything;
  }

  private add(slot: Slot, more: PointsTo | undefined): void {
    const before = this.held.get(slot);
    if (!more) return;
    const after = unionOf(before ? [before, more] : [more]);
    this.changed ||= after.channels.size !== before?.channels.size || after.mayBeInvalid !== before.mayBeInvalid;
    this.held.set(slot, after);
  }

  private assign(variable: Variable, value: Expression): void {
    if (holdsChannels(variable)) this.add(variable, this.pointsToOf(value));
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
        if (value && name === "chan") this.add(field, this.pointsToOf(value));
        if (pattern?.kind === "store" && holdsChannels(pattern.target.variable))
          this.add(pattern.target.variable, name === "chan" ? this.held.get(field) : this.anything);
      }
    }
  }
}
