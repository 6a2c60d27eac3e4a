// The steps and states of a run as plain data, for people and for the library's users.

import { memoize } from "../../text/memoize.js";
import type { Span } from "../../text/source.js";
import type { Layout } from "../codegen/layout/layout.js";
import type { Expression, ScalarType, Scope, Transition, Variable } from "../model/model.js";
import { withOperands } from "../model/traverse.js";
import { type ChannelContent, channelsIn, lookUp, type ProcessView, processesIn, processIn, valuesIn } from "./inspect.js";
import type { Participant } from "./interpreter.js";
import { statementText, stepText } from "./statement-text.js";
import type { State } from "./stepper.js";
import type { ReplayedStep } from "./trail-walk.js";
import { cellName, changesBetween, channelName, EventDecoder, formatContents, formatMessage, formatValue } from "./values.js";
import type { Watch } from "./watch.js";

export interface ProcessName {
  readonly pid: number;
  readonly proctype: string;
  /** @internal On a page, for a model without processes: the one lane, which has no number. */
  readonly isAlone?: boolean;
}

export interface Message {
  readonly direction: "send" | "receive";
  readonly channel: string;
  /** Such as `ack,1`. */
  readonly fields: string;
}

export interface StepAction extends ProcessName {
  readonly statement: string;
  readonly span: Span;
  /** The values that it sent and received. */
  readonly messages: readonly Message[];
}

export interface Assignment {
  /** Such as `a[1].b`. */
  readonly name: string;
  readonly value: string;
  /** The owner, if the variable is a local. */
  readonly owner?: ProcessName;
}

export interface Step {
  /** Steps are numbered from 1. A `select` is one step, unless another process moves before it has chosen. */
  readonly number: number;
  /** For a row that stands for several steps of an `atomic`, the number of the last. Its changes are their net effect. */
  readonly lastNumber?: number;
  /** One process, or the sender and the receiver of a rendezvous. */
  readonly actions: readonly StepAction[];
  readonly changes: readonly Assignment[];
  /** In place of `actions`: the transition of a Petri net, or the process of an SMV model. */
  readonly action?: { readonly text: string; readonly span?: Span };
  /** The values of an SMV model's inputs. */
  readonly inputs?: readonly Assignment[];
  /** The places of a Petri net that have tokens afterwards. */
  readonly marking?: readonly Assignment[];
  /** What `printf` and `printm` wrote. */
  readonly output: string;
  readonly inCycle: boolean;
}

/** An array has several values. Its `name` then leaves the subscripts out, as in `a[].b`. */
export interface VariableValues {
  readonly name: string;
  readonly values: readonly string[];
}

/** A statement that a process could take next. */
export interface Guard {
  readonly kind: "send" | "receive" | "condition" | "other";
  readonly statement: string;
  readonly span: Span;
  /** The variables that a condition reads, with their values. */
  readonly reads: readonly Assignment[];
  /** The channel of a send or a receive. */
  readonly channel?: ChannelState;
}

export interface ProcessState extends ProcessName {
  readonly span: Span;
  /** Whether it is at an `end` label or its closing brace. */
  readonly validEnd: boolean;
  readonly guards: readonly Guard[];
  readonly locals: readonly VariableValues[];
}

export interface ChannelState {
  readonly name: string;
  readonly capacity: number;
  readonly messages: readonly string[];
}

export interface Snapshot {
  readonly globals: readonly VariableValues[];
  readonly channels: readonly ChannelState[];
  readonly processes: readonly ProcessState[];
}

export function nameOf({ pid, proctype }: ProcessView): ProcessName {
  return { pid, proctype: proctype.name };
}

/** A process and the statement that it takes, as reports quote it. */
export function quoted({ pid, proctype, transition }: Participant): Omit<StepAction, "messages"> {
  return { pid, proctype: proctype.name, statement: statementText(transition), span: transition.statement.span };
}

/** Leaves out the variables that are declared with a channel, since their value would be their own name. */
export function shownVariables({ variables, channels }: Scope): Variable[] {
  const hidden = new Set(channels.map(({ variable }) => variable));
  return variables.filter((variable) => !hidden.has(variable));
}

export function variableName({ path }: Variable): string {
  return path.map(({ name, length }) => (length === undefined ? name : `${name}[]`)).join(".");
}

function channelState({ channel, messages }: ChannelContent): ChannelState {
  const { type } = channel;
  return { name: channelName(channel), capacity: type.capacity, messages: messages.map((values) => formatMessage(type, values)) };
}

interface StepEvents {
  /** By participant. */
  readonly messages: readonly (readonly Message[])[];
  readonly output: string;
}

const NO_EVENTS: StepEvents = { messages: [[], []], output: "" };

/** A long run repeats a few actions, so those without a message are shared. */
export const silentAction = memoize(
  (participant: Participant): StepAction => ({
    ...quoted(participant),
    statement: stepText(participant.transition),
    messages: [],
  }),
);

export class Describer {
  private readonly decoder: EventDecoder;

