// Says why a row of tokens did not match the grammar, in a learner's words.

import { refuse } from "../../text/diagnostic.js";
import { didYouMean } from "../../text/suggest.js";
import { BINDERS, CTL_PREFIXES, FORMULA_BLOCKS } from "./ctl-words.js";
import { firstToken, lastToken, type Node } from "./nodes.js";
import { ENDS_OPERAND, KEYWORDS, STARTS_STATEMENT, STARTS_UNIT, type Token, TYPES, words } from "./tokens.js";

export interface Mismatch {
  readonly rule: string;
  readonly row: readonly Node[];
  /** The first node that does not fit, or the row's length if it ended too soon. */
  readonly index: number;
  /** The token after the row. */
  readonly next: Token | undefined;
  readonly inlineNames: readonly string[];
}

/** A mismatch, with the tokens around it. */
interface ErrorSite extends Mismatch {
  /** Absent at the end of the model. */
  readonly found: Token | undefined;
  readonly previous: Node | undefined;
  readonly previousText: string;
  /** The nodes from the start of the statement or unit up to the mismatch. */
  readonly before: readonly Node[];
  /** The keyword of the formula block that the mismatch is in. */
  readonly block: Node | undefined;
}

interface Explanation {
  readonly at: Node;
  readonly message: string;
  readonly hint?: string | undefined;
}

const NEEDS_OPERAND = words(
  "= == != < <= > >= + - * / % & | ^ << >> && || ! !! ~ .. -> <-> U W V X [] <> ctlPrefix pathUntil assert",
);
const ENDS_STATEMENT = words(`${[...ENDS_OPERAND].join(" ")} parenthesised ++ -- break`);
const PRECEDES_NAME = words(`${[...TYPES].join(" ")} proctype goto typedef . run`);
const TEMPORAL = words("[] <> <-> /\\ \\/");

const TEXTBOOK_OPERATORS: ReadonlyMap<string, string> = new Map([
  ["G", '`[]` for "always"'],
  ["F", '`<>` for "eventually"'],
  ["GF", '`[]<>` for "infinitely often"'],
  ["FG", '`<>[]` for "from some point on"'],
]);

const FORMS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    active: "active [2] proctype name() { ... }",
    proctype: "proctype name(byte a; chan b) { ... }",
    init: "init { ... }",
    never: "never { ... }",
    ltl: "ltl name { [] (p -> <> q) }",
    ctl: "ctl name { AG (p -> EF q) }",
    fairness: "fairness { p }` or `fairness { strong P@label }",
    typedef: "typedef Name { byte a; bool b }",
    mtype: "mtype = { a, b }` or `mtype name",
    chan: "chan name = [2] of { byte, bool }",
    unsigned: "unsigned name : 3",
    for: "for (i : 1 .. 9) { ... }` or `for (i in array) { ... }",
    select: "select (i : 1 .. 9)",
    atomic: "atomic { ... }",
    d_step: "d_step { ... }",
    printf: 'printf("x is %d\\n", x)',
    goto: "goto label",
    run: "run name(a, b)",
    len: "len(channel)",
  }),
);

const FOREIGN_WORDS: ReadonlyMap<string, string> = new Map([
  ["while", "a loop is written `do :: condition -> ... :: else -> break od`"],
  ["switch", "a choice is written `if :: condition -> ... :: else -> ... fi`"],
  ["then", "write `->` instead of `then`"],
  ["and", "write `&&` instead of `and`"],
  ["or", "write `||` instead of `or`"],
  ["const", "a constant is written `#define N 3`"],
  ["void", "shared code is written `inline name(a, b) { ... }`"],
  ["struct", "a structure is written `typedef Name { byte a; bool b }`"],
  ["enum", "named values are written `mtype = { a, b }`"],
]);

