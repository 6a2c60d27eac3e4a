import { refuse } from "../../../text/diagnostic.js";
import { all, first, type Node, nameIn, optional, optionalName, required, toName, unexpected } from "../nodes.js";
import type { Body, Declaration, Expression, Proctype, Statement, Unit } from "../tree.js";
import { buildDeclaration, buildMtypeDeclaration } from "./declarations.js";
import { expressionIn, optionalExpression } from "./expressions.js";
import { buildFormula, buildFormulaValue } from "./formulas.js";
import { buildSequence } from "./statements.js";

export function buildUnit(unit: Node): Unit {
  const node = first(unit);
  const { span } = node;
  switch (node.kind) {
    case "declaration":
      return buildDeclaration(node);
    case "mtypeDeclaration":
      return buildMtypeDeclaration(node);
    case "processUnit":
      return buildProctype(node);
    case "typedefUnit":
      return { kind: "typedef", span, name: nameIn(node), fields: bodyIn(node).statements.map(asField) };
    case "neverUnit":
      return { kind: "never", span, name: optionalName(node), body: bodyIn(node) };
    case "traceUnit":
      return { kind: first(node).kind as "trace" | "notrace", span, body: bodyIn(node) };
    case "fairnessUnit":
      return { kind: "fairness", span, formulas: all(node, "formula").map((formula) => buildFormula(formula)) };
    case "queryUnit":
      return { kind: first(node).kind as "values" | "where", span, value: buildFormulaValue(required(node, "formula")) };
    case "formulaUnit": {
      const formula = buildFormula(required(node, "formula"));
      return { kind: first(node).kind as "ltl" | "ctl", span, name: optionalName(node), formula };
    }
  }
  return unexpected(node);
}

function buildProctype(node: Node): Proctype {
  const header = optional(node, "processHeader");
  const activation = header ? optional(header, "activation") : first(node);
  return {
    kind: "proctype",
    span: node.span,
    name: header ? nameIn(header) : toName(first(node)),
    ...(activation && { active: instanceCount(activation) }),
    deterministic: optional(header, "D_proctype") !== undefined,
    parameters: all(optional(header, "parameters"), "declaration").map(buildDeclaration),
    priority: optionalExpression(clauseIn(node, "priorityClause")),
    provided: optionalExpression(clauseIn(node, "providedClause")),
    body: bodyIn(node),
  };
}

function instanceCount(activation: Node): Expression {
  const count = activation.kind === "init" ? undefined : optional(activation, "index");
  return count ? expressionIn(count) : { kind: "number", span: activation.span, value: 1, text: "1" };
}

function clauseIn(process: Node, kind: string): Node | undefined {
  const [clause, repeated] = all(process, "processClause").flatMap((holder) => all(holder, kind));
  if (repeated) refuse("syntax", repeated.span, `a process can have only one \`${first(repeated).kind}\` clause`);
  return clause;
}

function bodyIn(node: Node): Body {
  const body = required(node, "body");
  return { statements: buildSequence(body), closingBrace: required(body, "}").span };
}

function asField(statement: Statement): Declaration {
  if (statement.kind !== "declaration") refuse("syntax", statement.span, "a `typedef` holds only declarations of fields");
  return statement;
}
