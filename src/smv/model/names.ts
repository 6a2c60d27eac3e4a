// The names of all instances in one table, and the values of expressions among them.
import { refuse } from "../../text/diagnostic.js";
import { lineOf, type Span } from "../../text/source.js";
import { didYouMean } from "../../text/suggest.js";
import { checkLimit } from "../syntax/limits.js";
import type { Expression } from "../syntax/tree.js";
import { sourceOf } from "../syntax/tree.js";
import { Operators } from "./operators.js";
import type { Term, Terms } from "./terms.js";
import { bitsIn, HAS } from "./terms.js";
import type { Operand, Value } from "./values.js";
import { constantOf, refuseType, scalar, scalarOf, Values } from "./values.js";
import type { Variable } from "./variables.js";
import { BOOLEAN, INTEGER, SYMBOLIC } from "./variables.js";

/** An instance of a module. */
export interface Scope {
  /** Its full name. That of `main` is empty. */
  readonly path: string;
  /** The number of the process whose steps it takes. `main` is 0. */
  readonly process: number;
}

export type Entity = { readonly span: Span } & (
  | { readonly kind: "variable"; readonly variable: Variable }
  | { readonly kind: "definition" | "parameter"; readonly body: Expression; readonly scope: Scope }
  | { readonly kind: "instance"; readonly scope: Scope }
  | { readonly kind: "array"; readonly low: bigint; readonly length: number }
);

export const within = (path: string, name: string): string => (path ? `${path}.${name}` : name);

export class Names {
  readonly entities = new Map<string, Entity>();
  /** The names in enumerations, with their indexes. */
  readonly symbols = new Map<string, number>();
  readonly values: Values;
  /** Whether a process takes the step. Absent in a model without processes. */
  isRunning?: (process: number) => Term;
  private readonly operators: Operators;
  private readonly known = new Map<string, Value>();
  private readonly open = new Set<Entity>();
  private depth = 0;

  constructor(readonly terms: Terms) {
    this.values = new Values(terms);
    this.operators = new Operators(this.values);
  }

  declare(path: string, entity: Entity): void {
    const earlier = this.entities.get(path);
    if (earlier) refuse("duplicate-name", entity.span, `\`${path}\` is already declared ${lineOf(earlier.span, entity.span)}`);
    checkLimit("names", this.entities.set(path, entity).size, entity.span);
    this.terms.tick();
  }

  symbol(name: string): bigint {
    const index = this.symbols.get(name) ?? this.symbols.size;
    this.symbols.set(name, index);
    return BigInt(2 * index + 1);
  }

  private opening<Result>(path: string, entity: Entity, work: () => Result): Result {
    if (this.open.has(entity)) refuse("circular-definition", entity.span, `\`${path}\` is defined in terms of itself`);
    this.open.add(entity);
    try {
      checkLimit("depth", ++this.depth, entity.span);
      return work();
    } finally {
      this.depth--;
      this.open.delete(entity);
    }
  }

  /** The full name that an expression spells, whether or not it is declared. */
  spelledBy(expression: Expression, scope: Scope): string | undefined {
    if (expression.kind === "name") return expression.text === "self" ? scope.path : within(scope.path, expression.text);
    if (expression.kind !== "member" && expression.kind !== "index") return undefined;
    const owner = this.pathOf(expression.of, scope);
    if (owner === undefined) return undefined;
    if (expression.kind === "member") return within(owner, expression.name.text);
    const { term } = scalarOf(this.operand(expression.index, scope), "integer", "word");
    return term.kind === "constant" ? `${owner}[${term.value}]` : undefined;
  }

  /** The same, with a parameter or a definition that only renames something replaced by that. */
  pathOf(expression: Expression, scope: Scope): string | undefined {
    const path = this.spelledBy(expression, scope);
    const entity = path === undefined ? undefined : this.entities.get(path);
    if (path === undefined || !entity || !("body" in entity)) return path;
    const target = this.opening(path, entity, () => this.pathOf(entity.body, entity.scope));
    if (target === undefined) return path;
    const kind = this.entities.get(target)?.kind;
    return kind === "instance" ||
      kind === "array" ||
      (kind === "variable" && entity.kind === "parameter" && !this.isSymbol(entity.body))
      ? target
      : path;
  }

