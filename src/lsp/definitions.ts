// Describes what the model builder has declared, for hovers and outlines.
import type { Declared } from "../promela/model/environment.js";
import { printExpression, printStatement } from "../promela/syntax/print.js";
import type { Name, Proctype, Unit } from "../promela/syntax/tree.js";
import type { Definition } from "./symbols.js";

type Description = Omit<Definition, "name" | "owner">;

export function describeDeclared(name: Name, syntax: Declared): Description {
  if (syntax.role === "unit") return describeUnit(syntax.unit);
  const { role } = syntax;
  if (role === "label") return { role, extent: name.span, signature: `${name.text}:` };
  if (role === "bound variable") return { role, extent: syntax.quantified.span, signature: printExpression(syntax.quantified) };
  if (role === "mtype constant")
    return { role, extent: name.span, signature: printStatement(syntax.declaration), value: syntax.value };
  const { declaration, declarator } = syntax;
  const extent = declaration.declarators.length === 1 ? declaration.span : declarator.span;
  return { role, extent, signature: printStatement({ ...declaration, declarators: [declarator] }) };
}

function describeUnit(unit: Unit): Description {
  const { kind, span: extent } = unit;
  if (kind === "proctype") return { role: kind, extent, signature: headerOf(unit) };
  if (kind === "typedef") {
    const fields = unit.fields.map((field) => `  ${printStatement(field)};\n`);
    return { role: kind, extent, signature: `typedef ${unit.name.text} {\n${fields.join("")}}` };
  }
  const header = kind === "never" && unit.name ? `never ${unit.name.text}` : kind;
  return { role: "property", extent, signature: "body" in unit ? header : extent.file.text.slice(extent.start, extent.end) };
}

function headerOf({ name, active, deterministic, parameters }: Proctype): string {
  if (name.text === "init") return "init";
  const count = active && printExpression(active);
  const activation = count === undefined ? "" : count === "1" ? "active " : `active [${count}] `;
  return `${activation}${deterministic ? "D_proctype" : "proctype"} ${name.text}(${parameters.map(printStatement).join("; ")})`;
}