const EXPLAINERS: readonly ((site: ErrorSite) => Explanation | undefined)[] = [
  foreignWord,
  misplacedUnit,
  misplacedCtl,
  misshapenQuantifier,
  textbookOperator,
  reservedWord,
  borrowedOperator,
  misusedArrow,
  misplacedEquals,
  misplacedInline,
  unknownCall,
  unknownProctype,
  misspeltKeyword,
  missingOperand,
  missingSeparator,
  outsideProcess,
];

export function refuseSyntax(mismatch: Mismatch): never {
  const { rule, row, index, next } = mismatch;
  const previous: Node | undefined = row[index - 1];
  const found = index < row.length ? firstToken(row[index]) : next;
  const start = rule === "units" ? row.findLastIndex(({ kind }, at) => at < index && (kind === "body" || kind === ";")) + 1 : 0;
  const previousText = previous ? lastToken(previous).text : "";
  const before = row.slice(start, index);
  const block = before.findLast(({ kind }) => FORMULA_BLOCKS.has(kind));
  const site = { ...mismatch, found, previous, previousText, before, block };
  const { at, message, hint } =
    EXPLAINERS.reduce<Explanation | undefined>((known, explain) => known ?? explain(site), undefined) ?? outOfPlace(site);
  refuse("syntax", "origin" in at ? at.origin : at.span, message, hint);
}

function foreignWord({ before, found }: ErrorSite): Explanation | undefined {
  for (const node of [found, before.at(-1), before[0]]) {
    const text = node?.kind === "name" ? firstToken(node).text : "";
    if (node && FOREIGN_WORDS.has(text))
      return { at: node, message: `Promela has no \`${text}\``, hint: FOREIGN_WORDS.get(text) };
  }
  return undefined;
}

function misplacedUnit({ rule, index, row, found }: ErrorSite): Explanation | undefined {
  if (rule !== "step" || index > 0 || !found || !STARTS_UNIT.has(found.kind) || row[1]?.kind === "=") return undefined;
  return { at: found, message: `\`${found.text}\` cannot appear inside a body`, hint: "is a `}` missing before it?" };
}

function misplacedCtl({ previous, previousText, block }: ErrorSite): Explanation | undefined {
  if (!block || previous?.kind !== "name" || !CTL_PREFIXES.has(previousText)) return undefined;
  if (block.kind === "ctl") return { at: previous, message: `\`${previousText}\` needs a formula after it` };
  return {
    at: previous,
    message: `\`${previousText}\` belongs to CTL`,
    hint: "put the formula in a `ctl` block, or give it with `--ctl`",
  };
}

function misshapenQuantifier({ before, block, found }: ErrorSite): Explanation | undefined {
  const start = before.findLastIndex(
    (node) => node.kind === "binder" || (node.kind === "name" && BINDERS.has(firstToken(node).text)),
  );
  const since = before.slice(start + 1);
  if (start < 0 || since.some(({ kind }) => kind === ")")) return undefined;
  const { kind, text } = firstToken(before[start]);
  if (kind === "name" && (since.length > 0 || (found?.kind !== "(" && !(block && found?.kind === "name")))) return undefined;
  if (!block) return since.length === 0 ? { at: before[start], message: `\`${text}\` can appear only in a formula` } : undefined;
  return {
    at: before[start],
    message: `this \`${text}\` needs a name and a range`,
    hint: `write \`${text} (i : 0 .. N - 1) p\``,
  };
}

function textbookOperator({ previous, previousText, block }: ErrorSite): Explanation | undefined {
  const operator = TEXTBOOK_OPERATORS.get(previousText);
  if (!operator || !block || previous?.kind !== "name") return undefined;
  const hint = block.kind === "ctl" ? "write `AG`, `EG`, `AF` or `EF`" : `write ${operator}`;
  return { at: previous, message: `\`${previousText}\` is not an operator here`, hint };
}

