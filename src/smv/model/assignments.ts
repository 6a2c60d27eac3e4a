// Turns assignments into constraints, and refuses those that clash or go round in a circle.
import { refuse } from "../../text/diagnostic.js";
import { memoize } from "../../text/memoize.js";
import { lineOf, type Span } from "../../text/source.js";
import type { Item } from "../syntax/tree.js";
import { sourceOf } from "../syntax/tree.js";
import type { Constraint } from "./model.js";
import type { Names, Scope } from "./names.js";
import type { Term } from "./terms.js";
import { armsOf, HAS, readingsIn, subtermsOf } from "./terms.js";
import type { Members, Operand } from "./values.js";
import { commonType, scalar, scalarOf, setOf } from "./values.js";
import type { Variable } from "./variables.js";
import { contains, valueText } from "./variables.js";

type When = "init" | "next" | "always";

interface Assignment {
  readonly when: When;
  readonly process: number;
  readonly term: Term;
  readonly span: Span;
  /** The terms of its right side. */
  readonly sources: readonly Term[];
}

/** Refuses a term that reads what its place has no value for. `allowed` has bits of `HAS`. */
export function checkReads(term: Term, allowed: number, place: string, span: Span): Term {
  const wrong = term.has & ~allowed;
  if (wrong & HAS.next) refuse("misplaced-next", span, `${place} cannot depend on a \`next\` value`);
  if (!(wrong & HAS.input)) return term;
  const name = readingsIn([term]).find(({ variable }) => variable.role === "input")?.variable.name;
  const message = `${place} cannot depend on ${name === "process" ? "`running`" : `the input \`${name}\``}`;
  return refuse("misplaced-input", span, message, "that belongs to a step, and not to a state");
}

export class Assignments {
  readonly obligations: Term[] = [];
  private readonly byVariable = new Map<Variable, Assignment[]>();

  constructor(private readonly names: Names) {}

  add({ when, target, value, span }: Item & { kind: "assignment" }, scope: Scope): void {
    const { names } = this;
    const left = names.operand(target, scope);
    const kind = names.entities.get(names.pathOf(target, scope) ?? "")?.kind;
    if (kind !== "variable" && kind !== "array") {
      const hint = target.kind === "index" ? "an index on the left must be a constant within the array" : undefined;
      refuse("not-assignable", target.span, `\`${sourceOf(target)}\` is not a variable`, hint);
    }
    const assign = (own: Operand, right: Operand): void => {
      const columns = names.values.columnsOf([own, right]);
      const term = columns ? undefined : scalarOf(own).term;
      if (term?.kind === "variable")
        this.assign(term.variable, when, right, scope, { ...span, end: target.span.end + Number(when !== "always") });
      for (const [element, source] of columns ?? []) assign(element, source);
    };
    assign(left, names.operand(value, scope));
  }

  private assign(variable: Variable, when: When, right: Operand, { process }: Scope, span: Span): void {
    const { values, terms } = this.names;
    const { name, role } = variable;
    if (role === "input") refuse("not-assignable", span, `\`${name}\` is an input, and cannot be assigned`);
    if (role === "frozen" && when !== "init")
      refuse("not-assignable", span, `\`${name}\` is frozen, so only \`init(${name})\` can be assigned`);
    const earlier = this.byVariable.get(variable) ?? [];
    const clash = earlier.find((other) =>
      other.when === when ? when !== "next" || other.process === process : [when, other.when].includes("always"),
    );
    if (clash)
      refuse(
        "assigned-twice",
        span,
        `\`${name}\` is already assigned ${lineOf(clash.span, span)}`,
        "use one assignment, with a `case`",
      );
    const own = scalar(variable.type, terms.variable(variable, when === "next"));
    const type = commonType([{ value: own, span }, right]);
    const sources: Term[] = [];
    const [allowed, place] =
      when === "next" ? [HAS.input | HAS.next, ""] : [0, when === "init" ? "an initial value" : "an assignment without `next`"];
    values.mapTerms(right.value, (term) => sources[sources.push(checkReads(term, allowed, place, right.span)) - 1]);
    const term = values.isMember(values.termAs(type, own), values.membersAs(type, setOf(right)));
    this.obligations.push(this.staysInRange(variable, right));
    this.byVariable.set(variable, [...earlier, { when, process, term, span, sources }]);
  }

  /** A term that fails where the right side does, or may be a value that the variable cannot have. */
  private staysInRange({ name, domain, type: own }: Variable, right: Operand): Term {
    const { values, terms, symbols } = this.names;
    const type = commonType([{ value: scalar(own, terms.false), span: right.span }, right]);
    const asCommon = (value: bigint): Members => ({ kind: "one", term: values.termAs(type, scalar(own, terms.constant(value))) });
    const range: Members = {
      kind: "range",
      low: domain.low,
      high: domain.low + domain.size - 1n,
      isDoubled: type.kind !== own.kind,
    };
    const allowed: Members = domain.values ? { kind: "union", parts: domain.values.map(asCommon) } : range;
    const check = memoize((term: Term): Term => {
      if (term.kind === "failure") return term;
      if (term.kind === "variable" && term.variable.domain === domain) return terms.true;
      if (term.kind === "constant" && type.kind === own.kind && contains(domain, term.value)) return terms.true;
      if (own.kind === "word" || (own.kind === "boolean" && domain.size === 2n))
        return term.has & HAS.failure ? terms.apply("equal", term, term) : terms.true;
      if (term.kind === "case") {
        const { arms, otherwise } = armsOf(term);
        return terms.cases(
          arms.map(([condition, value]) => [condition, check(value)]),
          check(otherwise),
        );
      }
      const message = (value: bigint): string =>
        `\`${name}\` cannot hold ${valueText(type, value, [...symbols.keys()])}, which this gives it`;
      const hint = domain.values ? undefined : `its range is ${range.low}..${range.high}`;
      return terms.cases(
        [[values.isMember(term, allowed), terms.true]],
        terms.failure({ code: "out-of-range", span: right.span, subject: term, message, hint }),
      );
    });
    return values.every(values.membersAs(type, setOf(right)), check, !domain.values);
  }

  /** The constraints on an initial state, or on a step. */
  constraints(variables: readonly Variable[], when: "init" | "next"): Constraint[] {
    const { terms, isRunning } = this.names;
    const constraints = new Map<Variable, Ordered>();
    for (const variable of variables) {
      const own = (this.byVariable.get(variable) ?? []).filter((assignment) => [when, "always"].includes(assignment.when));
      const stays = (): Term => terms.apply("equal", terms.variable(variable, true), terms.variable(variable));
      if (variable.role === "frozen" && when === "next")
        constraints.set(variable, { term: stays(), span: variable.span, assigns: variable, needs: [] });
      if (own.length === 0) continue;
      const isMoved = when === "next" && own[0].when === "always";
      let term = isMoved ? terms.next(own[0].term) : own[0].term;
      if (isRunning && own[0].when === "next")
        term = terms.cases(
          own.map((assignment) => [isRunning(assignment.process), assignment.term]),
          stays(),
        );
      constraints.set(variable, { term, span: own[0].span, assigns: variable, needs: own.flatMap(needsOf) });
    }
    const processes = new Set([...constraints.values()].flatMap(({ needs }) => needs.map(({ process }) => process)));
    // The `next` assignments of two processes never apply together, so they may need each other.
    for (const process of processes) {
      terms.tick(constraints.size);
      ordered(constraints, (need) => need.process === undefined || need.process === process, true);
    }
    return ordered(constraints, () => true, false);
  }
}

