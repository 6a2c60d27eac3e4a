// The pieces of SPIN's simulation output that step lines and the final state share.
import type { ChannelContent, ProcessView } from "../promela/interpreter/inspect.js";
import { cellName, channelName, formatContents, formatValue } from "../promela/interpreter/values.js";
import type { Proctype, Variable } from "../promela/model/model.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { plainLine } from "./escape.js";
import { fileAndLine } from "./style.js";

export const NUMBER_WIDTH = 3;

export function inColumn(number: number, width: number = NUMBER_WIDTH): string {
  return String(number).padStart(width);
}

export function spinErrorLine({ code, span, message, hint }: Diagnostic): string {
  const text = `${code === "syntax" ? "syntax error: " : ""}${message}${hint ? `; ${hint}` : ""}`;
  return `spin: ${fileAndLine(span)}, Error: ${plainLine(text)}`;
}

export function spinName({ name }: Proctype): string {
  return name === "init" ? ":init:" : name;
}

/** Such as `proc  0 (user:1)`. */
export function processText({ pid, proctype }: ProcessView, priority: number): string {
  return `proc ${inColumn(pid, 2)} (${spinName(proctype)}:${priority})`;
}

function ownerText(owner?: ProcessView): string {
  return owner ? `${spinName(owner.proctype)}(${owner.pid}):` : "";
}

export function variableLine(variable: Variable, cell: number, value: number, owner?: ProcessView): string {
  return `\t\t${ownerText(owner)}${cellName(variable, cell)} = ${formatValue(variable.type, value)}`;
}

export function queueLine(content: ChannelContent, owner?: ProcessView): string {
  return `\t\tqueue ${content.id} (${ownerText(owner)}${channelName(content.channel)}): ${formatContents(content)}`;
}
