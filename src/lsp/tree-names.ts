// Records the names in a tree. Building a model stops at the first mistake and keeps no names; this passes over mistakes.
import { Names, NestedScope } from "../promela/model/names.js";
import { TypeTable } from "../promela/model/type-table.js";
import { printExpression, printStatement } from "../promela/syntax/print.js";
import type * as Syntax from "../promela/syntax/tree.js";
import type { Span } from "../text/source.js";
import { attempt } from "./attempt.js";
import type { Definition, Role, SymbolTable } from "./symbols.js";

type Node = Syntax.Unit | Syntax.Statement | Syntax.Expression | Syntax.TypeName;

/** The locals and labels of a process or a claim, which can be named from outside their braces. */
interface Body {
  readonly firstLocals: Map<string, Definition>;
  readonly labels: Definition[];
}

interface Context {
  readonly names: NestedScope<Definition>;
  readonly labels: NestedScope<Definition>;
  readonly body: Body;
  readonly owner?: Definition;
}

function newBody(): Body {
  return { firstLocals: new Map(), labels: [] };
}

function insideBraces(context: Context): Context {
  return { ...context, names: new NestedScope(context.names), labels: new NestedScope(context.labels) };
}

function textOf({ file, start, end }: Span): string {
  return file.text.slice(start, end);
}

function headerOf({ name, active, deterministic, parameters }: Syntax.Proctype): string {
  if (name.text === "init") return "init";
  const count = active && printExpression(active);
  const activation = count === undefined ? "" : count === "1" ? "active " : `active [${count}] `;
  return `${activation}${deterministic ? "D_proctype" : "proctype"} ${name.text}(${parameters.map(printStatement).join("; ")})`;
}

export class TreeNames {
  readonly calledInlines = new Set<Definition | undefined>();
  private readonly globals: Context = { names: new NestedScope(), labels: new NestedScope(), body: newBody() };
  private readonly bodies = new Map<Definition | undefined, Body>();
  private readonly mtypes = new TypeTable();
  /** For names that may be declared further down. */
  private readonly postponed: (() => void)[] = [];

  constructor(private readonly table: SymbolTable) {}

  read(units: readonly Syntax.Unit[]): void {
    for (const unit of units) if (!this.record(unit, this.globals)) this.property(unit);
    // The list grows meanwhile: a claim postpones its `goto`s.
    for (const task of this.postponed) task();
    this.postponed.length = 0;
  }

  /** Reads the bodies of the units, without recording the units themselves. */
  readBodies(units: readonly Syntax.Unit[]): void {
    for (const unit of units) this.visitParts(unit, { ...insideBraces(this.globals), body: newBody() });
    this.read([]);
  }

  private visit(part: unknown, context: Context): void {
    if (typeof part !== "object" || part === null || "file" in part) return;
    if (!("kind" in part && this.record(part as Node, context))) this.visitParts(part, context);
  }

  private visitParts(part: object, context: Context): void {
    for (const child of Object.values(part)) this.visit(child, context);
  }

  /** False for a node whose parts are still to be visited. Most kinds neither declare nor name anything themselves. */
  private record(node: Node, context: Context): boolean {
    const { table } = this;
    switch (node.kind) {
      case "declaration":
        this.declare(node, "variable", context);
        return true;
      case "mtype":
        this.mtype(node, context);
        return true;
      case "typedef":
        if ("fields" in node) this.typedef(node.name, node.fields, node.span);
        else this.useTopLevel(node.name, "typedef");
        return true;
      case "proctype":
        this.proctype(node);
        return true;
      case "reference":
        this.followPath(context.names.find(node.path[0].name.text), node, context);
        return true;
      case "run":
        this.postponed.push(() => this.useTopLevel(node.proctype, "proctype"));
        return false;
      case "remote-label":
      case "remote-variable":
        this.visit(node.pid, context);
        this.postponed.push(() => this.remote(node, context));
        return true;
      case "labelled":
        this.label(node.label, context);
        return false;
      case "goto": {
        const { text, span } = node.label;
        const last = (): Definition | undefined => context.body.labels.findLast(({ name }) => name.text === text);
        this.postponed.push(() => table.use(span, context.labels.find(text) ?? last()));
        return true;
      }
      case "inline": {
        const owner = this.topLevel(node.name, "inline");
        this.calledInlines.add(owner);
        this.visit(node.body, { ...insideBraces(context), owner });
        return true;
      }
      case "block":
      case "atomic":
      case "d_step":
      case "for-range":
      case "for-in": {
        const { body, ...header } = node;
        this.visitParts(header, context);
        this.visit(body, insideBraces(context));
        return true;
      }
      default:
        return false;
    }
  }