  /** With `watch`, a step's changes are only of those variables, and also of those channels. */
  constructor(
    private readonly layout: Layout,
    private readonly watch?: Watch,
  ) {
    this.decoder = new EventDecoder(layout);
  }

  valueText(type: ScalarType, value: number, state: State): string {
    if (type.name === "bool" && value <= 1) return String(value === 1);
    const channel = type.name === "chan" ? this.decoder.channelOf(value, state) : undefined;
    return channel ? channelName(channel) : formatValue(type, value);
  }

  /** The messages of each participant, and what the step printed. */
  eventsOf({ move: { state, notes }, participants }: ReplayedStep): StepEvents {
    if (notes.length === 0) return NO_EVENTS;
    const messages: [Message[], Message[]] = [[], []];
    let output = "";
    let share = 0;
    for (const event of this.decoder.eventsOf(notes, state)) {
      if (event.kind === "print") output += event.text;
      else {
        const { kind, channel, values } = event;
        // The first message that is received in a rendezvous starts the receiver's share.
        if (kind === "receive") share = participants.length - 1;
        messages[share].push({ direction: kind, channel: channelName(channel), fields: formatMessage(channel.type, values) });
      }
    }
    return { messages, output };
  }

  /** The variables in `omitted` are left out unless they are watched. */
  changes(before: State, after: State, omitted?: ReadonlySet<Variable>): Assignment[] {
    const { watch } = this;
    const changes: Assignment[] = [];
    for (const { variable, cell, value, process } of changesBetween(this.layout, before, after)) {
      const change = {
        name: cellName(variable, cell),
        value: this.valueText(variable.type, value, after),
        owner: process && nameOf(process),
      };
      const isShown = watch ? watch.has(change.name, change.owner) : !omitted?.has(variable);
      if (isShown && change.name !== change.value) changes.push(change);
    }
    return watch ? [...changes, ...this.channelChanges(watch, before, after)] : changes;
  }

  private channelChanges(watch: Watch, before: State, after: State): Assignment[] {
    const earlier = channelsIn(this.layout, before);
    return channelsIn(this.layout, after).flatMap((content, index) => {
      const owner = content.owner === undefined ? undefined : nameOf(processIn(this.layout, after, content.owner));
      const name = channelName(content.channel);
      if (!watch.has(name, owner)) return [];
      const value = formatContents(content);
      return value === (earlier[index] ? formatContents(earlier[index]) : "") ? [] : { name, value: value || "[]", owner };
    });
  }

  step(step: ReplayedStep, number: number, inCycle: boolean): Step {
    const { messages, output } = this.eventsOf(step);
    const actions = step.participants.map((participant, index) => {
      const silent = silentAction(participant);
      const { pid, proctype, statement, span } = silent;
      return messages[index].length === 0 ? silent : { pid, proctype, statement, span, messages: messages[index] };
    });
    return { number, actions, changes: this.changes(step.before, step.move.state), output, inCycle };
  }

  snapshot(state: State): Snapshot {
    const channels = channelsIn(this.layout, state).map(channelState);
    const processes = processesIn(this.layout, state).map((process) => ({
      ...nameOf(process),
      span: process.location.span,
      validEnd: process.location.validEnd,
      guards: process.location.transitions.map((transition) => this.guard(transition, state, process, channels)),
      locals: this.variables(process.proctype.locals, state, process),
    }));
    return { globals: this.variables(this.layout.system.model.globals, state), channels, processes };
  }

  private variables(scope: Scope, state: State, process?: ProcessView): VariableValues[] {
    return shownVariables(scope).map((variable) => ({
      name: variableName(variable),
      values: valuesIn(this.layout, state, variable, process).map((value) => this.valueText(variable.type, value, state)),
    }));
  }

  private guard(transition: Transition, state: State, process: ProcessView, channels: readonly ChannelState[]): Guard {
    const { action } = transition;
    const opening = action.kind === "d_step" ? action.body[0]?.transitions : undefined;
    if (opening?.length === 1) return this.guard(opening[0], state, process, channels);
    const reads = action.kind === "condition" ? this.readsOf(action.value, state, process) : [];
    const common = { statement: statementText(transition), span: transition.statement.span, reads };
    if (!("channel" in action)) return { ...common, kind: action.kind === "condition" ? "condition" : "other" };
    return { ...common, kind: action.kind, channel: channels[lookUp(this.layout, state, process, action.channel).value - 1] };
  }

  private readsOf(condition: Expression, state: State, process: ProcessView): Assignment[] {
    const reads = new Map<string, Assignment>();
    for (const operand of withOperands([condition])) {
      if (operand.kind !== "variable" || operand.reference.variable.type.name === "chan") continue;
      const { variable } = operand.reference;
      const { cell, value } = lookUp(this.layout, state, process, operand.reference);
      const name = cellName(variable, cell);
      if (!Number.isNaN(value)) reads.set(name, { name, value: this.valueText(variable.type, value, state) });
    }
    return [...reads.values()];
  }
}
