// The steps and states of a run as plain data, for people and for the library's users.

import type { Span } from "../../text/source.js";
import type { Layout } from "../codegen/layout/layout.js";
import type { Expression, ScalarType, Scope, Transition, Variable } from "../model/model.js";
import { withOperands } from "../model/traverse.js";
import { type ChannelContent, channelsIn, lookUp, type ProcessView, processesIn, valuesIn } from "./inspect.js";
import type { Participant } from "./interpreter.js";
import type { ReplayedStep } from "./replay.js";
import { statementText } from "./statement-text.js";
import type { State } from "./stepper.js";
import { cellName, changesBetween, channelName, EventDecoder, formatMessage, formatValue } from "./values.js";

export interface ProcessName {
  readonly pid: number;
  readonly proctype: string;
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
  /** Steps are numbered from 1. */
  readonly number: number;
  /** One process, or the sender and the receiver of a rendezvous. */
  readonly actions: readonly StepAction[];
  readonly changes: readonly Assignment[];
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

export class Describer {
  private readonly decoder: EventDecoder;

  constructor(private readonly layout: Layout) {
    this.decoder = new EventDecoder(layout);
  }

  private valueText(type: ScalarType, value: number, state: State): string {
    if (type.name === "bool" && value <= 1) return String(value === 1);
    const channel = type.name === "chan" ? this.decoder.channelOf(value, state) : undefined;
    return channel ? channelName(channel) : formatValue(type, value);
  }

  step({ before, move: { state, notes }, participants }: ReplayedStep, number: number, inCycle: boolean): Step {
    const events = this.decoder.eventsOf(notes, state);
    const messages = events
      .filter((event) => event.kind !== "print")
      .map(({ kind, channel, values }) => ({
        direction: kind,
        channel: channelName(channel),
        fields: formatMessage(channel.type, values),
      }));
    // The first message that is received in a rendezvous starts the receiver's share.
    const received = participants.length === 2 ? messages.findIndex(({ direction }) => direction === "receive") : -1;
    const shares = received < 0 ? [messages, []] : [messages.slice(0, received), messages.slice(received)];
    // A spread would take a quarter of the time of a long replay.
    const actions = participants.map((participant, index) => Object.assign(quoted(participant), { messages: shares[index] }));
    const changes = changesBetween(this.layout, before, state)
      .map(({ variable, cell, value, process }) => ({
        name: cellName(variable, cell),
        value: this.valueText(variable.type, value, state),
        owner: process && nameOf(process),
      }))
      .filter(({ name, value }) => name !== value);
    const output = events.map((event) => (event.kind === "print" ? event.text : "")).join("");
    return { number, actions, changes, output, inCycle };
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
