import type { Span } from "../../text/source.js";
import type { Declaration, Declarator, ExpressionOf, MtypeDeclaration, Name, Unit } from "../syntax/tree.js";
import type { Constants } from "./constants.js";
import type { Diagnostics } from "./diagnostics.js";
import type { Names } from "./names.js";
import type { ProctypeTable } from "./remotes.js";
import type { ModelTables } from "./tables.js";
import type { TypeTable } from "./type-table.js";

export type MemberRole = "variable" | "parameter" | "field";

/** The syntax that declares a name. */
export type Declared =
  | { readonly role: MemberRole; readonly declaration: Declaration; readonly declarator: Declarator }
  | { readonly role: "mtype constant"; readonly declaration: MtypeDeclaration; readonly value: number }
  | { readonly role: "unit"; readonly unit: Unit }
  | { readonly role: "bound variable"; readonly quantified: ExpressionOf<"quantified"> }
  | { readonly role: "label" };

/** Told how names are resolved, for tools that lead from a use to its declaration. */
export interface NameListener {
  declared(name: Name, syntax: Declared, owner: Name | undefined): void;
  /** `declaration` is the span of the declared name. A proctype may be used before it is declared. */
  used(name: Name, declaration: Span): void;
}

/** Everything that gives a piece of syntax its meaning. */
export interface Environment {
  readonly tables: ModelTables;
  readonly diagnostics: Diagnostics;
  readonly listener?: NameListener;
  /** The innermost proctype, typedef, property or inline call around the syntax. */
  readonly owner?: Name;
  readonly constants: Constants;
  readonly types: TypeTable;
  readonly proctypes: ProctypeTable;
  readonly names: Names;
  /** Who evaluates it: a process, an observer (a property or a trace), or the initialisation of the globals. */
  readonly subject: "process" | "observer" | "globals";
  /** Why `run` cannot be used here, as the end of "`run` cannot be used ...". */
  readonly runBan?: string;
  /** The quantity that is being resolved, if it must be a constant. */
  readonly constantFor?: string;
}

/** Enters a unit that has a scope of its own. One without a name goes by its keyword. */
export function insideUnit(unit: Unit, environment: Environment): Environment {
  const { kind, span } = unit;
  const keyword = { text: kind, span: { ...span, end: Math.min(span.end, span.start + kind.length) } };
  const owner = ("name" in unit && unit.name) || keyword;
  environment.listener?.declared(owner, { role: "unit", unit }, undefined);
  return { ...environment, owner, names: environment.names.nested() };
}

/** Keeps the reason of an enclosing ban, since that covers more. */
export function banRun(environment: Environment, runBan: string): Environment {
  return environment.runBan ? environment : { ...environment, runBan };
}
