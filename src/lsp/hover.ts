// Writes the text of a hover. The user's text goes only into code blocks, where Markdown means nothing.
import { type MarkupContent, MarkupKind } from "vscode-languageserver";
import { plain } from "../report/escape.js";
import type { Span } from "../text/source.js";
import type { Definition } from "./symbols.js";

const MOST_CHARACTERS = 1_500;
const MOST_MEANINGS = 5;

/** A comment matches in only one way, or a row of them would take exponential time to reject. */
const COMMENT = String.raw`(?:/\*(?:(?!\*/)[^])*\*/|//.*(?!.))`;
/** Comments with lines of their own, and then only the start of a declaration. */
const COMMENTS_ABOVE = new RegExp(String.raw`(?:^|\n)((?:[ \t]*${COMMENT}[ \t]*\n)+)[ \t]*(?:#[ \t]*define[ \t]+)?$`);
const COMMENT_BESIDE = new RegExp(String.raw`^[ \t;,]*(${COMMENT})`);

export function describe(meanings: readonly Definition[], kind: MarkupKind): MarkupContent {
  const isMarkdown = kind === MarkupKind.Markdown;
  const sections = meanings.slice(0, MOST_MEANINGS).map((definition) => {
    const { signature, extent } = definition;
    const shown = signature.length > MOST_CHARACTERS ? `${signature.slice(0, MOST_CHARACTERS)} ...` : signature;
    const code = plain([commentOn(extent), shown].filter(Boolean).join("\n"));
    return `${isMarkdown ? codeBlock(code) : code}\n\n${summary(definition, isMarkdown ? "`" : "")}`;
  });
  return { kind, value: sections.join(isMarkdown ? "\n\n---\n\n" : "\n\n") };
}

/** A name holds no backtick, so it needs no escaping. */
function summary({ role, owner, value }: Definition, quote: string): string {
  const noun = role === "variable" ? `${owner ? "local" : "global"} variable` : role === "placeholder" ? "parameter" : role;
  return `${noun}${owner ? ` of ${quote}${owner.name.text}${quote}` : ""}${value === undefined ? "" : `, with the value ${value}`}`;
}

function commentOn({ file: { text }, start, end }: Span): string | undefined {
  const comment =
    COMMENT_BESIDE.exec(text.slice(end, end + MOST_CHARACTERS)) ??
    COMMENTS_ABOVE.exec(text.slice(Math.max(start - MOST_CHARACTERS, 0), start));
  return comment?.[1].trim().replace(/\n[ \t]*(\*?)/g, (_indent, star: string) => (star ? "\n *" : "\n"));
}

/** Only a run of backticks as long as the fence could end it. */
function codeBlock(code: string): string {
  const fence = "`".repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}promela\n${code}\n${fence}`;
}
