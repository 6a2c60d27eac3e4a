// The words for a step: what it did, where that is written, and what it changed.

import type { Assignment, StepAction } from "../promela/interpreter/describe.js";
import { callsTo, positionOf, type Span } from "../text/source.js";
import { assignmentText, shortLine, shownStatement, writtenText } from "./style.js";

export function messageTexts({ messages }: Pick<StepAction, "messages">): string[] {
  return messages.map(({ direction, channel, fields }) => `${channel}${direction === "send" ? "!" : "?"}${fields}`);
}

/** A send or a receive shows the message itself, not the variables that it came from or went to. */
export function actionText(action: StepAction, otherwise?: string): string {
  // What it prints is on the right already.
  if (action.statement.startsWith("printf(")) return "printf";
  return action.messages.length === 0 ? (otherwise ?? shownStatement(action.statement)) : messageTexts(action).join("; ");
}

/** In an inline, the line of the outermost call comes first, as in `24>13`. The names of two files would be too wide for one line. */
export function lineTexts(span: Span, model: string): string[] {
  const [call] = callsTo(span);
  const own = shortLine(span, model);
  if (!call) return [own];
  const outer = `${shortLine(call, model)}>`;
  if (call.file.path === span.file.path) return [outer + positionOf(span).line];
  return call.file.path === model ? [outer + own] : [outer, span.file.path === model ? `line ${own}` : own];
}

/** Such as `lock(m) > swap(m, 1)`: the calls that lead to a statement, from the first that does not also lead to `previous`. */
export function enteredCalls(span: Span, previous?: Span): string {
  const earlier = previous ? callsTo(previous) : [];
  return callsTo(span)
    .filter((call) => !earlier.includes(call))
    .map(writtenText)
    .join(" > ");
}

/** The fields of one structure go together, as in `node[1].{term = 2, votes = 1}`. */
export function compactChanges(changes: readonly Assignment[]): string[] {
  const groups = new Map<string, string[]>();
  for (const text of changes.map(assignmentText)) {
    const structure = text.slice(0, text.lastIndexOf(".", text.indexOf(" = ")) + 1);
    const group = groups.get(structure || text) ?? [];
    groups.set(structure || text, group);
    group.push(text.slice(structure.length));
  }
  return [...groups].flatMap(([structure, fields]) => {
    if (!structure.endsWith(".")) return fields;
    if (fields.length === 1) return structure + fields[0];
    return fields.map((field, index) =>
      index === 0 ? `${structure}{${field}` : index === fields.length - 1 ? `${field}}` : field,
    );
  });
}