function reservedWord({ found, previous, before, row, index }: ErrorSite): Explanation | undefined {
  if (!found || index === row.length || !/^[a-zD]/.test(found.text) || found.kind === "name") return undefined;
  const inNameList = (previous?.kind === "," || previous?.kind === "{") && TYPES.has(before[0]?.kind);
  const isName = previous ? inNameList || PRECEDES_NAME.has(previous.kind) : row[1]?.kind === "=";
  return isName ? { at: found, message: `\`${found.text}\` is a reserved word, and cannot be used as a name` } : undefined;
}

function borrowedOperator({ found, previous, block, row, index }: ErrorSite): Explanation | undefined {
  if (!found) return undefined;
  if (TEMPORAL.has(found.text) && !block) {
    const hint = found.text === "<>" && previous ? '"not equal" is written `!=`' : undefined;
    if (found.kind === "[]" && previous?.kind === "name") return { at: found, message: "these brackets need a size or an index" };
    return { at: found, message: `\`${found.text}\` can appear only in an \`ltl\` formula`, hint };
  }
  if (found.kind === "++" || found.kind === "--") {
    return { at: found, message: `\`${found.kind}\` can only follow a variable, as a statement of its own` };
  }
  if (found.kind === "=" && previous?.kind === ":")
    return { at: previous, message: "Promela has no `:=`", hint: "assign with `=`" };
  if (found.kind === "=" && previous && /^([-+*/%&|^]|<<|>>)$/.test(previous.kind)) {
    return { at: previous, message: `Promela has no \`${previous.kind}=\``, hint: `write \`x = x ${previous.kind} ...\`` };
  }
  const question = [found, previous, row[index - 2]].find((node) => node?.kind === "?");
  if (question && row.slice(index).some(({ kind }) => kind === ":")) {
    return { at: question, message: "Promela has no `? :`", hint: "a conditional value is written `(condition -> a : b)`" };
  }
  if (found.kind === "[" && previous?.kind === "]") {
    const hint = "for more, make an array of a `typedef` that holds an array";
    return { at: found, message: "an array has only one dimension", hint };
  }
  return found.kind === "." && previous?.kind === "number" ? { at: found, message: "Promela has only whole numbers" } : undefined;
}

function misusedArrow({ found, before, block, row, index }: ErrorSite): Explanation | undefined {
  const equals = [index - 1, index].find((at) => row[at]?.kind === "=" && row[at + 1]?.kind === ">");
  if (equals !== undefined) {
    return { at: row[equals], message: "Promela has no `=>`", hint: "write `->` for an arrow, or `>=` to compare" };
  }
  const arrow = before.findLast(({ kind }) => kind === "->" || kind === ":");
  if (found?.kind !== ")" || arrow?.kind !== "->" || block) return undefined;
  const hint = "for `a` implies `b`, write `!a || b`";
  return { at: arrow, message: "within parentheses, `->` needs a `:`, as in `(condition -> a : b)`", hint };
}

function misplacedEquals({ found, previous, rule, before }: ErrorSite): Explanation | undefined {
  if (found?.kind !== "=" || !previous || !ENDS_STATEMENT.has(previous.kind) || before[0].kind === "for") return undefined;
  if (rule === "units" && !before.some(({ kind }) => kind === "(" || FORMULA_BLOCKS.has(kind))) return undefined;
  if (before.length === 1) return { at: found, message: "only a variable can be assigned to", hint: "to compare, write `==`" };
  return { at: found, message: "`=` assigns, and cannot be part of an expression", hint: "to compare, write `==`" };
}

function misplacedInline({ found, row, index }: ErrorSite): Explanation | undefined {
  const call = found?.kind === "inlineName" ? found : row[index - 1]?.kind === "body" ? row[index - 2] : undefined;
  if (call?.kind !== "inlineName") return undefined;
  const { text } = firstToken(call);
  return { at: call, message: `the inline \`${text}\` can be called only as a statement, or as \`x = ${text}(...)\`` };
}

