// Turns specifications into checks.
import type { Ctl } from "../../logic/ctl.js";
import type { Formula } from "../../logic/formula.js";
import { toCtl } from "../../logic/to-ctl.js";
import { refuse } from "../../text/diagnostic.js";
import { memoize } from "../../text/memoize.js";
import type { Expression, Specification } from "../syntax/tree.js";
import { checkReads } from "./assignments.js";
import type { SmvCheck } from "./model.js";
import type { Names, Scope } from "./names.js";
import type { Term } from "./terms.js";
import { HAS } from "./terms.js";

type Temporal = Formula<Term>;
type Prefix = Extract<Temporal, { operand: unknown }>["kind"];
type Infix = Extract<Temporal, { left: unknown }>["kind"];

const PREFIXES: Readonly<Record<string, Prefix>> = {
  X: "next",
  F: "eventually",
  G: "always",
  Y: "previous",
  Z: "weak-previous",
  H: "historically",
  O: "once",
};
const INFIXES: Readonly<Record<string, Infix>> = { U: "until", V: "release", S: "since", T: "triggered" };
const CONNECTIVES: Readonly<Record<string, Infix>> = {
  "&": "and",
  "|": "or",
  "->": "implies",
  "<->": "equivalent",
  xnor: "equivalent",
  xor: "equivalent",
  "=": "equivalent",
  "!=": "equivalent",
};

const not = (operand: Temporal): Temporal => ({ kind: "not", operand });

const quantifierOf = (operator: string): "A" | "E" | undefined => (["A", "E"] as const).find((letter) => operator[0] === letter);

/** Whether a temporal operator lies under nothing but connectives. */
const isTemporal: (expression: Expression) => boolean = memoize((expression) => {
  if (expression.kind === "unary") return expression.operator === "!" && isTemporal(expression.operand);
  if (expression.kind === "binary")
    return expression.operator in CONNECTIVES && (isTemporal(expression.left) || isTemporal(expression.right));
  return expression.kind === "temporal";
});

/** Writes a bounded operator out, step by step. */
function unrolled(
  { operator, bounds: [first, last] = [0, 0], span }: Expression & { kind: "temporal" },
  operands: readonly Temporal[],
): Temporal {
  const goal = operands[operands.length - 1];
  const letter = operator.text[operator.text.length - 1];
  if ("XYZ".includes(letter)) refuse("syntax", operator.span, `\`${operator.text}\` takes no bounds`);
  const kind = letter === "O" ? "previous" : letter === "H" ? "weak-previous" : "next";
  const step = (operand: Temporal): Temporal => {
    const next: Temporal = { kind, quantifier: quantifierOf(operator.text), operand, span };
    return operands.length === 2 ? { kind: "and", left: operands[0], right: next } : next;
  };
  let formula = goal;
  for (let steps = last; steps > first; steps--)
    formula = { kind: "GH".includes(letter) ? "and" : "or", left: goal, right: step(formula) };
  for (let steps = first; steps > 0; steps--) formula = step(formula);
  return formula;
}

function formulaOf(expression: Expression, logic: "ctl" | "ltl", termOf: (expression: Expression) => Term): Temporal {
  const convert = (part: Expression): Temporal => formulaOf(part, logic, termOf);
  if (expression.kind === "unary" && isTemporal(expression)) return not(convert(expression.operand));
  if (expression.kind === "binary" && isTemporal(expression)) {
    const { operator, left, right } = expression;
    const formula = { kind: CONNECTIVES[operator], left: convert(left), right: convert(right) };
    return operator === "xor" || operator === "!=" ? not(formula) : formula;
  }
  if (expression.kind !== "temporal") return { kind: "proposition", proposition: termOf(expression) };
  const { operator, span } = expression;
  const { text } = operator;
  if (text.length > 1 !== (logic === "ctl")) {
    const hint =
      logic === "ctl"
        ? "write `AG`, `EF`, `A [p U q]` and the like, or use `LTLSPEC`"
        : "write `G`, `F`, `X` or `p U q`, or use `CTLSPEC`";
    refuse("misplaced-operator", operator.span, `\`${text}\` is not an operator of ${logic.toUpperCase()}`, hint);
  }
  const operands = expression.operands.map(convert);
  if (expression.bounds) return unrolled(expression, operands);
  const [letter, quantifier] = [text[text.length - 1], quantifierOf(text)];
  if (operands.length === 1) return { kind: PREFIXES[letter], operand: operands[0], quantifier, span };
  return { kind: INFIXES[letter], left: operands[0], right: operands[1], quantifier, span };
}

export function checkOf(specification: Specification, name: string, declaredIn: Scope, names: Names): SmvCheck {
  const { logic, context, formulas, span } = specification;
  const instance = context && names.entities.get(names.pathOf(context, declaredIn) ?? ".");
  if (context && instance?.kind !== "instance") refuse("undeclared-name", context.span, "`IN` needs an instance of a module");
  const scope = instance?.kind === "instance" ? instance.scope : declaredIn;
  const terms: Term[] = [];
  const allowed = logic === "ltl" || logic === "invariant" ? HAS.input | HAS.next : 0;
  const termOf = (expression: Expression): Term => {
    const term = checkReads(
      names.condition(expression, scope),
      allowed,
      logic === "ctl" ? "a CTL formula" : "`COMPUTE`",
      expression.span,
    );
    terms.push(term);
    return term;
  };
  const ctlOf = (expression: Expression): Ctl<Term> =>
    toCtl(formulaOf(expression, "ctl", termOf), span, (part) => (part.kind === "proposition" ? part.proposition : undefined));
  const check = { name, logic, text: specification.text + (scope.path ? ` IN ${scope.path}` : ""), span, terms };
  switch (logic) {
    case "psl":
      return { ...check, question: { kind: "unsupported", reason: "tspin does not check PSL; write this in LTL or CTL" } };
    case "compute":
      return {
        ...check,
        distance: { which: specification.isMaximum ? "greatest" : "least", ends: formulas.map(ctlOf) },
        question: { kind: "other" },
      };
    case "invariant": {
      const proposition = termOf(formulas[0]);
      return { ...check, question: { kind: "invariant", proposition, readsStep: (proposition.has & allowed) !== 0 } };
    }
    case "ltl":
      return { ...check, question: { kind: "ltl", formula: formulaOf(formulas[0], logic, termOf) } };
    case "ctl":
      return { ...check, question: { kind: "ctl", formula: ctlOf(formulas[0]) } };
  }
}