  private isSymbol(expression: Expression): boolean {
    return expression.kind === "name" && this.symbols.has(expression.text);
  }

  operand(expression: Expression, scope: Scope): Operand {
    try {
      checkLimit("depth", ++this.depth, expression.span);
      const value = this.valueOf(expression, scope);
      if (value.kind === "scalar") {
        checkLimit("depth", (value.term.depth ?? 0) / 2, expression.span);
        checkLimit("magnitude", bitsIn(value.term), expression.span);
      }
      return { value, span: expression.span };
    } finally {
      this.depth--;
    }
  }

  condition(expression: Expression, scope: Scope): Term {
    return scalarOf(this.operand(expression, scope), "boolean").term;
  }

  valueAt(path: string, span: Span): Value {
    const entity = this.entities.get(path);
    let value = this.known.get(path);
    if (value) return value;
    if (!entity || entity.kind === "instance")
      refuse(
        "type-mismatch",
        span,
        `\`${path || "self"}\` is an instance of a module, and has no value`,
        "name one of its variables",
      );
    if (entity.kind === "variable") value = scalar(entity.variable.type, this.terms.variable(entity.variable));
    else if (entity.kind === "array") {
      const elements = Array.from({ length: entity.length }, (_, offset) =>
        this.valueAt(`${path}[${entity.low + BigInt(offset)}]`, span),
      );
      value = { kind: "array", low: entity.low, elements };
    } else value = this.opening(path, entity, () => this.valueOf(entity.body, entity.scope));
    this.known.set(path, value);
    return value;
  }

  private valueOf(expression: Expression, scope: Scope): Value {
    const { terms, values, operators } = this;
    const { span } = expression;
    const operand = (part: Expression): Operand => this.operand(part, scope);
    switch (expression.kind) {
      case "number":
        return scalar(INTEGER, terms.constant(expression.value));
      case "boolean":
        return scalar(BOOLEAN, expression.value ? terms.true : terms.false);
      case "word":
        return scalar({ kind: "word", width: expression.width, isSigned: expression.isSigned }, terms.constant(expression.value));
      case "name":
      case "member":
      case "index":
        return this.named(expression, scope);
      case "slice":
        return operators.slice(operand(expression.of), operand(expression.high), operand(expression.low));
      case "call":
        if (expression.name.text === "next") return this.next(expression.operands.map(operand), span);
        return operators.call(expression.name, expression.operands.map(operand));
      case "unary":
        return operators.unary(expression.operator, operand(expression.operand));
      case "binary":
        return operators.binary(expression.operator, operand(expression.left), operand(expression.right), span);
      case "case": {
        const conditions = expression.arms.map(([condition]) => this.condition(condition, scope));
        const message = (): string => "no condition of this `case` is true";
        const failure = terms.failure({
          code: "case-not-exhaustive",
          span: { ...span, end: span.start + 4 },
          message,
          hint: "end it with `TRUE : value;`",
        });
        return values.choose(
          conditions,
          expression.arms.map(([, value]) => operand(value)),
          failure,
        );
      }
      case "set":
        return expression.members.length === 1
          ? operand(expression.members[0]).value
          : values.union(expression.members.map(operand));
      case "array":
        return { kind: "array", low: 0n, elements: expression.members.map((member) => operand(member).value) };
      case "temporal": {
        const hint = "it belongs in `LTLSPEC` or `CTLSPEC`, under nothing but logical and temporal operators";
        return refuse(
          "misplaced-operator",
          expression.operator.span,
          `\`${expression.operator.text}\` is a temporal operator`,
          hint,
        );
      }
    }
  }

  private next(operands: readonly Operand[], span: Span): Value {
    if (operands.length !== 1) refuse("arity-mismatch", span, "`next` takes one argument");
    return this.values.mapTerms(operands[0].value, (term) => {
      if (term.has & HAS.next) refuse("misplaced-next", span, "`next` cannot be applied twice");
      if (term.has & HAS.input) refuse("misplaced-input", span, "an input has no `next` value");
      return this.terms.next(term);
    });
  }

