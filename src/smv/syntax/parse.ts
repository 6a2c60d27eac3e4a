// Reads the text of an SMV file into modules.
import { all, first, firstToken, type Node, optional, required, type Token, tokensOf } from "../../parsing/nodes.js";
import type { Tick } from "../../text/checkpoint.js";
import { attempt, type Diagnostic, MOST_ERRORS, ModelError, refuse } from "../../text/diagnostic.js";
import { joinSpans, type SourceFile } from "../../text/source.js";
import { expressionOf, expressionsIn, nameOf, selectedOf } from "./expressions.js";
import { PhraseMatcher } from "./phrases.js";
import { SECTIONS, tokensIn } from "./tokens.js";
import type { Expression, Item, Module, Specification, TypeSyntax } from "./tree.js";

const LOGICS = { SPEC: "ctl", CTLSPEC: "ctl", LTLSPEC: "ltl", INVARSPEC: "invariant", COMPUTE: "compute" } as const;

function textOf(tokens: readonly Token[]): string {
  return tokens
    .map(({ text, span }, index) => (index > 0 && tokens[index - 1].span.end < span.start ? ` ${text}` : text))
    .join("");
}

function exactly(count: number, node: Node, form: string): Expression[] {
  const expressions = expressionsIn(node);
  if (expressions.length !== count) refuse("syntax", node.span, `this must have the form \`${form}\``);
  return expressions;
}

function typeOf(type: Node): TypeSyntax {
  const node = first(type);
  const { span } = node;
  switch (node.kind) {
    case "boolean":
      return { kind: "boolean", span };
    case "wordType":
      return {
        kind: "word",
        width: exactly(1, required(node, "subscript"), "word[8]")[0],
        isSigned: firstToken(node).kind === "signed",
        span,
      };
    case "arrayType":
      return { kind: "array", range: expressionsIn(node)[0], element: typeOf(required(node, "type")), span };
    case "instance": {
      const [module, operands] = [nameOf(required(node, "name")), expressionsIn(optional(node, "arguments"))];
      return { kind: "instance", module, operands, isProcess: firstToken(node).kind === "process", span };
    }
    default:
      return { kind: "values", values: expressionOf(node), span };
  }
}

function specificationOf(node: Node, logic: Specification["logic"]): Specification {
  const [title, context] = ["title", "context"].map((kind) => optional(node, kind)).map((part) => part && required(part, "path"));
  const which = optional(node, "MIN") ?? optional(node, "MAX");
  const body = required(node, which ? "list" : "expression");
  return {
    kind: "specification",
    logic,
    title: title && textOf(tokensOf(title)),
    context: context && selectedOf(context),
    formulas: which ? exactly(2, body, `${which.kind} [start, end]`) : [expressionOf(body)],
    isMaximum: which?.kind === "MAX",
    text: textOf([which ?? [], body].flat().flatMap(tokensOf)),
    span: joinSpans((which ?? body).span, body.span),
  };
}

function pslOf(keyword: Token, tokens: readonly Token[]): Specification {
  const start = tokens[0]?.kind === "NAME" ? tokens.findIndex(({ kind }) => kind === ":=") + 1 : 0;
  const text = textOf(tokens.slice(start)).replace(/ ?;$/, "");
  return {
    kind: "specification",
    logic: "psl",
    title: start > 2 ? textOf(tokens.slice(1, start - 1)) : undefined,
    formulas: [],
    text,
    span: keyword.span,
  };
}

function itemOf(node: Node, section: string): Item {
  const { span } = node;
  switch (node.kind) {
    case "variable":
      return { kind: "variable", section, name: selectedOf(first(node)), type: typeOf(required(node, "type")), span };
    case "definition":
      return { kind: "definition", name: selectedOf(first(node)), value: expressionsIn(node)[0], span };
    case "assignment": {
      const { kind } = firstToken(node);
      const when = kind === "init" || kind === "next" ? kind : "always";
      const target =
        when === "always" ? selectedOf(first(node)) : exactly(1, required(first(node), "arguments"), `${when}(variable)`)[0];
      return { kind: "assignment", when, target, value: expressionsIn(node)[0], span };
    }
    case "constants":
      return { kind: "constants", names: all(node, "name").map(nameOf), span };
    case "inclusion":
      return { kind: "inclusion", module: nameOf(node), span };
    case "constraint":
      return { kind: "constraint", section, conditions: expressionsIn(node), span };
    case "compassion":
      return { kind: "constraint", section, conditions: exactly(2, first(node), "COMPASSION (request, response)"), span };
    default:
      return specificationOf(node, LOGICS[section as keyof typeof LOGICS]);
  }
}

function moduleOf(header: Node): Module {
  const parameters = expressionsIn(optional(header, "arguments")).map((parameter) =>
    parameter.kind === "name" ? parameter : refuse("syntax", parameter.span, "a module's parameter must be a name"),
  );
  return { name: nameOf(header), parameters, items: [] };
}

/** It reports the first mistake of each section. */
export function parseModules(file: SourceFile, tick: Tick): Module[] {
  const tokens = tokensIn(file, tick);
  if (tokens[0]?.kind !== "MODULE") {
    const hint = tokens[0]?.text === "/" ? "a comment starts with `--`" : "keywords are in capitals, as in `MODULE main`";
    refuse("syntax", tokens[0]?.span ?? { file, start: 0, end: 0 }, "an SMV model starts with `MODULE`", hint);
  }
  const matcher = new PhraseMatcher(tick);
  const modules: Module[] = [];
  const errors: Diagnostic[] = [];
  for (let start = 0, end = 1; start < tokens.length && errors.length < MOST_ERRORS; start = end++) {
    while (end < tokens.length && !SECTIONS.has(tokens[end].kind)) end++;
    const [keyword, body] = [tokens[start], tokens.slice(start + 1, end)];
    const rule = SECTIONS.get(keyword.kind) ?? "";
    const outcome = attempt(() => {
      if (rule === "psl") modules.at(-1)?.items.push(pslOf(keyword, body));
      else
        for (const node of matcher.statementsOf(rule, keyword, body, tokens[end])) {
          if (rule === "header") modules.push(moduleOf(node));
          else modules.at(-1)?.items.push(itemOf(node, keyword.kind));
        }
    });
    if (outcome instanceof ModelError) errors.push(outcome.diagnostic);
  }
  if (errors.length > 0) throw new ModelError(errors[0], ...errors.slice(1));
  return modules;
}

/** A formula by itself, as from the command line. */
export function parseFormula(file: SourceFile, logic: "ltl" | "ctl", tick: Tick): Specification {
  const span = { file, start: 0, end: 0 };
  const keyword = { kind: "SPEC", text: `--${logic}`, span, origin: span, startsLine: true };
  return specificationOf(new PhraseMatcher(tick).statementsOf("property", keyword, tokensIn(file, tick))[0], logic);
}
