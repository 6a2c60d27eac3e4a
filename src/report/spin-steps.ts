// A run in SPIN's formats, which front ends and scripts parse.

import type { Layout } from "../promela/codegen/layout/layout.js";
import { shownVariables } from "../promela/interpreter/describe.js";
import { channelsIn, type ProcessView, priorityOf, processesIn, processIn, valuesIn } from "../promela/interpreter/inspect.js";
import type { Participant } from "../promela/interpreter/interpreter.js";
import type { ReplayedStep, Violation } from "../promela/interpreter/replay.js";
import { clipped } from "../promela/interpreter/statement-text.js";
import type { Hearing, State } from "../promela/interpreter/stepper.js";
import {
  changesBetween,
  channelName,
  EventDecoder,
  formatMessage,
  type MessageEvent,
  type StepEvent,
} from "../promela/interpreter/values.js";
import type { Scope } from "../promela/model/model.js";
import type { StepBatch } from "../promela/simulation/random-walk.js";
import { type BatchFormat, BatchPrinter } from "./batch-printer.js";
import { ColumnChart } from "./column-chart.js";
import { plain, plainLine } from "./escape.js";
import { inColumn, processText, queueLine, spinName, variableLine } from "./spin-format.js";
import { fileAndLine, writtenText } from "./style.js";

/** SPIN's flags that choose what is shown of each step. */
export interface StepFlags {
  /** `-p`: a line per step. */
  readonly steps?: boolean;
  /** `-g`: with `steps`, the globals that each changed. */
  readonly globals?: boolean;
  /** `-l`: the same for locals, which the final state then lists too. */
  readonly locals?: boolean;
  /** `-s` */
  readonly sends?: boolean;
  /** `-r` */
  readonly receives?: boolean;
  /** `-c`: a chart of the messages, with a column per process. */
  readonly columns?: boolean;
  /** `-T`: `printf` output is not indented by pid. */
  readonly noIndent?: boolean;
  /** `-b`: no `printf` output. */
  readonly noPrint?: boolean;
  /** `-jN`: the steps before this one are not shown, except for what they print. */
  readonly skip?: number;
  /** `-w`: `globals` and `locals` also show the values that a step did not change. */
  readonly allValues?: boolean;
  /** `-B` */
  readonly noFinalState?: boolean;
  /** `-qN`: the ids of the channels whose messages are not shown. */
  readonly hiddenQueues?: readonly number[];
  /** pan's `-PN`: the one pid whose steps are shown. */
  readonly onlyProcess?: number;
}

const INDENT = { first: 6, perPid: 4 };
const DEFAULT_PRIORITY = 1;
const RULE = "-------------";
const NO_EVENTS: readonly StepEvent[] = [];

export class SpinSteps {
  /** Which notes it needs of a step, and whether it also needs the steps that have none. */
  readonly hears: Hearing;
  readonly everyStep: boolean;
  private readonly decoder: EventDecoder;
  private readonly chart?: ColumnChart;
  /** A step line after its number. */
  private readonly stepTexts = new Map<Participant, string>();
  /** Whether the model's own output has left a line open. */
  private midLine = false;
  private created = 0;

  /** SPIN words a few lines differently when it is `replaying`. */
  constructor(
    private readonly layout: Layout,
    private readonly flags: StepFlags,
    private readonly write: (text: string) => void,
    private readonly replaying = false,
  ) {
    const { steps, globals, locals, sends, receives, columns, noPrint } = flags;
    this.everyStep = Boolean(steps);
    this.hears = (steps && (globals || locals)) || sends || receives || columns ? "everything" : noPrint ? "nothing" : "prints";
    this.decoder = new EventDecoder(layout);
    this.chart = columns ? new ColumnChart((text) => this.line(text)) : undefined;
  }

  /** Starts on a line of its own. */
  line(text: string): void {
    this.endLine();
    this.write(`${text}\n`);
  }

  private endLine(): void {
    if (this.midLine) this.write("\n");
    this.midLine = false;
  }

  private who(process: ProcessView, state: State): string {
    return processText(process, priorityOf(this.layout, state, process.pid));
  }

  start(initial: State): void {
    for (const process of processesIn(this.layout, initial)) this.announce(process, 0, "proc  - (:root:)");
  }

