// The state that a run ends in, and why its processes cannot move.
import type { ChannelState, Guard, ProcessState, Snapshot, VariableValues } from "../promela/interpreter/describe.js";
import type { Watch } from "../promela/interpreter/watch.js";
import { listed, processLabel } from "../promela/interpreter/wording.js";
import type { Span } from "../text/source.js";
import type { IdleProcess } from "../verify/counterexample.js";
import { plainLine } from "./escape.js";
import { assignmentText, atMost, callTexts, lineText, type Style, wrapped } from "./style.js";

const MOST = { variables: 24, cells: 12, messages: 6, guards: 6, reads: 4, processes: 24 };

function variableText({ name, values }: VariableValues): string {
  if (!name.includes("[]")) return `${name} = ${values[0]}`;
  return `${name.replace(/^(\w+)\[\]$/, "$1")} = {${atMost(values, MOST.cells).join(", ")}}`;
}

function contentsText({ messages }: ChannelState): string {
  const bracketed = messages.map((message) => `[${message}]`);
  return atMost(bracketed, MOST.messages).join(" ");
}

/** With only the watched variables and channels. An array is whole if any of its elements is watched. */
export function watchedPart(state: Snapshot, watch: Watch | undefined): Snapshot {
  if (!watch) return state;
  return {
    globals: state.globals.filter(({ name }) => watch.has(name)),
    channels: state.channels.filter(({ name }) => watch.has(name)),
    processes: state.processes.map((process) => ({
      ...process,
      locals: process.locals.filter(({ name }) => watch.has(name, process)),
    })),
  };
}

/** The globals, the channels that hold something, and the locals of these processes. */
export function stateLines(
  title: string,
  { globals, channels }: Snapshot,
  processes: readonly ProcessState[],
  { width }: Style,
): string[] {
  const items = [
    ...globals.map(variableText),
    ...channels.filter(({ messages }) => messages.length > 0).map((channel) => `${channel.name} holds ${contentsText(channel)}`),
    ...processes.flatMap((process) => process.locals.map((local) => `${processLabel(process)}:${variableText(local)}`)),
  ];
  const label = `  ${title}: `;
  const lines = wrapped(atMost(items, MOST.variables), width - label.length);
  return lines.map((line, index) => (index === 0 ? label : " ".repeat(label.length)) + line);
}

function obstacle({ kind, channel, reads }: Guard): string {
  if (reads.length > 0) return `, but ${atMost(reads.map(assignmentText), MOST.reads).join(", ")}`;
  if (!channel) return "";
  const { name, capacity, messages } = channel;
  if (capacity === 0) return `, but nobody ${kind === "send" ? "takes it" : "offers that"} on ${name}`;
  if (kind === "send") return messages.length === capacity ? `, but ${name} is full` : "";
  return messages.length === 0 ? `, but ${name} is empty` : `, but ${name} holds ${contentsText(channel)}`;
}

/** A process in front of a call is already at the first statement of the inline. */
function placeOf({ span, guards }: ProcessState): Span {
  return guards.length === 1 && guards[0].span.call ? guards[0].span : span;
}

const WAITING = { send: "to send", receive: "to receive", condition: "for", other: "to execute" };

/** Where each process is, and what it waits for. Lines of the file `model` are given by their number alone. */
export function stuckLines(processes: readonly ProcessState[], model: string, { colours, unabridged }: Style): string[] {
  const ordered = processes.toSorted((first, second) => Number(first.validEnd) - Number(second.validEnd));
  const heads = ordered.map((process) => `${processLabel(process)} at ${lineText(placeOf(process), model)}`);
  const width = Math.max(...heads.map((head) => head.length));
  const entries = ordered.map((process, index) => {
    const { guards, validEnd } = process;
    const head = `    ${heads[index].padEnd(width)}  `;
    if (validEnd) return colours.dim(`${head}${guards[0]?.statement === "}" ? "has finished" : "may stop here"}`);
    const waits = guards.map((guard) => `${WAITING[guard.kind]} ${colours.bold(plainLine(guard.statement))}${obstacle(guard)}`);
    const indent = `\n${" ".repeat(head.length)}`;
    const calls = callTexts(placeOf(process), model).join(", ");
    return `${head}waits ${atMost(waits, unabridged ? waits.length : MOST.guards, "").join(`${indent}   or `)}${calls && indent + calls}`;
  });
  return ["  Stuck:", ...atMost(entries, unabridged ? entries.length : MOST.processes, "    and ")];
}

/** Of processes that are idle in the same way. It has no full stop. */
export function idleSentence(idle: readonly IdleProcess[]): string {
  const names = listed(atMost(idle.map(processLabel), MOST.guards, ""));
  const [take, they] = idle.length > 1 ? ["take", "they"] : ["takes", "it"];
  const why = idle[0].everEnabled
    ? `although ${they} could at times; strong fairness rules that out`
    : "being blocked throughout";
  return `${names} ${take} no step in this cycle, ${why}`;
}

/** Names the processes that take no step in a cycle, and says what those that never can are waiting for. */
export function idleLines(
  idle: readonly IdleProcess[],
  processes: readonly ProcessState[],
  model: string,
  style: Style,
): string[] {
  const passedOver = idle.filter(({ everEnabled }) => everEnabled);
  const blocked = idle.filter(({ everEnabled }) => !everEnabled);
  const waiting = processes.filter(({ pid, validEnd }) => !validEnd && blocked.some((process) => process.pid === pid));
  return [
    ...(passedOver.length > 0 ? [`  ${idleSentence(passedOver)} (--strong-fair).`] : []),
    ...(blocked.length > 0 ? [`  ${idleSentence(blocked)}${waiting.length > 0 ? ":" : "."}`] : []),
    ...stuckLines(waiting, model, style).slice(1),
  ];
}
