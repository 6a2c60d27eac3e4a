// Feeds the grammar from the inside out: each bracket, arm of a `case` and statement is matched when it ends, and then counts as one node.
import { Matcher } from "../../parsing/matcher.js";
import { type Node, type Token, words } from "../../parsing/nodes.js";
import type { Tick } from "../../text/checkpoint.js";
import { refuse } from "../../text/diagnostic.js";
import { lineOf } from "../../text/source.js";
import { checkLimit } from "./limits.js";
import { refuseSyntax } from "./mistakes.js";
import grammar from "./smv.ohm-bundle.js";

const CLOSER_OF: ReadonlyMap<string, string> = new Map(Object.entries({ "(": ")", "[": "]", "{": "}", case: "esac" }));
const CLOSERS = new Set(CLOSER_OF.values());
const TAKES_ARGUMENTS = words("name next init signed unsigned COMPASSION");
const TAKES_SUBSCRIPT = words("name number wordConstant word ) ] esac");
/** A section has any number of these, and one of the others. */
const REPEATED = words("variable definition assignment");

function ruleFor(opener: Token, previous: Token): string {
  if (opener.kind === "(") return TAKES_ARGUMENTS.has(previous.kind) ? "arguments" : "parenthesised";
  if (opener.kind !== "[") return opener.kind === "{" ? "set" : "cases";
  if (previous.kind === "quantifier") return "until";
  return TAKES_SUBSCRIPT.has(previous.kind) ? "subscript" : "list";
}

interface Bracket {
  readonly opener: Token;
  readonly rule: string;
  readonly start: number;
  armStart: number;
}

function refuseUnclosed({ opener }: Bracket, found: Token | undefined): never {
  const hint = `add \`${CLOSER_OF.get(opener.kind)}\`${found ? ` before the \`${found.text}\` ${lineOf(found.span, opener.span)}` : ""}`;
  refuse("unclosed-bracket", opener.span, `this \`${opener.text}\` is never closed`, hint);
}

export class PhraseMatcher {
  private readonly matcher: Matcher;

  constructor(private readonly tick: Tick) {
    this.matcher = new Matcher(grammar, tick);
  }

  /** The statements of one section. `after` is the keyword of the next. */
  statementsOf(rule: string, keyword: Token, tokens: readonly Token[], after?: Token): Node[] {
    const { matcher } = this;
    const statements: Node[] = [];
    const row: Node[] = [];
    const open: Bracket[] = [];
    const take = (own: string, start: number, next: Token | undefined): Node => {
      const nodes = row.splice(start);
      const phrase = nodes.length === 0 ? 0 : matcher.match(own, nodes);
      if (typeof phrase !== "number") return phrase;
      return refuseSyntax({ rule: own, row: nodes, index: phrase, before: keyword, after: next }, matcher);
    };
    for (const [index, token] of tokens.entries()) {
      this.tick();
      const { kind } = token;
      const innermost = open.at(-1);
      if (CLOSERS.has(kind)) {
        if (!open.some(({ opener }) => CLOSER_OF.get(opener.kind) === kind) || !innermost)
          refuse("unmatched-bracket", token.span, `this \`${kind}\` closes nothing`);
        if (CLOSER_OF.get(innermost.opener.kind) !== kind) refuseUnclosed(innermost, token);
        if (kind === "esac" && row.length > innermost.armStart) take("arm", innermost.armStart, token);
      }
      if (
        innermost &&
        (kind === ":="
          ? innermost.rule === "cases" && tokens[index - 1].kind === ")"
          : kind === ";" && innermost.rule !== "cases")
      )
        refuseUnclosed(innermost, token);
      row.push(token.text === "U" && innermost?.rule === "until" ? { ...token, kind: "pathUntil" } : token);
      if (CLOSER_OF.has(kind)) {
        const bracket = {
          opener: token,
          rule: ruleFor(token, tokens[index - 1] ?? keyword),
          start: row.length - 1,
          armStart: row.length,
        };
        checkLimit("nesting", open.push(bracket), token.span);
      } else if (innermost && CLOSERS.has(kind)) {
        open.pop();
        row.push(take(innermost.rule, innermost.start, tokens[index + 1] ?? after));
      } else if (innermost && kind === ";") innermost.armStart = row.push(take("arm", innermost.armStart, token));
      else if (kind === ";" && REPEATED.has(rule)) statements.push(take(rule, 0, token));
    }
    if (open.length > 0) refuseUnclosed(open[open.length - 1], after);
    if (row.length > 0 || !REPEATED.has(rule)) statements.push(take(rule, 0, after));
    return statements;
  }
}