  private topLevel({ text }: Syntax.Name, role: Role): Definition | undefined {
    return this.table.named(text).find((definition) => definition.role === role);
  }

  private useTopLevel(name: Syntax.Name, role: Role): Definition | undefined {
    const definition = this.topLevel(name, role);
    this.table.use(name.span, definition);
    return definition;
  }

  private declare(declaration: Syntax.Declaration, role: Role, context: Context): void {
    const { type, declarators } = declaration;
    const { names, body, owner } = context;
    this.visit(type, context);
    const structure = type.kind === "typedef" ? this.topLevel(type.name, "typedef") : undefined;
    for (const declarator of declarators) {
      this.visit(declarator, context);
      const { name } = declarator;
      const extent = declarators.length === 1 ? declaration.span : declarator.span;
      const signature = printStatement({ ...declaration, declarators: [declarator] });
      const definition = this.table.define({ role, name, extent, signature, owner, structure });
      if (role !== "field") names.bind(name.text, definition);
      if (!body.firstLocals.has(name.text)) body.firstLocals.set(name.text, definition);
    }
  }

  private mtype(node: Extract<Node, { kind: "mtype" }>, { names, owner }: Context): void {
    const { subtype, span } = node;
    if (!("names" in node)) {
      if (subtype) this.postponed.push(() => this.useTopLevel(subtype, "mtype"));
      return;
    }
    const type = subtype ? `mtype:${subtype.text}` : "mtype";
    const signature = `${type} = { ${node.names.map(({ text }) => text).join(", ")} }`;
    if (subtype && !this.useTopLevel(subtype, "mtype"))
      this.table.define({ role: "mtype", name: subtype, extent: span, signature });
    const numbered = new Names();
    attempt(() => this.mtypes.declareMtype(node, numbered));
    for (const name of node.names) {
      const binding = numbered.find(name.text);
      const value = binding?.kind === "mtype" ? binding.value : undefined;
      names.bind(name.text, this.table.define({ role: "mtype constant", name, extent: name.span, signature, owner, value }));
    }
  }

  private typedef(name: Syntax.Name, fields: readonly Syntax.Declaration[], extent: Span): void {
    const signature = `typedef ${name.text} {\n${fields.map((field) => `  ${printStatement(field)};\n`).join("")}}`;
    const owner = this.table.define({ role: "typedef", name, extent, signature });
    for (const field of fields) this.declare(field, "field", { ...this.globals, owner });
  }

  private proctype(proctype: Syntax.Proctype): void {
    const { name, span, parameters, body, ...clauses } = proctype;
    const owner = this.table.define({ role: "proctype", name, extent: span, signature: headerOf(proctype) });
    const context = { ...insideBraces(this.globals), body: newBody(), owner };
    this.bodies.set(owner, context.body);
    for (const parameter of parameters) this.declare(parameter, "parameter", context);
    this.visitParts(clauses, context);
    this.visit(body, context);
  }

  /** A formula, claim or trace. It sees every global, wherever it stands. */
  private property(unit: Syntax.Unit): void {
    const { kind, span } = unit;
    const given = "name" in unit ? unit.name : undefined;
    const name = given ?? { text: kind, span: { ...span, end: Math.min(span.end, span.start + kind.length) } };
    const signature = "body" in unit ? `${kind} ${given?.text ?? ""}`.trimEnd() : textOf(span);
    const owner = this.table.define({ role: "property", name, extent: span, signature });
    this.postponed.push(() => this.visitParts(unit, { ...insideBraces(this.globals), body: newBody(), owner }));
  }

  private label(name: Syntax.Name, { labels, body, owner }: Context): void {
    const label = this.table.define({ role: "label", name, extent: name.span, signature: `${name.text}:`, owner });
    labels.bind(name.text, label);
    body.labels.push(label);
  }

  private remote(node: Extract<Node, { kind: "remote-label" | "remote-variable" }>, context: Context): void {
    const { firstLocals, labels } = this.bodies.get(this.useTopLevel(node.proctype, "proctype")) ?? newBody();
    if (node.kind === "remote-variable")
      this.followPath(firstLocals.get(node.variable.path[0].name.text), node.variable, context);
    else for (const label of labels) if (label.name.text === node.label.text) this.table.use(node.label.span, label);
  }

  private followPath(root: Definition | undefined, { path }: Syntax.Reference, context: Context): void {
    let meaning = root;
    for (const [depth, { name, index }] of path.entries()) {
      const structure = meaning?.structure;
      if (depth > 0) meaning = structure && this.table.ownedBy(structure).find((field) => field.name.text === name.text);
      this.table.use(name.span, meaning);
      this.visit(index, context);
    }
  }
}
