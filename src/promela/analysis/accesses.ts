// What each transition reads and writes. Besides variables, these count as resources:
// - the two ends of a channel. A send writes the tail and a receive the head, so the two are independent of each other,
//   and whatever can notice that a channel blocks reads both;
// - who listens on a rendezvous channel, for the senders that can notice that nobody does;
// - whether a process is at a label that something asks about; the set of processes; the model's trace.

import { memoize } from "../../text/memoize.js";
import { append } from "../model/lists.js";
import {
  type Action,
  type Channel,
  type Expression,
  type Location,
  MAX_CHANNELS,
  type Model,
  type Proctype,
  type Reference,
  type Transition,
  type Variable,
} from "../model/model.js";
import { allExpressions, expressionsOf, withOperands } from "../model/traverse.js";
import type { Facts } from "./facts.js";
import type { Instances } from "./instances.js";
import type { Range } from "./intervals.js";
import type { Observer } from "./observer.js";
import { outrankingIn } from "./priorities.js";
import {
  actionsIn,
  conjunctsOf,
  isElse,
  isMessage,
  type MessageAction,
  openersOf,
  readOf,
  runsBy,
  targetsOf,
} from "./queries.js";

/** Cells are numbered modulo this. */
export const CELLS = 64;
const LOCAL_CHANNEL_CELLS = 16;
const EVERY_CELL = 2n ** BigInt(CELLS) - 1n;
const PID: Expression = { kind: "pid" };

export interface Access {
  readonly resource: string;
  readonly writes: boolean;
  /** A bit for each cell that it may access. */
  readonly cells: bigint;
  /** The expression that selects the cell, if there are several. */
  readonly index?: Expression;
  /** Maps the index to a cell, if the index is a channel's id. */
  readonly cellById?: readonly number[];
}

export interface Accesses {
  /** The parts of the guard, each with what it reads. A part is only evaluated if the `test` of those before is true. */
  readonly guard: readonly { readonly reads: readonly Access[]; readonly test?: Expression }[];
  /** Other resources that can enable the transition. */
  readonly blocked: readonly Access[];
  readonly effect: readonly Access[];
  /** Writes that can only enable other transitions. */
  readonly unblocks: readonly Access[];
}

const single = (resource: string, writes: boolean): Access => ({ resource, writes, cells: 1n });

function cellsIn({ min, max }: Range): bigint {
  if (max - min >= CELLS - 1) return EVERY_CELL;
  let cells = 0n;
  for (let cell = min; cell <= max; cell++) cells |= 1n << BigInt(cell & (CELLS - 1));
  return cells;
}

function indexed(resource: string, writes: boolean, cells: bigint, index?: Expression): Access {
  return { resource, writes, cells, index: (cells & (cells - 1n)) === 0n ? undefined : index };
}

interface ObservedLabel {
  readonly resource: string;
  has(location: number): boolean;
}

export class AccessFinder {
  /** What the check reads in every state. */
  readonly observed: readonly Access[];
  private readonly scratch: ReadonlySet<Variable>;
  private readonly remote = new Set<Variable>();
  private readonly labels = new Map<number, ObservedLabel[]>();
  private readonly globalCells: ReadonlyMap<Channel, bigint>;
  private readonly localCells: bigint;
  private readonly cellById: readonly number[];
  private readonly tracedChannels: bigint;
  private readonly countsProcesses: boolean;
  private readonly outranks: readonly boolean[];
  private readonly insideAtomic = new Set<Location>();

  constructor(
    private readonly model: Model,
    private readonly facts: Facts,
    private readonly observer: Observer,
    private readonly instances: Instances,
    private readonly hasPriorities: boolean,
  ) {
    const expressions = allExpressions(model);
    const { channels } = model.globals;
    this.outranks = outrankingIn(model, instances);
    this.scratch = new Set(model.scratch);
    this.countsProcesses = expressions.some(({ kind }) => kind === "process-count");
    const firstLocal = Math.min(channels.length, CELLS - LOCAL_CHANNEL_CELLS);
    this.cellById = Array.from({ length: MAX_CHANNELS + 1 }, (_, id) =>
      id <= channels.length ? Math.max(0, id - 1) % (firstLocal || 1) : firstLocal + (id % LOCAL_CHANNEL_CELLS),
    );
    this.globalCells = new Map(channels.map((channel, index) => [channel, 1n << BigInt(this.cellById[index + 1])]));
    this.localCells = cellsIn({ min: firstLocal, max: firstLocal + LOCAL_CHANNEL_CELLS - 1 });
    for (const expression of expressions) {
      if (expression.kind === "remote-variable") this.remote.add(expression.reference.variable);
      if (expression.kind !== "remote-label") continue;
      append(this.labels, expression.proctype, {
        resource: labelResource(expression),
        has: (at) => expression.locations.includes(at),
      });
    }
    for (const { id, locations } of model.proctypes) {
      for (const mark of ["accepting", "progress"] as const)
        append(this.labels, id, { resource: mark, has: (at) => locations[at][mark] });
      for (const { transitions } of locations)
        for (const { keepsControl, target } of transitions) if (keepsControl) this.insideAtomic.add(locations[target]);
    }
    // The trace evaluates its channels at every message, so any message can trigger an error in them.
    const mayFail = observer.events.some(({ channel }) => facts.hazards.ofReference(channel));
    this.tracedChannels = mayFail
      ? EVERY_CELL
      : observer.events.reduce((cells, { channel }) => cells | this.channelCells(channel), 0n);
    const marks = observer.marks ? [indexed(observer.marks, false, EVERY_CELL)] : [];
    const traced = observer.events.flatMap(({ channel, patterns }) =>
      expressionsOf({ kind: "receive", channel, patterns, random: false, copy: false }),
    );
    this.observed = [...this.reads([...observer.observed, ...traced]), ...marks, single("trace", false)];
  }

