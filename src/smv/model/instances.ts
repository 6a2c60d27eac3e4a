// Makes the instances of the modules, from `main` down, and declares their names.
import { refuse } from "../../text/diagnostic.js";
import { lineOf, type Span } from "../../text/source.js";
import { didYouMean } from "../../text/suggest.js";
import { checkLimit } from "../syntax/limits.js";
import type { Expression, Item, Module, Name, TypeSyntax } from "../syntax/tree.js";
import type { Names, Scope } from "./names.js";
import { within } from "./names.js";
import { rangeOf, wordType } from "./operators.js";
import { constantOf } from "./values.js";
import type { Domain, Type, Variable } from "./variables.js";
import { BOOLEAN, bitsFor, INTEGER, SYMBOLIC } from "./variables.js";

const ROLES: Readonly<Record<string, Variable["role"]>> = { VAR: "state", FROZENVAR: "frozen", IVAR: "input" };

export const MAIN: Scope = { path: "", process: 0 };

export class Instances {
  readonly variables: Variable[] = [];
  readonly processes = ["main"];
  /** In the order of the text, with an instance's items where it is declared. */
  readonly items: { readonly item: Item; readonly scope: Scope }[] = [];
  /** The input that says which process takes a step, if there are processes. */
  readonly selector?: Variable;
  private readonly modules = new Map<string, Module>();
  private readonly open: Module[] = [];
  private bits = 0;

  constructor(
    modules: readonly Module[],
    private readonly names: Names,
  ) {
    for (const module of modules) {
      const { text, span } = module.name;
      const earlier = this.modules.get(text);
      if (earlier)
        refuse("duplicate-name", span, `the module \`${text}\` is already declared ${lineOf(earlier.name.span, span)}`);
      this.modules.set(text, module);
    }
    const main = this.modules.get("main") ?? refuse("no-main", modules[0].name.span, "there is no `MODULE main`");
    const { span } = main.name;
    if (main.parameters.length > 0) refuse("arity-mismatch", main.parameters[0].span, "`main` cannot have parameters");
    this.instantiate(main, MAIN, span);
    // A definition may add a name to another instance, which must exist by then.
    for (const { item, scope } of this.items)
      if (item.kind === "definition" && item.name.kind !== "name") this.define(item, scope);
    if (this.processes.length === 1) return;
    const selector = this.addVariable("process", "input", INTEGER, { low: 0n, size: BigInt(this.processes.length) }, span);
    const { terms } = names;
    names.isRunning = (process) => terms.apply("equal", terms.variable(selector), terms.constant(process));
    this.selector = selector;
  }

  private moduleNamed({ text, span }: Name): Module {
    const module = this.modules.get(text);
    if (!module && (text === "integer" || text === "real" || text === "int"))
      refuse("unsupported", span, `\`${text}\` has no bounds, and tspin checks finite models`, "give a range, such as `0..100`");
    if (!module)
      refuse(
        "undeclared-name",
        span,
        `there is no module or type \`${text}\``,
        didYouMean(text, ["boolean", ...this.modules.keys()]) ?? (text === "bool" ? "write `boolean`" : undefined),
      );
    if (this.open.includes(module)) refuse("circular-definition", span, `the module \`${text}\` contains itself`);
    checkLimit("nesting", this.open.length, span);
    return module;
  }

  /** With each `ISA` replaced. */
  private itemsOf(module: Module): Item[] {
    this.open.push(module);
    const items = module.items.flatMap((item) =>
      item.kind === "inclusion" ? this.itemsOf(this.moduleNamed(item.module)) : [item],
    );
    this.open.pop();
    checkLimit("names", items.length, module.name.span);
    return items;
  }

  private pathFor(name: Expression, scope: Scope): string {
    return (
      this.names.spelledBy(name, scope) ?? refuse("not-constant", name.span, "an index in a declared name must be a constant")
    );
  }

  private define({ name, value }: Item & { kind: "definition" }, scope: Scope): void {
    this.names.declare(this.pathFor(name, scope), { kind: "definition", body: value, scope, span: name.span });
  }

