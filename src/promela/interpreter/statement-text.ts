// Statements as reports quote them: after macros and inlines, on one line, and never long.
import { memoize } from "../../text/memoize.js";
import type { Span } from "../../text/source.js";
import { isOfSelect } from "../model/desugar.js";
import { LEAVE_D_STEP, type Location, type Transition } from "../model/model.js";

/** A `d_step` or a macro can expand to megabytes, which a trail would repeat at every step. */
const LONGEST = 240;

export function clipped(text: string, width: number = LONGEST): string {
  return text.length <= width ? text : `${text.slice(0, width - 3)}...`;
}

/** The statements up to its first choice. */
function openingOf(body: readonly Location[]): string {
  const texts: string[] = [];
  for (let at = 0, length = 0; at !== LEAVE_D_STEP; ) {
    const transitions = body[at]?.transitions ?? [];
    if (transitions.length !== 1 || length > LONGEST) return [...texts, "..."].join("; ");
    texts.push(clipped(transitions[0].statement.text));
    length += transitions[0].statement.text.length + 1;
    at = transitions[0].target;
  }
  return texts.join("; ");
}

/** As the user wrote it, on one line and without comments. */
export const sourceText = memoize(({ file, start, end }: Span): string => {
  const code = file.text.slice(start, end).replace(/("(?:[^"\\]|\\.)*")|\/\*.*?\*\/|\/\/[^\n]*/gs, "$1");
  return clipped(code.replace(/\s+/g, " "));
});

/** Like `statementText`, but each step of a `select` reads as the `select`. */
export function stepText(transition: Transition): string {
  const { span } = transition.statement;
  return isOfSelect(span) ? clipped(span.select) : statementText(transition);
}

export function isJumpText(text: string): boolean {
  return /^(else|fi|od|break|goto .*|\})$/.test(text);
}

/** An `else`, a `break`, a `goto`, or the end of a choice. */
export function isJump({ action, statement }: Transition): boolean {
  return action.kind !== "exit" && isJumpText(statement.text);
}

export const statementText = memoize(({ action, statement }: Transition): string =>
  clipped(action.kind === "d_step" ? `d_step { ${openingOf(action.body)} }` : statement.text),
);
