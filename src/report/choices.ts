// What interactive simulation shows: the state, the moves to choose from, and what a step did.

import type { Step } from "../promela/interpreter/describe.js";
import { quoted, type StepAction } from "../promela/interpreter/describe.js";
import type { Participant } from "../promela/interpreter/interpreter.js";
import { processLabel } from "../promela/interpreter/wording.js";
import { plain } from "./escape.js";
import { assignmentText, atMost, fileAndLine, longest, type Style, shownStatement, wrapped } from "./style.js";

const MOST_CHANGES = 24;
const DETAIL_INDENT = "      ";

function cellsOf(action: Omit<StepAction, "messages">): [who: string, where: string, what: string] {
  return [processLabel(action), fileAndLine(action.span), shownStatement(action.statement)];
}

/** A rendezvous takes two lines. `next` is the index of the move that a remembered run goes on with. */
export function menuLines(moves: readonly (readonly Participant[])[], next: number, { colours }: Style): string[] {
  const rows = moves.map((participants) => participants.map(quoted).map(cellsOf));
  const [whoWidth, whereWidth] = [0, 1].map((column) => longest(rows.flat().map((cells) => cells[column])));
  return rows.flatMap((row, index) =>
    row.map(([who, where, what], part) => {
      const lead = part > 0 ? "with" : `${index === next ? "> " : ""}${index + 1}:`;
      return `${colours.bold(lead.padStart(7))} ${colours.cyan(who.padEnd(whoWidth))}  ${colours.dim(where.padEnd(whereWidth))}  ${what}`;
    }),
  );
}

export function takenLines(step: Step, withOutput: boolean, style: Style): string[] {
  const { bold, cyan, dim, yellow } = style.colours;
  const label = `Step ${step.number}:`;
  const actions = step.actions.map(cellsOf).map(([who, where, what], part) => {
    return `${bold(part > 0 ? "with".padStart(label.length) : label)} ${cyan(who)}  ${dim(where)}  ${what}`;
  });
  const messages = step.actions.flatMap((action) =>
    action.messages.map(
      ({ direction, channel, fields }) => `${direction === "send" ? "sent" : "received"} [${fields}] on ${channel}`,
    ),
  );
  const changes = step.changes.map(assignmentText);
  const effects = wrapped(atMost([...messages, ...changes], MOST_CHANGES), style.width - DETAIL_INDENT.length);
  const printed = withOutput && step.output ? plain(step.output).replace(/\n$/, "").split("\n") : [];
  return [
    ...actions,
    ...effects.map((line) => DETAIL_INDENT + yellow(line)),
    ...printed.map((line) => `${DETAIL_INDENT}${dim("|")} ${line}`),
  ];
}