  private instantiate(module: Module, scope: Scope, span: Span): void {
    const { names } = this;
    names.declare(scope.path, { kind: "instance", scope, span });
    const items = this.itemsOf(module);
    // The bounds of a type may use a definition that comes later.
    for (const item of items) if (item.kind === "definition" && item.name.kind === "name") this.define(item, scope);
    this.open.push(module);
    for (const item of items) {
      checkLimit("items", this.items.push({ item, scope }), item.span);
      if (item.kind === "constants") for (const { text } of item.names) names.symbol(text);
      if (item.kind === "variable")
        this.declare(this.pathFor(item.name, scope), item.type, ROLES[item.section], scope, item.name.span);
    }
    this.open.pop();
  }

  private addVariable(name: string, role: Variable["role"], type: Type, domain: Domain, span: Span): Variable {
    const variable = { index: this.variables.length, name, role, type, domain, span };
    this.variables.push(variable);
    this.bits += Math.max(1, bitsFor(domain));
    checkLimit("bits", this.bits, span);
    return variable;
  }

  private declare(path: string, syntax: TypeSyntax, role: Variable["role"], scope: Scope, span: Span): void {
    const { names } = this;
    if (syntax.kind === "array") {
      const { low, size } = this.rangeIn(syntax.range, scope);
      checkLimit("names", size, syntax.range.span);
      names.declare(path, { kind: "array", low, length: Number(size), span });
      for (let index = low; index < low + size; index++) this.declare(`${path}[${index}]`, syntax.element, role, scope, span);
    } else if (syntax.kind === "instance") {
      const module = this.moduleNamed(syntax.module);
      const { parameters, name } = module;
      const wanted = `${parameters.length} argument${parameters.length === 1 ? "" : "s"}`;
      if (role !== "state") refuse("type-mismatch", syntax.span, "an instance of a module belongs in `VAR`");
      if (parameters.length !== syntax.operands.length)
        refuse("arity-mismatch", syntax.span, `\`${name.text}\` takes ${wanted}, and is given ${syntax.operands.length}`);
      for (const [index, parameter] of parameters.entries())
        names.declare(within(path, parameter.text), {
          kind: "parameter",
          body: syntax.operands[index],
          scope,
          span: parameter.span,
        });
      this.instantiate(module, { path, process: syntax.isProcess ? this.processes.push(path) - 1 : scope.process }, span);
    } else
      names.declare(path, {
        kind: "variable",
        variable: this.addVariable(path, role, ...this.typeOf(syntax, scope), span),
        span,
      });
  }

  private rangeIn(range: Expression, scope: Scope): Domain {
    if (range.kind !== "binary" || range.operator !== "..")
      refuse("syntax", range.span, "expected a type, or a range such as `0..7`");
    const [low, high] = rangeOf(this.names.operand(range.left, scope), this.names.operand(range.right, scope), range.span);
    return { low, size: high - low + 1n };
  }

  private typeOf(syntax: TypeSyntax & { kind: "boolean" | "word" | "values" }, scope: Scope): [Type, Domain] {
    if (syntax.kind === "boolean") return [BOOLEAN, { low: 0n, size: 2n }];
    if (syntax.kind === "word") {
      const type = wordType(constantOf(this.names.operand(syntax.width, scope)), syntax.isSigned, syntax.span);
      const size = 1n << BigInt(type.width);
      return [type, { low: type.isSigned ? -size / 2n : 0n, size }];
    }
    return syntax.values.kind === "set"
      ? this.enumeration(syntax.values.members, scope)
      : [INTEGER, this.rangeIn(syntax.values, scope)];
  }

  private enumeration(members: readonly Expression[], scope: Scope): [Type, Domain] {
    const { names } = this;
    const isBoolean = members.every((member) => member.kind === "boolean");
    const isSymbolic = members.some(({ kind }) => kind === "name");
    const codes = members.map((member) => {
      if (member.kind === "name") return names.symbol(member.text);
      return member.kind === "boolean" && isBoolean
        ? BigInt(member.value)
        : constantOf(names.operand(member, scope)) * (isSymbolic ? 2n : 1n);
    });
    const values = [...new Set(codes)].sort((first, second) => Number(first - second));
    const [low, size] = [values[0], BigInt(values.length)];
    const isRange = !isSymbolic && values.at(-1) === low + size - 1n;
    return [isBoolean ? BOOLEAN : isSymbolic ? SYMBOLIC : INTEGER, isRange ? { low, size } : { low, size, values }];
  }
}
