// Turns the steps of a replay into a recording: the first state in full, and then only what changes.

import type { Layout } from "../../promela/codegen/layout/layout.js";
import {
  Describer,
  nameOf,
  type ProcessName,
  type Step,
  type StepAction,
  type VariableValues,
  variableName,
} from "../../promela/interpreter/describe.js";
import { type ChannelContent, channelsIn, type ProcessView, processesIn } from "../../promela/interpreter/inspect.js";
import { MessageOrigins } from "../../promela/interpreter/message-origins.js";
import type { ReplayedStep } from "../../promela/interpreter/replay.js";
import type { State } from "../../promela/interpreter/stepper.js";
import { cellName, changesBetween, channelName, EventDecoder, formatMessage } from "../../promela/interpreter/values.js";
import { processLabel } from "../../promela/interpreter/wording.js";
import type { Variable } from "../../promela/model/model.js";
import type { SourceFile, Span } from "../../text/source.js";
import { plain } from "../escape.js";
import { Numbering } from "../numbering.js";
import { shortStatement } from "../short-statement.js";
import { actionText } from "../step-texts.js";
import type { Cell, Delivery, Effects, Place, Queue, RecordedAction, RecordedStep, Recording } from "./data.js";
import { editBetween, isSameContents, type QueueEdit } from "./queue-edit.js";

/** Of the distinct steps as JSON. */
const MOST_CHARACTERS = 2 ** 27;

export class RunTooLarge extends Error {}

function kindOf({ messages }: StepAction): RecordedAction["kind"] {
  if (messages.length === 0) return "local";
  return messages.some(({ direction }) => direction === "send") ? "send" : "receive";
}

export class Recorder {
  readonly describer: Describer;
  private readonly decoder: EventDecoder;
  private readonly origins: MessageOrigins<{ readonly lane: number; readonly step: number }>;
  private readonly lanes = new Numbering<ProcessName>();
  private readonly cells = new Numbering<Cell>();
  private readonly queues = new Numbering<Queue>();
  private readonly places = new Numbering<Place>();
  private readonly distinctSteps = new Numbering<RecordedStep>();
  private readonly steps: number[] = [];
  private characters = 0;
  private start?: Effects;
  /** As last recorded. */
  private processes: readonly ProcessView[] = [];
  private channels: readonly ChannelContent[] = [];
  /** By queue. That of a process which is gone stays, until another process takes its lane. */
  private readonly contents: ChannelContent["messages"][] = [];

  /** It adds the files that its places lie in to `files`. */
  constructor(
    private readonly layout: Layout,
    private readonly files: Map<string, SourceFile>,
  ) {
    this.describer = new Describer(layout);
    this.decoder = new EventDecoder(layout);
    this.origins = new MessageOrigins(layout.system.model);
  }

  laneOf({ pid, proctype }: ProcessName): number {
    return this.lanes.indexOf(processLabel({ pid, proctype }), { pid, proctype });
  }

  placeOf({ file, start, end }: Span): number {
    this.files.set(file.path, file);
    return this.places.indexOf(`${start} ${end} ${file.path}`, { file: file.path, start, end });
  }

  private cellOf(variable: Variable, cell: number, process?: ProcessView): number {
    const lane = process && this.laneOf(nameOf(process));
    const description = { name: cellName(variable, cell), variable: variableName(variable), lane };
    return this.cells.indexOf(`${variable.id} ${cell} ${lane}`, description);
  }

  /** `shown` follows the order of `variables`, but leaves some out. */
  private allCells(variables: readonly Variable[], shown: readonly VariableValues[], process?: ProcessView): Effects["cells"] {
    let next = 0;
    return variables.flatMap((variable) =>
      shown[next]?.name === variableName(variable)
        ? shown[next++].values.map((value, cell) => [this.cellOf(variable, cell, process), value] as const)
        : [],
    );
  }

  /** The description leaves out a variable whose value reads like its name. */
  private changedCells({ before, move }: ReplayedStep, { changes }: Step): Effects["cells"] {
    const values = new Map(changes.map(({ name, owner, value }) => [`${owner?.pid} ${name}`, value]));
    return changesBetween(this.layout, before, move.state)
      .filter(({ process }) => (process?.pid ?? -1) < this.processes.length)
      .map(({ variable, cell, process }) => {
        const name = cellName(variable, cell);
        return [this.cellOf(variable, cell, process), values.get(`${process?.pid} ${name}`) ?? name];
      });
  }

