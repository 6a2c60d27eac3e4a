// What `spin -d`, `spin -A`, `spin -I` and `pan -d` print about a model.
import { readBy } from "../../promela/model/liveness.js";
import type { Location, Model, Scope, Variable } from "../../promela/model/model.js";
import { allExpressions, propositionsOf } from "../../promela/model/traverse.js";
import { printStatement } from "../../promela/syntax/print.js";
import type { Program, Sequence, Statement } from "../../promela/syntax/tree.js";
import { inColumn, spinName } from "../../report/spin-format.js";
import { fileAndLine } from "../../report/style.js";

const INDENT = "   ";

function variableRow(variable: Variable, { channels, initialisers }: Scope, owner: string): string {
  const name = variable.path.map(({ name, length }) => (length === undefined ? name : `${name}[${length}]`)).join(".");
  const channel = channels.find((made) => made.variable === variable)?.type;
  const initial = initialisers.find((initialiser) => initialiser.variable === variable)?.values[0];
  const value = channel?.capacity ?? (initial?.kind === "constant" ? initial.value : 0);
  const kind = variable.path.some(({ length }) => length !== undefined) ? "<array>" : "<variable>";
  const fields = channel ? [channel.fields.length, ...channel.fields.map((field) => field.name.padEnd(6))] : [];
  return [variable.type.name.padEnd(6), name, value, `<${owner}>`, kind, ...fields].join("\t");
}

function variableRows(scope: Scope, owner: string, isListed: (variable: Variable) => boolean = () => true): string[] {
  return scope.variables.filter(isListed).map((variable) => variableRow(variable, scope, owner));
}

export function symbolTable({ globals, proctypes, initialProcesses, variables, channelTypes }: Model): string[] {
  const types = [...variables.map(({ type }) => type), ...channelTypes.flatMap(({ fields }) => fields)];
  const constants = types.flatMap(({ symbols = [] }) =>
    symbols.map((name, index) => `mtype \t${name}\t${index + 1}\t<:global:>\t<constant>`),
  );
  return [
    ...new Set(constants),
    ...variableRows(globals, ":global:"),
    ...proctypes.flatMap((proctype) => [
      `proctype\t${spinName(proctype)}\t${initialProcesses.filter((other) => other === proctype).length}\t<:global:>\t<variable>`,
      ...variableRows(proctype.locals, spinName(proctype)),
    ]),
  ];
}

export function redundantVariables(model: Model): string[] {
  const formulas = model.properties.flatMap((property) => (property.kind === "ltl" ? propositionsOf(property.formula) : []));
  const read = new Set(readBy([...allExpressions(model), ...formulas.map(({ value }) => value)]));
  const isUnread = (variable: Variable): boolean => !read.has(variable) && variable.type.name !== "chan";
  const rows = [
    ...variableRows(model.globals, ":global:", isUnread),
    ...model.proctypes.flatMap((proctype) => variableRows(proctype.locals, spinName(proctype), isUnread)),
  ];
  if (rows.length === 0) return ["spin: no redundancies found (for given property)"];
  return ["spin: redundant vars (for given property):", ...rows.map((row) => `\t${row}`)];
}

function sequenceLines(sequence: Sequence): string[] {
  return sequence.flatMap((statement) => {
    const lines = statementLines(statement);
    return lines.map((line, index) => INDENT + line + (index === lines.length - 1 ? ";" : ""));
  });
}

function statementLines(statement: Statement): string[] {
  if (statement.kind === "labelled") return [`${statement.label.text}:`, ...statementLines(statement.statement)];
  if (statement.kind === "unless") return [...statementLines(statement.main), "unless", ...statementLines(statement.escape)];
  if ("options" in statement) {
    const options = statement.options.flatMap((option) => ["::", ...sequenceLines(option)]);
    return [statement.kind, ...options, statement.kind === "if" ? "fi" : "od"];
  }
  if (!("body" in statement)) return [printStatement(statement)];
  const opening = statement.kind === "inline" ? "{" : printStatement(statement).replace(/ \.\.\. }$/, "");
  return [opening, ...sequenceLines(statement.body), "}"];
}

export function inlinedProcesses({ units }: Program): string[] {
  return units.flatMap((unit) => {
    if (unit.kind !== "proctype") return [];
    const head = `proctype ${unit.name.text === "init" ? ":init:" : unit.name.text}(${unit.parameters.map(printStatement).join("; ")})`;
    return [head, "{", ...sequenceLines(unit.body.statements), "}"];
  });
}

function transitionRows(locations: readonly Location[]): string[] {
  return locations.flatMap(({ number, transitions, accepting, validEnd, progress }) =>
    transitions.map(({ statement, action, target, keepsControl }) => {
      const type = action.kind === "d_step" ? "D" : keepsControl ? "A" : "-";
      const marks = `${type}${accepting ? "a" : "-"}${validEnd ? "e" : "-"}${progress ? "p" : "-"}G`;
      const [to, text] = action.kind === "exit" ? [0, "-end-"] : [locations[target].number, statement.text];
      const edge = `state ${inColumn(number)} -(tr ${inColumn(statement.id)})-> state ${inColumn(to)}`;
      return `\t${edge}  [id ${inColumn(statement.id)} tp   2] [${marks}] ${fileAndLine(statement.span)} => ${text}`;
    }),
  );
}

export function stateTables({ proctypes, properties }: Model): string[] {
  return [
    ...proctypes.flatMap(({ name, locations }) => [name === "init" ? name : `proctype ${name}`, ...transitionRows(locations)]),
    ...properties.flatMap((property) =>
      property.kind === "never" ? [`claim ${property.name}`, ...transitionRows(property.claim.locations)] : [],
    ),
    "",
    "Transition Type: A=atomic; D=d_step",
    "Source-State Labels: p=progress; e=end; a=accept;",
  ];
}
