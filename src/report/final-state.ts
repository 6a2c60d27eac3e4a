// The state that a run ends in, and why its processes cannot move.
import type { ChannelState, Guard, ProcessState, Snapshot, VariableValues } from "../promela/interpreter/describe.js";
import { processLabel } from "../promela/interpreter/wording.js";
import { plainLine } from "./escape.js";
import { assignmentText, atMost, type Style, shortLine, wrapped } from "./style.js";

const MOST = { variables: 24, cells: 12, messages: 6, guards: 6, reads: 4, processes: 24 };

function variableText({ name, values }: VariableValues): string {
  if (!name.includes("[]")) return `${name} = ${values[0]}`;
  return `${name.replace(/^(\w+)\[\]$/, "$1")} = {${atMost(values, MOST.cells).join(", ")}}`;
}

function contentsText({ messages }: ChannelState): string {
  const bracketed = messages.map((message) => `[${message}]`);
  return atMost(bracketed, MOST.messages).join(" ");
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

const WAITING = { send: "to send", receive: "to receive", condition: "for", other: "to execute" };

/** Where each process is, and what it waits for. Lines of the file `model` are given by their number alone. */
export function stuckLines(processes: readonly ProcessState[], model: string, { colours, unabridged }: Style): string[] {
  const ordered = processes.toSorted((first, second) => Number(first.validEnd) - Number(second.validEnd));
  const heads = ordered.map(
    (process) => `${processLabel(process)} at ${shortLine(process.span, model).replace(/^\d+$/, "line $&")}`,
  );
  const width = Math.max(...heads.map((head) => head.length));
  const entries = ordered.map(({ guards, validEnd }, index) => {
    const head = `    ${heads[index].padEnd(width)}  `;
    if (validEnd) return colours.dim(`${head}${guards[0]?.statement === "}" ? "has finished" : "may stop here"}`);
    const waits = guards.map((guard) => `${WAITING[guard.kind]} ${colours.bold(plainLine(guard.statement))}${obstacle(guard)}`);
    return `${head}waits ${atMost(waits, unabridged ? waits.length : MOST.guards, "").join(`\n${" ".repeat(head.length)}   or `)}`;
  });
  return ["  Stuck:", ...atMost(entries, unabridged ? entries.length : MOST.processes, "    and ")];
}