function unknownCall({ rule, found, previous, previousText, row, index, inlineNames }: ErrorSite): Explanation | undefined {
  if (rule !== "step" || index === row.length || found?.kind !== "(" || previous?.kind !== "name") return undefined;
  const hint =
    didYouMean(previousText, [...inlineNames, ...KEYWORDS]) ?? `to start a process, write \`run ${previousText}(...)\``;
  return { at: previous, message: `there is no inline or macro named \`${previousText}\``, hint };
}

function unknownProctype({ found, previous, previousText, block }: ErrorSite): Explanation | undefined {
  if (found?.kind !== ":" || previous?.kind !== "name" || !block) return undefined;
  return { at: previous, message: `\`${previousText}\` is not a proctype` };
}

/** A name that opens a statement or a unit may be a misspelt keyword. */
function misspeltKeyword({ rule, before, found }: ErrorSite): Explanation | undefined {
  const word = before[0]?.kind === "active" ? found : before.length <= 2 ? before[0] : undefined;
  if (word?.kind !== "name" || found?.kind === "=") return undefined;
  const { text } = firstToken(word);
  const hint =
    text.length > 3
      ? didYouMean(text, rule === "units" ? [...STARTS_UNIT, "inline"] : ["atomic", "d_step", "assert"])
      : undefined;
  return hint ? { at: word, message: `\`${text}\` is not a keyword`, hint } : undefined;
}

function missingOperand({ found, previous, previousText, before, block }: ErrorSite): Explanation | undefined {
  if (!previous || !NEEDS_OPERAND.has(previous.kind) || before[0]?.kind === "chan") return undefined;
  const wanted = block ? "a formula" : "a value";
  if (found?.kind === "string") return { at: found, message: "a string can appear only as the format of `printf`" };
  if (found && KEYWORDS.has(found.kind) && !found.startsLine) {
    return { at: found, message: `\`${previousText}\` needs ${wanted} after it, but \`${found.text}\` is a reserved word` };
  }
  return { at: previous, message: `\`${previousText}\` needs ${wanted} after it` };
}

function missingSeparator({ rule, row, index, found, previous, before }: ErrorSite): Explanation | undefined {
  if (rule !== "step" || index === row.length || !found || !previous) return undefined;
  if (!ENDS_STATEMENT.has(previous.kind) || !STARTS_STATEMENT.has(found.kind) || isInsideBrackets(before)) return undefined;
  if (before[0].kind === "for" || (before[0].kind === "run" && previous.kind === "name")) return undefined;
  return { at: found, message: `a \`;\` is missing before \`${found.text}\`` };
}

function outsideProcess({ rule, before, found }: ErrorSite): Explanation | undefined {
  const start = before[0] ?? found;
  if (rule !== "units" || !start) return undefined;
  const { kind } = firstToken(start);
  if (!STARTS_STATEMENT.has(kind) || TYPES.has(kind) || before.length > 1) return undefined;
  return {
    at: start,
    message: "only declarations can stand outside a process",
    hint: "statements go inside a `proctype` or `init`",
  };
}

function outOfPlace({ found, previous, previousText, before, row, index }: ErrorSite): Explanation {
  const keyword = before.findLast(({ kind }) => FORMS.has(kind));
  const hint = keyword && `the usual form is \`${FORMS.get(keyword.kind)}\``;
  if (!found || (previous && index === row.length)) {
    return { at: previous ?? row[0], message: `something is missing after \`${previousText}\``, hint };
  }
  const place = previousText ? `after \`${previousText}\`` : "here";
  return { at: found, message: `\`${found.text}\` does not make sense ${place}`, hint };
}

function isInsideBrackets(nodes: readonly Node[]): boolean {
  const count = (kinds: string): number => nodes.filter(({ kind }) => kind.length === 1 && kinds.includes(kind)).length;
  return count("([{") > count(")]}");
}
