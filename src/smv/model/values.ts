// Typed values: what an expression stands for. Sets and arrays are gone once they are assigned or compared.
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { sourceOf } from "../syntax/tree.js";
import type { Term, Terms } from "./terms.js";
import type { Type } from "./variables.js";
import { SYMBOLIC, typeText } from "./variables.js";

export type Members =
  | { readonly kind: "one"; readonly term: Term }
  | { readonly kind: "range"; readonly low: bigint; readonly high: bigint; readonly isDoubled: boolean }
  | { readonly kind: "union"; readonly parts: readonly Members[] }
  | { readonly kind: "case"; readonly arms: readonly (readonly [Term, Members])[]; readonly otherwise: Term };

export interface Scalar {
  readonly kind: "scalar";
  readonly type: Type;
  readonly term: Term;
}

export interface SetValue {
  readonly kind: "set";
  readonly type: Type;
  readonly members: Members;
}

export type Value = Scalar | SetValue | { readonly kind: "array"; readonly low: bigint; readonly elements: readonly Value[] };

/** A value with the place where it is written. */
export interface Operand {
  readonly value: Value;
  readonly span: Span;
}

export const scalar = (type: Type, term: Term): Scalar => ({ kind: "scalar", type, term });

export function refuseType(operand: Operand, wanted: string): never {
  const { value } = operand;
  const found = value.kind === "scalar" ? typeText(value.type) : value.kind === "set" ? "a set" : "an array";
  const isNumber = value.kind !== "array" && value.type.kind === "integer";
  const isBoolean = value.kind === "scalar" && value.type.kind === "boolean";
  let hint: string | undefined;
  if (isNumber && wanted.includes("boolean")) hint = "write `TRUE` and `FALSE` for 1 and 0, or convert with `bool(...)`";
  else if (isNumber && wanted.includes("word[")) hint = "a word is written as `0ud8_1`, with its width";
  else if (isBoolean && wanted.includes("integer")) hint = "convert it with `toint(...)`";
  refuse("type-mismatch", operand.span, `\`${sourceOf(operand)}\` is ${found}, where ${wanted} is needed`, hint);
}

export function scalarOf(operand: Operand, ...kinds: Type["kind"][]): Scalar {
  const { value } = operand;
  if (value.kind === "scalar" && (kinds.length === 0 || kinds.includes(value.type.kind))) return value;
  return refuseType(
    operand,
    kinds.map((kind) => (kind === "word" ? "a word" : typeText({ kind }))).join(" or ") || "a single value",
  );
}

export function constantOf(operand: Operand): bigint {
  const { term } = scalarOf(operand, "integer", "word");
  return term.kind === "constant"
    ? term.value
    : refuse("not-constant", operand.span, `\`${sourceOf(operand)}\` must be a constant`);
}

export function setOf(operand: Operand): SetValue {
  const { value } = operand;
  if (value.kind === "array") refuseType(operand, "a value or a set");
  return value.kind === "set" ? value : { kind: "set", type: value.type, members: { kind: "one", term: value.term } };
}

/** The type that can hold all of them. */
export function commonType(operands: readonly Operand[]): Type {
  return operands.reduce((common, operand) => {
    const { type } = setOf(operand);
    if (typeText(type) === typeText(common)) return common;
    const isEnumerated = [type, common].every(({ kind }) => kind === "integer" || kind === "symbolic");
    return isEnumerated ? SYMBOLIC : refuseType(operand, typeText(common));
  }, setOf(operands[0]).type);
}

/** The operations that take sets and arrays too. */
export class Values {
  constructor(readonly terms: Terms) {}

  /** `type` is the value's own, or one that `commonType` gave. */
  termAs(type: Type, value: Scalar): Term {
    return type.kind === value.type.kind ? value.term : this.terms.apply("shift", value.term, this.terms.true);
  }

  membersAs(type: Type, value: SetValue): Members {
    if (type.kind === value.type.kind) return value.members;
    return this.mapped(
      value.members,
      (term) => this.termAs(type, scalar(value.type, term)),
      (term) => term,
      true,
    );
  }

  private mapped(
    members: Members,
    changeMember: (term: Term) => Term,
    changeOther: (term: Term) => Term,
    doubles = false,
  ): Members {
    this.terms.tick();
    const change = (part: Members): Members => this.mapped(part, changeMember, changeOther, doubles);
    switch (members.kind) {
      case "one":
        return { kind: "one", term: changeMember(members.term) };
      case "range":
        return { ...members, isDoubled: members.isDoubled || doubles };
      case "union":
        return { kind: "union", parts: members.parts.map(change) };
      case "case":
        return {
          kind: "case",
          arms: members.arms.map(([condition, part]) => [changeOther(condition), change(part)]),
          otherwise: changeOther(members.otherwise),
        };
    }
  }

