// The checks of a net: its classical properties, and the formulas that the user has given.
import type { ModelCheck, ReadOptions } from "../language/model.js";
import type { Ctl } from "../logic/ctl.js";
import { withoutNegation } from "../logic/ctl.js";
import { toCtl } from "../logic/to-ctl.js";
import type { CounterFormula, Term } from "../lts/counters.js";
import type { Span } from "../text/source.js";
import type { NetFormula } from "./formulas/conditions.js";
import { not, tokensAt, total, withConditionsMerged } from "./formulas/conditions.js";
import { readProperties } from "./formulas/contest.js";
import { NodeNames } from "./formulas/names.js";
import { parseFormula } from "./formulas/parse.js";
import type { Net } from "./net.js";

export interface NetCheck extends ModelCheck<CounterFormula> {
  /** What a question of the kind `other` asks. Terms ask for their greatest sum. */
  readonly asks?: "quasi-live" | "live" | "reversible" | "bounded" | readonly Term[];
}

const PROPERTIES = {
  "quasi-live": "every transition can fire in some reachable marking",
  live: "from every reachable marking, every transition can fire again",
  reversible: "from every reachable marking, the initial one can be reached",
  bounded: "no place can gather tokens without limit",
} as const;

/** The goal of `EF goal` or of its negation, and whether the formula is true if that is reached. */
export function asReachability(formula: Ctl<CounterFormula>): { goal: CounterFormula; isWanted: boolean } | undefined {
  const [outer, isWanted] = withoutNegation(formula, true);
  if (outer.kind !== "EU" || outer.before) return undefined;
  const [inner, isPositive] = withoutNegation(outer.operand, true);
  return inner.kind === "condition" ? { goal: isPositive ? inner.condition : not(inner.condition), isWanted } : undefined;
}

/** The condition of `[] condition`. */
function asInvariant(formula: NetFormula): CounterFormula | undefined {
  if (formula.kind !== "always") return undefined;
  const merged = withConditionsMerged(formula.operand);
  return merged.kind === "proposition" ? merged.proposition : undefined;
}

function questionOf(logic: "ltl" | "ctl", written: NetFormula, span: Span): NetCheck["question"] {
  const merged = withConditionsMerged(written);
  if (logic === "ltl") {
    const proposition = asInvariant(written);
    return proposition ? { kind: "invariant", proposition } : { kind: "ltl", formula: merged };
  }
  const formula = toCtl(merged, span, (part) => (part.kind === "proposition" ? part.proposition : undefined));
  const reachability = asReachability(formula);
  return reachability && !reachability.isWanted
    ? { kind: "invariant", proposition: not(reachability.goal) }
    : { kind: "ctl", formula };
}

export function checksOf(net: Net, { formulas, formulaFiles, budget }: ReadOptions, names = new NodeNames(net)): NetCheck[] {
  const given = formulas.map(({ logic, name, source }): NetCheck => {
    const span = { file: source, start: 0, end: source.text.length };
    const text = source.text.trim().replace(/\s+/g, " ");
    return { name, logic, text, span, question: questionOf(logic, parseFormula(source, logic, net, names), span) };
  });
  const filed = formulaFiles
    .flatMap((file) => readProperties(file, net, names, budget))
    .map(({ id: name, span, ...property }): NetCheck => {
      if (property.logic)
        return { name, span, logic: property.logic, question: questionOf(property.logic, property.formula, span) };
      const text = `the most tokens in ${property.places.map((place) => place.name).join(" + ")}`;
      return {
        name,
        span,
        text,
        question: { kind: "other" },
        asks: total(property.places.map(({ members }) => tokensAt(members))).terms,
      };
    });
  const own = (Object.keys(PROPERTIES) as (keyof typeof PROPERTIES)[]).map(
    (name): NetCheck => ({
      name,
      text: PROPERTIES[name],
      isOptional: true,
      question: { kind: "other", isShownBy: name === "bounded" ? ({ pumps }) => pumps === true : undefined },
      asks: name,
    }),
  );
  const deadlockFree: NetCheck = {
    name: "deadlock-free",
    text: "some transition can fire in every reachable marking",
    isOptional: given.length + filed.length > 0,
    question: { kind: "deadlock-free" },
  };
  return [deadlockFree, ...own, ...given, ...filed];
}