  of(proctype: Proctype, source: number, transition: Transition): Accesses {
    this.model.checkpoint();
    const location = proctype.locations[source];
    const { action } = transition;
    const openers = openersOf(transition).map((opener) => opener.action);
    const provided = proctype.provided ? [{ reads: this.reads([proctype.provided]), test: proctype.provided }] : [];
    const [first] = openers;
    // The values of a rendezvous send decide whether a receive matches, so they count as part of its guard.
    const guards = openers.filter((opener) => opener.kind === "condition" || isMessage(opener));
    const parts =
      openers.length === 1 && first.kind === "condition"
        ? conjunctsOf(first.value).map((test) => ({ reads: this.reads([test]), test }))
        : [{ reads: guards.flatMap((guard) => this.reads(expressionsOf(guard))) }];
    const notices = this.outranks[proctype.id] || this.noticesBlocking(location);
    const isSoleOpener = (inner: Action): boolean => openers.length === 1 && inner === first;
    const effects = actionsIn(action).flatMap((inner) => {
      if (isSoleOpener(inner) && inner.kind === "condition" && isEnteredOnce(action)) return [];
      return this.effectOf(inner, notices || !isSoleOpener(inner) || !isEnteredOnce(action));
    });
    const exits = action.kind === "exit";
    return {
      guard: [...provided, ...parts],
      blocked: exits
        ? [single("exits", false)]
        : openers.filter(isMessage).flatMap(({ channel }) => this.bothEnds(channel, false)),
      effect: [
        ...effects,
        ...(exits
          ? [single("processes", this.countsProcesses), ...this.creationOrRemoval(proctype, source)]
          : this.move(proctype, source, transition.target)),
        // Enabling a removal of higher priority stops the other processes.
        ...(exits && this.hasPriorities ? [single("exits", true)] : []),
        ...runsBy(transition).flatMap((run) => this.start(run.proctype, new Set())),
      ],
      unblocks: exits ? [single("exits", true)] : [],
    };
  }

  /** Whether what a process does here may depend on a send or receive not being executable. */
  private readonly noticesBlocking = memoize((location: Location): boolean => {
    const { transitions } = location;
    const hasFallback = transitions.some((transition) => isElse(transition) || transition.rank !== transitions[0].rank);
    return hasFallback || this.insideAtomic.has(location);
  });

  private effectOf(action: Action, noticesBlocking: boolean): Access[] {
    this.model.checkpoint();
    const stores = targetsOf(action).flatMap((target) => this.variable(target, true));
    const accesses = [...this.reads(expressionsOf(action)), ...stores];
    if (action.kind === "initialise")
      return [...accesses, ...action.initialisers.flatMap(({ variable }) => this.variable({ variable, subscripts: [] }, true))];
    return isMessage(action) ? [...accesses, ...this.message(action, noticesBlocking)] : accesses;
  }

  private message(action: MessageAction, hasFallback: boolean): Access[] {
    const { channel } = action;
    const offers = action.kind === "send" && this.facts.channels.mayRendezvous(action);
    const noticesBlocking = hasFallback || (offers && this.observer.seesBlocking);
    const accesses: Access[] = [];
    if (action.kind === "send") {
      accesses.push(this.end("tail", channel, true));
      if (action.sorted) accesses.push(this.end("head", channel, true));
      if (noticesBlocking && offers) accesses.push(this.end("listeners", channel, false));
    } else {
      accesses.push(this.end("head", channel, !action.copy));
    }
    if (noticesBlocking || (action.kind === "send" && this.observer.loseMessages))
      accesses.push(...this.bothEnds(channel, false));
    if (this.channelCells(channel) & this.tracedChannels) accesses.push(single("trace", true));
    return accesses;
  }