  mapTerms(value: Value, change: (term: Term) => Term): Value {
    if (value.kind === "array") return { ...value, elements: value.elements.map((element) => this.mapTerms(element, change)) };
    return value.kind === "scalar"
      ? scalar(value.type, change(value.term))
      : { ...value, members: this.mapped(value.members, change, change) };
  }

  union(operands: readonly Operand[]): SetValue {
    const type = commonType(operands);
    return {
      kind: "set",
      type,
      members: { kind: "union", parts: operands.map((operand) => this.membersAs(type, setOf(operand))) },
    };
  }

  /** The elements of some arrays of one length, position by position. */
  columnsOf(arrays: readonly Operand[]): Operand[][] | undefined {
    const [{ value: model }] = arrays;
    if (model.kind !== "array") return undefined;
    const { length } = model.elements;
    const rows = arrays.map((array) => {
      const { value, span } = array;
      if (value.kind !== "array" || value.elements.length !== length) refuseType(array, `an array of ${length} elements`);
      return value.elements.map((element) => ({ value: element, span }));
    });
    return model.elements.map((_, position) => rows.map((row) => row[position]));
  }

  /** The first of the choices whose condition is true. `otherwise` is a failure. */
  choose(conditions: readonly Term[], choices: readonly Operand[], otherwise: Term): Value {
    const [{ value: model }] = choices;
    const columns = this.columnsOf(choices);
    if (columns && model.kind === "array")
      return { ...model, elements: columns.map((column) => this.choose(conditions, column, otherwise)) };
    const type = commonType(choices);
    if (choices.every(({ value }) => value.kind === "scalar"))
      return scalar(
        type,
        this.terms.cases(
          choices.map((choice, arm) => [conditions[arm], this.termAs(type, scalarOf(choice))]),
          otherwise,
        ),
      );
    const arms = choices.map((choice, arm) => [conditions[arm], this.membersAs(type, setOf(choice))] as const);
    return { kind: "set", type, members: { kind: "case", arms, otherwise } };
  }

  /** Whether some or every member passes a test. */
  quantify(which: "or" | "and", members: Members, test: (member: Members & { kind: "one" | "range" }) => Term): Term {
    const { terms } = this;
    if (members.kind === "union") return terms[which](members.parts.map((part) => this.quantify(which, part, test)));
    if (members.kind !== "case") return test(members);
    return terms.cases(
      members.arms.map(([condition, part]) => [condition, this.quantify(which, part, test)]),
      members.otherwise,
    );
  }

  between(term: Term, low: bigint, high: bigint): Term {
    const { terms } = this;
    return terms.and([terms.apply("less", terms.constant(low - 1n), term), terms.apply("less", term, terms.constant(high + 1n))]);
  }

  isMember(term: Term, members: Members): Term {
    const { terms } = this;
    return this.quantify("or", members, (member) => {
      if (member.kind === "one") return terms.apply("equal", term, member.term);
      if (!member.isDoubled) return this.between(term, member.low, member.high);
      return terms.and([
        terms.not(terms.apply("unsigned", term, terms.true)),
        this.between(term, 2n * member.low, 2n * member.high),
      ]);
    });
  }

  /** Whether every member passes a test. A range is gone through until the test is false, or with `isConvex` only its ends. */
  every(members: Members, test: (term: Term) => Term, isConvex = false): Term {
    const { terms } = this;
    return this.quantify("and", members, (member) => {
      if (member.kind === "one") return test(member.term);
      const at = (value: bigint): Term => test(terms.constant(member.isDoubled ? 2n * value : value));
      if (isConvex) return terms.and([at(member.low), at(member.high)]);
      const results = new Set<Term>();
      for (let value = member.low; value <= member.high; value++) {
        const result = at(value);
        results.add(result);
        if (result === terms.false || result.kind === "failure") break;
      }
      return terms.and([...results]);
    });
  }

  isSubset(left: Operand, right: Operand): Term {
    const type = commonType([left, right]);
    const members = this.membersAs(type, setOf(right));
    return this.every(
      this.membersAs(type, setOf(left)),
      (term) => this.isMember(term, members),
      members.kind === "range" && !members.isDoubled,
    );
  }

  equal(left: Operand, right: Operand): Term {
    const columns = this.columnsOf([left, right]);
    if (columns) return this.terms.and(columns.map(([one, other]) => this.equal(one, other)));
    const type = commonType([left, right]);
    return this.terms.apply("equal", this.termAs(type, scalarOf(left)), this.termAs(type, scalarOf(right)));
  }
}
