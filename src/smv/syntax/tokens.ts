// SMV's tokens.
import { refuseCharacter } from "../../parsing/characters.js";
import { type Token, words } from "../../parsing/nodes.js";
import type { Tick } from "../../text/checkpoint.js";
import { refuse } from "../../text/diagnostic.js";
import type { SourceFile, Span } from "../../text/source.js";
import { checkLimit } from "./limits.js";

/** The grammar's rule for what follows each section's keyword. PSL is not parsed. */
export const SECTIONS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    header: "MODULE",
    variable: "VAR IVAR FROZENVAR",
    definition: "DEFINE MDEFINE",
    assignment: "ASSIGN",
    constants: "CONSTANTS",
    inclusion: "ISA",
    constraint: "INIT INVAR TRANS FAIRNESS JUSTICE",
    compassion: "COMPASSION",
    property: "SPEC CTLSPEC LTLSPEC INVARSPEC",
    distance: "COMPUTE",
    psl: "PSLSPEC",
  }).flatMap(([rule, keywords]) => [...words(keywords)].map((keyword) => [keyword, rule])),
);

const OWN_KINDS = words(`${[...SECTIONS.keys()].join(" ")} NAME IN MIN MAX BU TRUE FALSE boolean word signed unsigned array of
  process init next case esac ( ) [ ] { } , ; : := . .. ? ! + - == && || <> ~ % ^`);
const KINDS: ReadonlyMap<string, string> = new Map([
  ...[...OWN_KINDS].map((text) => [text, text] as const),
  ...Object.entries({
    operator: "* / mod << >> :: union in = != < > <= >= U V S T & | xor xnor <-> ->",
    temporal: "EX AX EF AF EG AG X F G Y Z H O",
    boundedPrefix: "EBF ABF EBG ABG",
    quantifier: "A E",
  }).flatMap(([kind, texts]) => [...words(texts)].map((text) => [text, kind] as const)),
]);

/** A name may have `-`, but not that of `->` or `--`. */
const NAME = /[A-Za-z_][\w$#]*(?:-(?![->])[\w$#]*)*|"[^"\n]+"/u;
const SYMBOL = /<->|->|:=|::|\.\.|<<|>>|[<>!=]=|&&|\|\||<>|[\s\S]/u;
/** The groups are space or a comment, a name, a number and an unclosed comment. */
const LEXEME = new RegExp(String.raw`(\s+|--[^\n]*|/--[\s\S]*?--/)|(${NAME.source})|(\d\w*)|(/--)|${SYMBOL.source}`, "uy");

export function isReserved({ kind, text }: Token): boolean {
  return kind !== "name" && /^[A-Za-z]/.test(text);
}

export function tokensIn(file: SourceFile, tick: Tick): Token[] {
  const { text: source } = file;
  checkLimit("characters", source.length, { file, start: 0, end: 0 });
  const tokens: Token[] = [];
  let [startsLine, isInPsl] = [true, false];
  for (let start = 0; start < source.length; tick()) {
    LEXEME.lastIndex = start;
    const [text, space, name, number, comment] = LEXEME.exec(source) ?? [source.slice(start)];
    const span = { file, start, end: start + text.length };
    start = span.end;
    if (space) {
      startsLine ||= space.includes("\n");
      continue;
    }
    if (comment) refuse("unclosed-comment", span, "this comment is never closed", "end it with `--/`");
    const kind = KINDS.get(text) ?? (name ? "name" : number ? (/^\d+$/.test(text) ? "number" : "wordConstant") : undefined);
    if (SECTIONS.has(text)) isInPsl = text === "PSLSPEC";
    if (number) checkLimit("digits", text.length, span);
    if (!kind && !isInPsl) refuseStray(text, span);
    checkLimit("tokens", tokens.push({ kind: kind ?? "invalid", text, span, origin: span, startsLine }), span);
    startsLine = false;
  }
  return tokens;
}

function refuseStray(text: string, span: Span): never {
  if (!/[!-~]/.test(text)) refuseCharacter(text, span);
  const hint = text === "#" ? "SMV has no preprocessor; use `DEFINE` for a constant, and `--` for a comment" : undefined;
  refuse("bad-character", span, `SMV has no use for \`${text}\` here`, hint);
}
