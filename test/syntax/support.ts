import type { Formula } from "../../src/logic/formula.js";
import { parseProgram, type ReadOptions } from "../../src/promela/syntax/parse.js";
import { printExpression, printStatement } from "../../src/promela/syntax/print.js";
import type { Expression, Program, Sequence, Statement } from "../../src/promela/syntax/tree.js";
import { type Diagnostic, ModelError } from "../../src/text/diagnostic.js";
import { positionOf, type Span } from "../../src/text/source.js";

export function parse(text: string, options: Partial<ReadOptions> = {}): Program {
  return parseProgram({ path: "model.pml", text, ...options });
}

/** The statements of the model's last process. */
export function statementsOf(text: string): Sequence {
  const process = parse(text).units.findLast((unit) => unit.kind === "proctype");
  if (!process) throw new Error("the model has no process");
  return process.body.statements;
}

export function expressionOf(text: string): Expression {
  const [statement] = statementsOf(`proctype P() { skip } init { _ = ${text} }`);
  if (statement.kind !== "assign") throw new Error("not an expression");
  return statement.value;
}

/** Like `printStatement`, but with nothing abridged. */
export function outline(statements: Sequence): string {
  return statements.map(outlineStatement).join("; ");
}

function outlineStatement(statement: Statement): string {
  if (statement.kind === "labelled") return `${statement.label.text}: ${outlineStatement(statement.statement)}`;
  if (statement.kind === "unless") return `<${outlineStatement(statement.main)}> unless <${outlineStatement(statement.escape)}>`;
  if (statement.kind === "inline") return `${statement.name.text}{${outline(statement.body)}}`;
  const text = printStatement(statement);
  if ("options" in statement) return text.replace("...", statement.options.map((option) => `:: ${outline(option)}`).join(" "));
  return "body" in statement ? text.replace("...", outline(statement.body)) : text;
}

export function showFormula(formula: Formula<Expression>): string {
  if (formula.kind === "proposition") return `{${printExpression(formula.proposition)}}`;
  if (formula.kind === "constant") return String(formula.value);
  if ("operand" in formula) return `${formula.kind}(${showFormula(formula.operand)})`;
  return `${formula.kind}(${showFormula(formula.left)}, ${showFormula(formula.right)})`;
}

export function place(span: Span): string {
  const { file, line, column } = positionOf(span);
  return `${file}:${line}:${column}`;
}

export function textOf({ file, start, end }: Span): string {
  return file.text.slice(start, end);
}

export function refusal(text: string, options: Partial<ReadOptions> = {}): Diagnostic {
  try {
    parse(text, options);
  } catch (error) {
    if (error instanceof ModelError) return error.diagnostic;
    throw error;
  }
  throw new Error("the model was accepted");
}

export function files(contents: Record<string, string>): Pick<ReadOptions, "readFile"> {
  return { readFile: (path) => contents[path] };
}