  private announce(process: ProcessView, number: number, creator: string): void {
    const name = spinName(process.proctype);
    const shown = this.flags.steps && number >= (this.flags.skip ?? 0);
    this.created++;
    if (shown && number > 0) this.line(`Starting ${name} with pid ${process.pid}`);
    if (this.chart) this.chart.addProcess(process);
    else if (shown && !this.replaying)
      this.line(`${inColumn(number)}:\t${creator} creates proc ${inColumn(process.pid, 2)} (${name})`);
  }

  step(step: ReplayedStep, number: number): void {
    const { flags, layout } = this;
    const { participants, move } = step;
    if (layout.system.runnable.length > 0) this.announceCreated(step, number);
    const events = move.notes.length > 0 ? this.decoder.eventsOf(move.notes, move.state) : NO_EVENTS;
    if (number < (flags.skip ?? 0)) {
      for (const event of events) if (event.kind === "print") this.print(event.text, participants[participants.length - 1].pid);
      return;
    }
    if (participants.length === 1) this.act(step, number, participants[0], events);
    else {
      // In a rendezvous the only event of the sender is the send, and the rest belong to the receiver.
      const sent = Number(events[0]?.kind === "send");
      this.act(step, number, participants[0], events.slice(0, sent));
      this.act(step, number, participants[1], events.slice(sent));
    }
    if (!flags.steps || !(flags.globals || flags.locals)) return;
    if (flags.allValues) this.showValues(step);
    else this.showChanges(step, events);
  }

  private announceCreated({ before, move: { state }, participants }: ReplayedStep, number: number): void {
    if (state.length <= before.length) return;
    const { layout } = this;
    const creator = this.who(participants[participants.length - 1], before);
    for (let pid = layout.processCount.valueIn(before, 0); pid < layout.processCount.valueIn(state, 0); pid++) {
      this.announce(processIn(layout, state, pid), number, creator);
    }
  }

  private act(step: ReplayedStep, number: number, actor: Participant, events: readonly StepEvent[]): void {
    if ((this.flags.onlyProcess ?? actor.pid) !== actor.pid) return;
    for (const event of events) {
      if (event.kind === "print") this.print(event.text, actor.pid);
      else if (this.flags.hiddenQueues?.includes(event.channelId)) continue;
      else if (this.chart) this.chart.addMessage(actor.pid, event);
      else this.showMessage(step, number, actor, event);
    }
    if (!this.flags.steps) return;
    this.endLine();
    const priority = priorityOf(this.layout, step.before, actor.pid);
    const known = priority === DEFAULT_PRIORITY ? this.stepTexts.get(actor) : undefined;
    const text = known ?? this.stepText(actor, priority);
    if (!known && priority === DEFAULT_PRIORITY) this.stepTexts.set(actor, text);
    this.write(inColumn(number) + text);
  }

  private stepText(actor: Participant, priority: number): string {
    const { pid, location, transition } = actor;
    const { span, text } = transition.statement;
    const who = processText(actor, priority);
    const exit = this.replaying ? ` proc ${pid} terminates` : `\t${who.padEnd(23)} terminates`;
    const statement = `\t${who} ${fileAndLine(span)} (state ${location.number})\t[${plainLine(clipped(text))}]`;
    // Joining gives a flat string, which is quicker to copy a million times than a tree of pieces.
    return [":", transition.action.kind === "exit" ? exit : statement, "\n"].join("");
  }

  private indentOf(pid: number): string {
    return this.flags.noIndent ? "" : " ".repeat(INDENT.first + INDENT.perPid * pid);
  }

  private print(text: string, pid: number): void {
    if (this.flags.noPrint || text === "") return;
    this.write(this.indentOf(pid) + plain(text));
    this.midLine = !text.endsWith("\n");
  }

  /** Prints a batch as `step` would. Absent if what is shown depends on the states. */
  batchPrinter(write: (bytes: Uint8Array) => void): ((batch: StepBatch) => void) | undefined {
    const { layout, flags, decoder } = this;
    if (this.hears === "everything" || (flags.steps && layout.system.usesPriorities)) return undefined;
    const format: BatchFormat = {
      firstShown: flags.steps ? (flags.skip ?? 0) : Number.POSITIVE_INFINITY,
      stepText: (participant) => this.stepText(participant, DEFAULT_PRIORITY),
      indentOf: (pid) => this.indentOf(pid),
      printOf: (statementId) => decoder.printOf(statementId),
    };
    const printer = new BatchPrinter(layout, format, write);
    return (batch) => {
      this.created += batch.started;
      this.midLine = printer.print(batch, this.midLine);
    };
  }

