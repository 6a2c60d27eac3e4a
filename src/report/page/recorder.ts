// Turns the steps of a replay into a recording: the first state in full, and then only what changes.

import type { Layout } from "../../promela/codegen/layout/layout.js";
import {
  Describer,
  type Message,
  nameOf,
  type ProcessName,
  silentAction,
  type VariableValues,
  variableName,
} from "../../promela/interpreter/describe.js";
import { type ChannelContent, channelsIn, type ProcessView, processesIn } from "../../promela/interpreter/inspect.js";
import type { Participant } from "../../promela/interpreter/interpreter.js";
import { MessageOrigins } from "../../promela/interpreter/message-origins.js";
import type { ReplayedStep } from "../../promela/interpreter/replay.js";
import { stdinOf } from "../../promela/interpreter/stdin.js";
import type { State } from "../../promela/interpreter/stepper.js";
import { cellName, changesBetween, channelName, EventDecoder, formatMessage } from "../../promela/interpreter/values.js";
import type { Watch } from "../../promela/interpreter/watch.js";
import { processLabel } from "../../promela/interpreter/wording.js";
import { MAX_PROCESSES, type Variable } from "../../promela/model/model.js";
import { memoize } from "../../text/memoize.js";
import { callsTo, type SourceFile, type Span } from "../../text/source.js";
import { plain } from "../escape.js";
import { Numbering } from "../numbering.js";
import { shortStatement } from "../short-statement.js";
import { actionText, messageTexts } from "../step-texts.js";
import { writtenText } from "../style.js";
import type { Cell, Delivery, Effects, Place, Queue, RecordedAction, RecordedStep, Recording } from "./data.js";
import { editBetween, isSameContents, type QueueEdit } from "./queue-edit.js";

/** Of the distinct steps as JSON. */
const MOST_CHARACTERS = 2 ** 27;
/** What JSON adds to the parts of a step. */
const CHARACTERS_PER = { step: 80, cell: 4 };

export class RunTooLarge extends Error {}

