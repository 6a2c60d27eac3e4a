// Syntax trees back to Promela, on one line.
import { PRECEDENCE } from "./operators.js";
import type { Declarator, Expression, Initialiser, ReceiveArgument, Statement, TypeName } from "./tree.js";

const PREFIX_PRECEDENCE = PRECEDENCE["*"] + 1;

/** For these, `a op (b op2 c)` means `a op b op2 c` whenever `op2` has the same precedence. */
const REGROUPABLE: ReadonlySet<string> = new Set(["||", "&&", "|", "^", "&", "+"]);

const STRING_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\t": "\\t", "\r": "\\r", "\f": "\\f" };

export function printExpression(expression: Expression): string {
  switch (expression.kind) {
    case "number":
      return expression.text;
    case "reference":
      return expression.path.map(({ name, index }) => name.text + printIndex(index)).join(".");
    case "unary": {
      const operand = printOperand(expression.operand, PREFIX_PRECEDENCE);
      // `--` and `!!` are tokens of their own.
      return operand.startsWith(expression.operator) ? `${expression.operator}(${operand})` : expression.operator + operand;
    }
    case "binary": {
      const { operator, left, right } = expression;
      const precedence = PRECEDENCE[operator];
      const rightPrecedence = REGROUPABLE.has(operator) ? precedence : precedence + 1;
      return `${printOperand(left, precedence)} ${operator} ${printOperand(right, rightPrecedence)}`;
    }
    case "conditional":
      return `(${printExpression(expression.test)} -> ${printExpression(expression.ifTrue)} : ${printExpression(expression.ifFalse)})`;
    case "channel-predicate":
      return `${expression.predicate}(${printExpression(expression.channel)})`;
    case "poll":
      return `${printExpression(expression.channel)}${expression.random ? "??" : "?"}[${printReceiveArguments(expression.args)}]`;
    case "timeout":
    case "np_":
      return expression.kind;
    case "enabled":
    case "pc_value":
    case "get_priority":
      return `${expression.kind}(${printExpression(expression.pid)})`;
    case "remote-label":
      return `${expression.proctype.text}${printIndex(expression.pid)}@${expression.label.text}`;
    case "remote-variable":
      return `${expression.proctype.text}${printIndex(expression.pid)}:${printExpression(expression.variable)}`;
    case "quantified": {
      const { isUniversal, variable, from, to } = expression;
      return `${isUniversal ? "forall" : "exists"} (${variable.text} : ${printExpression(from)} .. ${printExpression(to)}) ...`;
    }
    case "run": {
      const priority = expression.priority ? ` priority ${printOperand(expression.priority, PREFIX_PRECEDENCE)}` : "";
      return `run ${expression.proctype.text}(${printList(expression.args)})${priority}`;
    }
  }
}

/** The bodies of compound statements are abridged to `...`. */
export function printStatement(statement: Statement): string {
  switch (statement.kind) {
    case "declaration": {
      const visibility = statement.visibility ? `${statement.visibility} ` : "";
      return `${visibility}${printType(statement.type)} ${statement.declarators.map(printDeclarator).join(", ")}`;
    }
    case "mtype":
      return `mtype${statement.subtype ? `:${statement.subtype.text}` : ""} = { ${statement.names.map(({ text }) => text).join(", ")} }`;
    case "labelled":
      return `${statement.label.text}: ${printStatement(statement.statement)}`;
    case "condition":
      return printExpression(statement.value);
    case "assign":
      return `${printExpression(statement.target)} = ${printExpression(statement.value)}`;
    case "increment":
      return `${printExpression(statement.target)}++`;
    case "decrement":
      return `${printExpression(statement.target)}--`;
    case "assert":
    case "printm":
      return `${statement.kind}(${printExpression(statement.value)})`;
    case "printf":
      return `printf(${[printString(statement.format), ...statement.args.map(printExpression)].join(", ")})`;
    case "send": {
      const args = printList(statement.args);
      return `${printExpression(statement.channel)}${statement.sorted ? "!!" : "!"}${args.startsWith("!") ? " " : ""}${args}`;
    }
    case "receive": {
      const args = printReceiveArguments(statement.args);
      return `${printExpression(statement.channel)}${statement.random ? "??" : "?"}${statement.copy ? `<${args}>` : args}`;
    }
    case "set_priority":
      return `set_priority(${printList([statement.pid, statement.priority])})`;
    case "xr":
    case "xs":
      return `${statement.kind} ${printList(statement.channels)}`;
    case "else":
    case "break":
      return statement.kind;
    case "goto":
      return `goto ${statement.label.text}`;
    case "if":
      return "if ... fi";
    case "do":
      return "do ... od";
    case "block":
      return "{ ... }";
    case "atomic":
    case "d_step":
      return `${statement.kind} { ... }`;
    case "inline":
      return `${statement.name.text}(...)`;
    case "unless":
      return `${printStatement(statement.main)} unless ${printStatement(statement.escape)}`;
    case "for-range":
      return `for (${printRange(statement)}) { ... }`;
    case "for-in":
      return `for (${printExpression(statement.variable)} in ${printExpression(statement.collection)}) { ... }`;
    case "select":
      return `select (${printRange(statement)})`;
  }
}

function printOperand(operand: Expression, lowestBarePrecedence: number): string {
  const text = printExpression(operand);
  return operand.kind === "binary" && PRECEDENCE[operand.operator] < lowestBarePrecedence ? `(${text})` : text;
}

function printIndex(index: Expression | undefined): string {
  return index ? `[${printExpression(index)}]` : "";
}

function printList(expressions: readonly Expression[]): string {
  return expressions.map(printExpression).join(", ");
}

function printReceiveArguments(args: readonly ReceiveArgument[]): string {
  return args.map(({ value, evaluated }) => (evaluated ? `eval(${printExpression(value)})` : printExpression(value))).join(", ");
}

function printRange({ variable, from, to }: Record<"variable" | "from" | "to", Expression>): string {
  return `${printExpression(variable)} : ${printExpression(from)} .. ${printExpression(to)}`;
}

function printString(text: string): string {
  return `"${text.replace(/["\\\n\t\r\f]/g, (character) => STRING_ESCAPES[character] ?? `\\${character}`)}"`;
}

function printType(type: TypeName): string {
  switch (type.kind) {
    case "basic":
      return type.name;
    case "mtype":
      return type.subtype ? `mtype:${type.subtype.text}` : "mtype";
    case "typedef":
      return type.name.text;
  }
}

function printDeclarator({ name, length, width, initialiser }: Declarator): string {
  const bits = width ? ` : ${printExpression(width)}` : "";
  return `${name.text}${printIndex(length)}${bits}${initialiser ? ` = ${printInitialiser(initialiser)}` : ""}`;
}

function printInitialiser(initialiser: Initialiser): string {
  switch (initialiser.kind) {
    case "value":
      return printExpression(initialiser.value);
    case "list":
      return `{ ${printList(initialiser.values)} }`;
    case "channel":
      return `${printIndex(initialiser.capacity)} of { ${initialiser.fields.map(printType).join(", ")} }`;
  }
}