  private showMessage(step: ReplayedStep, number: number, actor: Participant, event: MessageEvent): void {
    const { kind, channel, channelId, values } = event;
    if (!(kind === "send" ? this.flags.sends : this.flags.receives)) return;
    const offered = kind === "send" && channel.type.capacity === 0;
    const { span } = offered ? actor.transition.statement : event.statement;
    const [verb, arrow] = kind === "send" ? [offered ? "Sent" : "Send", "->"] : ["Recv", "<-"];
    const message = `${verb} ${formatMessage(channel.type, values)}\t${arrow} queue ${channelId} (${channelName(channel)})`;
    this.line(`${inColumn(number)}:\t${this.who(actor, step.before)} ${fileAndLine(span)} ${message}`);
  }

  private showValues({ move: { state }, participants }: ReplayedStep): void {
    const { layout, flags } = this;
    if (flags.globals) this.showScope(state, layout.system.model.globals);
    for (const process of flags.locals ? processesIn(layout, state) : [])
      if (participants.some(({ pid }) => pid === process.pid)) this.showScope(state, process.proctype.locals, process);
  }

  private showChanges({ before, move: { state } }: ReplayedStep, events: readonly StepEvent[]): void {
    const { layout, flags } = this;
    const isWanted = (local: boolean): boolean => Boolean(local ? flags.locals : flags.globals);
    const used = events.flatMap((event) => (event.kind !== "print" && event.channel.type.capacity > 0 ? [event.channelId] : []));
    for (const content of used.length > 0 ? channelsIn(layout, state) : []) {
      const { id, owner } = content;
      if (!used.includes(id) || !isWanted(owner !== undefined)) continue;
      this.line(queueLine(content, owner === undefined ? undefined : processIn(layout, state, owner)));
    }
    for (const { variable, cell, value, process } of changesBetween(layout, before, state)) {
      if (isWanted(process !== undefined)) this.line(variableLine(variable, cell, value, process));
    }
  }

  cycleStart(): void {
    this.line("  <<<<<START OF CYCLE>>>>>");
  }

  stepLimit(limit: number): void {
    this.line(`${RULE}\ndepth-limit (-u${limit} steps) reached`);
  }

  /** Gives whether it has printed the error. SPIN has such a line only for the errors of a single statement. */
  error({ kind, message, span }: Violation): boolean {
    if (!span || (kind !== "assertion" && kind !== "runtime-error")) return false;
    this.line(`spin: ${fileAndLine(span)}, Error: ${kind === "assertion" ? "assertion violated" : plainLine(message)}`);
    if (kind === "assertion") this.line(`spin: text of failed assertion: ${writtenText(span)}`);
    return true;
  }

  /** The end of a run. */
  finish(state: State, number: number): void {
    if (this.flags.noFinalState) return;
    if (this.chart) this.line(`${RULE}\nfinal state:\n${RULE}`);
    if (this.layout.processCount.valueIn(state, 0) > 0 || this.flags.globals) this.showState(state, number, this.flags.locals);
    this.line(`${this.created} process${this.created === 1 ? "" : "es"} created`);
  }

  private showScope(state: State, scope: Scope, owner?: ProcessView, channels = channelsIn(this.layout, state)): void {
    for (const content of channels) {
      if (content.owner === owner?.pid && content.channel.type.capacity > 0) this.line(queueLine(content, owner));
    }
    for (const variable of shownVariables(scope)) {
      for (const [cell, value] of valuesIn(this.layout, state, variable, owner).entries()) {
        this.line(variableLine(variable, cell, value, owner));
      }
    }
  }

  showState(state: State, number: number, withLocals?: boolean): void {
    const { layout } = this;
    const channels = channelsIn(layout, state);
    const processes = processesIn(layout, state);
    this.line(`#processes: ${processes.length}`);
    this.showScope(state, layout.system.model.globals, undefined, channels);
    for (const process of processes.toReversed()) {
      const { span, number: at, validEnd } = process.location;
      const place = `${fileAndLine(span)} (state ${at})${validEnd ? " <valid end state>" : ""}`;
      this.line(`${inColumn(number)}:\t${this.who(process, state)} ${place}`);
      if (withLocals) this.showScope(state, process.proctype.locals, process, channels);
    }
  }
}