  private move(proctype: Proctype, source: number, target: number): Access[] {
    const changed = (this.labels.get(proctype.id) ?? []).filter((label) => label.has(source) !== label.has(target));
    return [
      ...changed.map(({ resource }) => this.ofProcess(resource, proctype.id)),
      ...this.listening(proctype.locations[source]),
      ...this.listening(proctype.locations[target]),
    ];
  }

  /** A write to the process's own cell. */
  private ofProcess(resource: string, proctype: number): Access {
    return indexed(resource, true, cellsIn(this.instances.pidsOf(this.model.proctypes[proctype])), PID);
  }

  private listening(location: Location): Access[] {
    // No index is given, because the step may change the variable that names the channel.
    return this.facts.channels.listenersAt(location).map((channel) => indexed("listeners", true, this.channelCells(channel)));
  }

  /** What changes when a process appears at this location, or disappears from it. */
  private creationOrRemoval(proctype: Proctype, location: number): Access[] {
    const { id, locals } = proctype;
    const labels = (this.labels.get(id) ?? []).filter(({ resource, has }) => resource.startsWith("at ") || has(location));
    const variables = locals.variables.filter((variable) => this.remote.has(variable)).map(variableResource);
    return [
      ...[...labels.map(({ resource }) => resource), ...variables].map((resource) => indexed(resource, true, EVERY_CELL)),
      ...(locals.channels.length > 0 ? ["head", "tail"] : []).map((end) => indexed(end, true, this.localCells)),
      ...this.listening(proctype.locations[location]),
    ];
  }

  private start(id: number, started: Set<number>): Access[] {
    if (started.has(id)) return [];
    started.add(id);
    const proctype = this.model.proctypes[id];
    const values = proctype.locals.initialisers.flatMap((initialiser) => initialiser.values);
    return [
      single("processes", true),
      ...this.creationOrRemoval(proctype, 0),
      // The new process evaluates these indexes, so its creator cannot.
      ...this.reads(values).map((access) => ({ ...access, index: undefined })),
      ...withOperands(values).flatMap((part) => (part.kind === "run" ? this.start(part.proctype, started) : [])),
    ];
  }

  private reads(expressions: readonly Expression[]): Access[] {
    return withOperands(expressions).flatMap((part) => {
      switch (part.kind) {
        case "variable":
          // Only its own process writes a local.
          return part.reference.variable.owner === undefined ? this.variable(part.reference, false) : [];
        case "length":
        case "full":
        case "poll":
          return this.bothEnds(part.channel, false);
        case "process-count":
          return [single("processes", false)];
        case "non-progress":
          return [indexed("progress", false, EVERY_CELL)];
        case "remote-label":
        case "remote-variable": {
          const resource = part.kind === "remote-label" ? labelResource(part) : variableResource(part.reference.variable);
          return [indexed(resource, false, part.pid ? cellsIn(this.facts.ranges.of(part.pid)) : EVERY_CELL)];
        }
        default:
          return [];
      }
    });
  }

  /** A global has a cell for each value of its first subscript, and a local has one for each pid. */
  private variable({ variable, subscripts: [row] }: Reference, writes: boolean): Access[] {
    const resource = variableResource(variable);
    if (variable.owner !== undefined) return this.remote.has(variable) ? [this.ofProcess(resource, variable.owner)] : [];
    if (this.scratch.has(variable)) return [];
    if (!row) return [indexed(resource, writes, cellsIn({ min: 0, max: variable.cells - 1 }))];
    const { min, max } = this.facts.ranges.of(row.index);
    const rows = { min: Math.min(Math.max(min, 0), row.length - 1), max: Math.max(Math.min(max, row.length - 1), 0) };
    return [indexed(resource, writes, cellsIn(rows), row.index)];
  }

  private channelCells(channel: Reference): bigint {
    return [...this.facts.channels.of(channel).channels].reduce(
      (cells, held) => cells | (this.globalCells.get(held) ?? this.localCells),
      0n,
    );
  }

  private end(end: "head" | "tail" | "listeners", channel: Reference, writes: boolean): Access {
    return { ...indexed(end, writes, this.channelCells(channel), readOf(channel)), cellById: this.cellById };
  }

  private bothEnds(channel: Reference, writes: boolean): Access[] {
    return [this.end("head", channel, writes), this.end("tail", channel, writes)];
  }
}

const variableResource = ({ id }: Variable): string => `variable ${id}`;

function labelResource({ proctype, locations }: Extract<Expression, { kind: "remote-label" }>): string {
  return `at ${proctype} ${locations}`;
}

/** False for a `d_step` that can jump back to its first statement. */
function isEnteredOnce(action: Action): boolean {
  if (action.kind !== "d_step") return true;
  const [{ statement }] = action.body[0].transitions;
  return action.body.every(({ transitions }, index) =>
    transitions.every((inner) => inner.target !== 0 && (index === 0 || inner.statement !== statement)),
  );
}