  private named(expression: Expression & { kind: "name" | "member" | "index" }, scope: Scope): Value {
    const path = this.spelledBy(expression, scope);
    const entity = path === undefined ? undefined : this.entities.get(path);
    if (expression.kind === "name" && this.isSymbol(expression)) {
      const message = `\`${expression.text}\` is both a value of an enumeration and a name`;
      if (entity && entity.kind !== "instance")
        refuse(
          "ambiguous-name",
          expression.span,
          `${message} declared ${lineOf(entity.span, expression.span)}`,
          "rename one of them",
        );
      return scalar(SYMBOLIC, this.terms.constant(this.symbol(expression.text)));
    }
    if (entity && path !== undefined) return this.valueAt(path, expression.span);
    if (expression.kind === "index") return this.element(expression, scope);
    const name = expression.kind === "name" ? expression : expression.name;
    const ownerPath = expression.kind === "name" ? scope.path : this.pathOf(expression.of, scope);
    const owner = ownerPath === undefined ? undefined : this.entities.get(ownerPath);
    if (owner?.kind === "instance" && name.text === "running" && this.isRunning)
      return scalar(BOOLEAN, this.isRunning(owner.scope.process));
    if (expression.kind === "member" && owner?.kind !== "instance") return this.memberOfElement(expression, scope);
    return this.refuseUndeclared(name.text, ownerPath ?? "", name.span);
  }

  /** `a[i].x`, where `a` is an array of instances and `i` varies. */
  private memberOfElement(expression: Expression & { kind: "member" }, scope: Scope): Value {
    const { of } = expression;
    const array = of.kind === "index" ? this.entities.get(this.pathOf(of.of, scope) ?? "") : undefined;
    if (of.kind !== "index" || array?.kind !== "array" || this.entities.has(this.spelledBy(of, scope) ?? "."))
      refuseType(this.operand(of, scope), "an instance of a module");
    const elements = Array.from({ length: array.length }, (_, offset) => {
      const index: Expression = { kind: "number", value: array.low + BigInt(offset), span: of.index.span };
      return this.valueOf({ ...expression, of: { ...of, index } }, scope);
    });
    return this.select({ kind: "array", low: array.low, elements }, of, scope);
  }

  private element(expression: Expression & { kind: "index" }, scope: Scope): Value {
    const array = this.operand(expression.of, scope);
    return array.value.kind === "array" ? this.select(array.value, expression, scope) : refuseType(array, "an array");
  }

  private select(
    { low, elements }: Value & { kind: "array" },
    { of, index, span }: Expression & { kind: "index" },
    scope: Scope,
  ): Value {
    const { terms } = this;
    const position = this.operand(index, scope);
    const subject = scalarOf(position, "integer", "word").term;
    const hint = `its indexes are ${low}..${low + BigInt(elements.length - 1)}`;
    const message = (value: bigint): string => `\`${sourceOf(of)}\` has no element ${value}`;
    const fixed = subject.kind === "constant" ? elements[Number(constantOf(position) - low)] : undefined;
    if (fixed) return fixed;
    const conditions = elements.map((_, offset) => terms.apply("equal", subject, terms.constant(low + BigInt(offset))));
    const failure = terms.failure({ code: "index-out-of-range", span: index.span, subject, message, hint });
    return this.values.choose(
      conditions,
      elements.map((value) => ({ value, span })),
      failure,
    );
  }

  private refuseUndeclared(name: string, owner: string, span: Span): never {
    const prefix = within(owner, "");
    const own = [...this.entities.keys()].filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
    const candidates = [...own, ...this.symbols.keys(), "TRUE", "FALSE"];
    let hint = didYouMean(name, candidates);
    if (candidates.includes(name.split("-")[0])) hint = "a name may contain `-`, so put spaces around a minus";
    else if (name === "running") hint = "only a model with `process` instances has `running`";
    else if (owner && this.entities.has(name)) hint = "a module sees only its own names, so pass this one as a parameter";
    refuse("undeclared-name", span, `\`${name}\` is not declared${owner ? ` in \`${owner}\`` : ""}`, hint);
  }
}