  private changedQueues(state: State, processes: readonly ProcessView[]): Effects["queues"] {
    const previous = this.channels;
    this.channels = channelsIn(this.layout, state);
    this.origins.keepChannels(this.channels.length);
    return this.channels
      .filter(({ messages }, index) => !isSameContents(messages, previous[index]?.messages))
      .map(({ id, channel, owner, messages }): [number, QueueEdit] => {
        const lane = owner === undefined ? undefined : this.laneOf(nameOf(processes[owner]));
        const queue = { name: channelName(channel), capacity: channel.type.capacity, lane };
        const index = this.queues.indexOf(`${lane ?? id} ${channel.variable.id} ${channel.cell}`, queue);
        const { removed, appended } = editBetween(this.contents[index] ?? [], messages);
        this.contents[index] = messages;
        return [index, { removed, appended: appended.map((values) => formatMessage(channel.type, values)) }];
      });
  }

  /** With all the variables of the processes that are new. */
  private arriveAt(state: State, cells: Effects["cells"]): Effects {
    const previous = this.processes;
    const processes = processesIn(this.layout, state);
    this.processes = processes;
    const moved = processes.filter(({ pid, location }) => location !== previous[pid]?.location);
    const positions = [
      ...moved.map((process) => [this.laneOf(nameOf(process)), this.placeOf(process.location.span)] as const),
      ...previous.slice(processes.length).map((process) => [this.laneOf(nameOf(process)), null] as const),
    ];
    const born = processes.slice(previous.length);
    const shown = born.length > 0 ? this.describer.snapshot(state).processes : [];
    const locals = born.flatMap((process) =>
      this.allCells(process.proctype.locals.variables, shown[process.pid].locals, process),
    );
    return { cells: cells.concat(locals), queues: this.changedQueues(state, processes), positions };
  }

  private startAt(state: State): Effects {
    const globals = this.allCells(this.layout.system.model.globals.variables, this.describer.snapshot(state).globals);
    const effects = this.arriveAt(state, globals);
    for (const { id, messages } of this.channels) for (const values of messages) this.origins.send(id, values);
    return effects;
  }

  private deliveriesOf({ move }: ReplayedStep, { actions }: Step): Delivery[] {
    const events = this.decoder.eventsOf(move.notes, move.state).filter((event) => event.kind !== "print");
    const lanes = actions.flatMap((action) => action.messages.map(() => this.laneOf(action)));
    const step = this.steps.length;
    const deliveries: Delivery[] = [];
    for (const [index, event] of events.entries()) {
      if (event.kind === "send") this.origins.send(event.channelId, event.values, { lane: lanes[index], step });
      const origin = event.kind === "receive" ? this.origins.receive(event) : undefined;
      if (origin) deliveries.push({ from: origin.lane, to: lanes[index], age: step - origin.step });
    }
    return deliveries;
  }

  add(replayed: ReplayedStep): void {
    this.start ??= this.startAt(replayed.before);
    const step = this.describer.step(replayed, this.steps.length + 1, false);
    const recorded: RecordedStep = {
      actions: step.actions.map((action) => ({
        lane: this.laneOf(action),
        place: this.placeOf(action.span),
        text: actionText(action, shortStatement(action)),
        kind: kindOf(action),
      })),
      deliveries: this.deliveriesOf(replayed, step),
      output: plain(step.output),
      ...this.arriveAt(replayed.move.state, this.changedCells(replayed, step)),
    };
    const key = JSON.stringify(recorded);
    const known = this.distinctSteps.items.length;
    this.steps.push(this.distinctSteps.indexOf(key, recorded));
    if (this.distinctSteps.items.length > known) this.characters += key.length;
    if (this.characters > MOST_CHARACTERS) throw new RunTooLarge();
  }

  /** Its lists take in the lanes and places that are asked for later. */
  finish(finalState: State): Omit<Recording, "skipped" | "cycleStart" | "ending"> {
    const { lanes, cells, queues, places, distinctSteps, steps } = this;
    return {
      start: this.start ?? this.startAt(finalState),
      lanes: lanes.items,
      cells: cells.items,
      queues: queues.items,
      places: places.items,
      distinctSteps: distinctSteps.items,
      steps,
    };
  }
}