export class Recorder {
  readonly describer: Describer;
  private readonly decoder: EventDecoder;
  private readonly origins: MessageOrigins<{ readonly lane: number; readonly step: number }>;
  private readonly lanes = new Numbering<ProcessName>();
  /** By pid, then by proctype. */
  private readonly laneIndices: number[][] = [];
  private readonly participants = new Numbering<Participant, Participant>();
  private readonly cells: Cell[] = [];
  private readonly cellIndices = new Map<number, number>();
  /** Input arrives in a channel without a send. */
  private readonly readsInput: boolean;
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
    private readonly watch?: Watch,
  ) {
    this.readsInput = stdinOf(layout.system.model) !== undefined;
    this.describer = new Describer(layout);
    this.decoder = new EventDecoder(layout);
    this.origins = new MessageOrigins(layout.system.model);
  }

  laneOf({ pid, proctype }: ProcessName): number {
    return this.lanes.indexOf(processLabel({ pid, proctype }), { pid, proctype });
  }

  private laneOfView(process: ProcessView): number {
    this.laneIndices[process.pid] ??= [];
    this.laneIndices[process.pid][process.proctype.id] ??= this.laneOf(nameOf(process));
    return this.laneIndices[process.pid][process.proctype.id];
  }

  readonly placeOf = memoize(({ file, start, end }: Span): number => {
    this.files.set(file.path, file);
    return this.places.indexOf(`${start} ${end} ${file.path}`, { file: file.path, start, end });
  });

  private cellOf(variable: Variable, cell: number, process?: ProcessView): number {
    const key = (variable.id * (MAX_PROCESSES + 1) + (process?.pid ?? MAX_PROCESSES)) * 2 ** 24 + cell;
    const known = this.cellIndices.get(key);
    if (known !== undefined) return known;
    const [name, owner] = [cellName(variable, cell), process && nameOf(process)];
    const isUnwatched = this.watch && !this.watch.has(name, owner);
    this.cellIndices.set(key, this.cells.length);
    return this.cells.push({ name, variable: variableName(variable), lane: owner && this.laneOf(owner), isUnwatched }) - 1;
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

  /** Those of a new process are recorded when it arrives. */
  private changedCells({ before, move }: ReplayedStep): Effects["cells"] {
    const cells: [number, string][] = [];
    for (const { variable, cell, value, process } of changesBetween(this.layout, before, move.state)) {
      if ((process?.pid ?? -1) < this.processes.length)
        cells.push([this.cellOf(variable, cell, process), this.describer.valueText(variable.type, value, move.state)]);
    }
    return cells;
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
  private arriveAt(state: State, cells: Effects["cells"], usesChannels: boolean): Effects {
    const previous = this.processes;
    const processes = processesIn(this.layout, state);
    this.processes = processes;
    const positions: [number, number | null][] = [];
    for (const process of processes) {
      if (process.location !== previous[process.pid]?.location)
        positions.push([this.laneOfView(process), this.placeOf(process.location.span)]);
    }
    for (let pid = processes.length; pid < previous.length; pid++) positions.push([this.laneOfView(previous[pid]), null]);
    const hasQueues = usesChannels || processes.length !== previous.length || this.readsInput;
    if (processes.length <= previous.length)
      return { cells, queues: hasQueues ? this.changedQueues(state, processes) : [], positions };
    const born = processes.slice(previous.length);
    const shown = this.describer.snapshot(state).processes;
    const locals = born.flatMap((process) =>
      this.allCells(process.proctype.locals.variables, shown[process.pid].locals, process),
    );
    return { cells: cells.concat(locals), queues: this.changedQueues(state, processes), positions };
  }

  private startAt(state: State): Effects {
    const globals = this.allCells(this.layout.system.model.globals.variables, this.describer.snapshot(state).globals);
    const effects = this.arriveAt(state, globals, true);
    for (const { id, messages } of this.channels) for (const values of messages) this.origins.send(id, values);
    return effects;
  }

  private deliveriesOf(
    { move }: ReplayedStep,
    messages: readonly (readonly Message[])[],
    actions: readonly RecordedAction[],
  ): Delivery[] {
    const events = this.decoder.eventsOf(move.notes, move.state).filter((event) => event.kind !== "print");
    const step = this.steps.length;
    const deliveries: Delivery[] = [];
    for (const [index, event] of events.entries()) {
      const { lane } = actions[Number(index >= messages[0].length)];
      if (event.kind === "send") this.origins.send(event.channelId, event.values, { lane, step });
      const origin = event.kind === "receive" ? this.origins.receive(event) : undefined;
      if (origin) deliveries.push({ from: origin.lane, to: lane, age: step - origin.step });
    }
    return deliveries;
  }

  /** Without its messages. A `d_step` in an inline goes by its call. */
  private readonly silentActionOf = memoize((participant: Participant): RecordedAction => {
    const action = silentAction(participant);
    const [lane, place] = [this.laneOf(action), this.placeOf(action.span)];
    const calls = callsTo(action.span).map((call) => ({ place: this.placeOf(call), text: writtenText(call) }));
    const call = participant.transition.action.kind === "d_step" ? calls.at(-1)?.text : undefined;
    return {
      lane,
      place,
      text: call ?? actionText(action, shortStatement(action)),
      kind: "local",
      ...(calls.length > 0 && { calls }),
    };
  });

  private readonly lengthOf = memoize((action: RecordedAction): number => JSON.stringify(action).length);

  private actionOf(participant: Participant, messages: readonly Message[]): RecordedAction {
    const silent = this.silentActionOf(participant);
    if (messages.length === 0) return silent;
    const kind = messages.some(({ direction }) => direction === "send") ? "send" : "receive";
    return { ...silent, text: messageTexts({ messages }).join("; "), kind };
  }

  add(replayed: ReplayedStep, joinsRow: boolean): void {
    this.start ??= this.startAt(replayed.before);
    const { participants, move } = replayed;
    const { messages, output } = this.describer.eventsOf(replayed);
    const actions = participants.map((participant, index) => this.actionOf(participant, messages[index]));
    const deliveries = move.notes.length > 0 ? this.deliveriesOf(replayed, messages, actions) : [];
    const { cells, queues, positions } = this.arriveAt(move.state, this.changedCells(replayed), messages[0].length > 0);
    // JSON of the whole step would take most of the time of a long recording.
    let key = joinsRow ? "+" : "";
    for (const [index, participant] of participants.entries())
      key += `${this.participants.indexOf(participant, participant)} ${messages[index].length > 0 ? actions[index].text : ""}\n`;
    for (const [cell, value] of cells) key += `${cell}=${value} `;
    for (const [lane, place] of positions) key += `${lane}@${place} `;
    if (move.notes.length > 0 || queues.length > 0) key += JSON.stringify([deliveries, output, queues]);
    const known = this.distinctSteps.items.length;
    const recorded = { actions, deliveries, output: plain(output), cells, queues, positions, joinsRow: joinsRow || undefined };
    this.steps.push(this.distinctSteps.indexOf(key, recorded));
    if (this.distinctSteps.items.length === known) return;
    this.characters +=
      key.length + CHARACTERS_PER.step + CHARACTERS_PER.cell * cells.length + this.lengthOf(this.silentActionOf(participants[0]));
    if (this.characters > MOST_CHARACTERS) throw new RunTooLarge();
  }

  /** Its lists take in the lanes and places that are asked for later. */
  finish(finalState: State): Omit<Recording, "skipped" | "cycleStart" | "ending"> {
    const { lanes, cells, queues, places, distinctSteps, steps } = this;
    return {
      start: this.start ?? this.startAt(finalState),
      lanes: lanes.items,
      cells,
      queues: queues.items,
      places: places.items,
      distinctSteps: distinctSteps.items,
      steps,
    };
  }
}