/** A variable whose value an assignment needs first: in every step, or only in those of one process. */
interface Need {
  readonly variable: Variable;
  readonly process?: number;
}

type Ordered = Constraint & { readonly needs: readonly Need[] };

function needsOf({ when, process, sources }: Assignment): Need[] {
  return subtermsOf(sources, (source) => when === "next" && !(source.has & HAS.next)).flatMap((source) =>
    source.kind === "variable" ? [{ variable: source.variable, process: when === "next" ? process : undefined }] : [],
  );
}

/** Each comes after those that it needs, as far as the needs that count have no circle. */
function ordered(
  constraints: ReadonlyMap<Variable, Ordered>,
  counts: (need: Need) => boolean,
  refusesCircle: boolean,
): Constraint[] {
  const done = new Set<Constraint>();
  const open = new Set<Variable>();
  const visit = (variable: Variable): void => {
    const constraint = constraints.get(variable);
    if (!constraint || done.has(constraint)) return;
    if (open.has(variable)) {
      if (!refusesCircle) return;
      const circle = [...open, variable].slice([...open].indexOf(variable)).map(({ name }) => `\`${name}\``);
      refuse("circular-definition", constraint.span, `this assignment depends on itself: ${circle.join(" needs ")}`);
    }
    open.add(variable);
    for (const need of constraint.needs) if (counts(need)) visit(need.variable);
    open.delete(variable);
    done.add(constraint);
  };
  for (const variable of constraints.keys()) visit(variable);
  return [...done];
}
