// The formula files of the Model Checking Contest.
import type { Budget } from "../../budget/budget.js";
import { balanced } from "../../logic/formula.js";
import { MAX_COUNT } from "../../lts/counters.js";
import type { Tick } from "../../text/checkpoint.js";
import { ticker } from "../../text/checkpoint.js";
import type { SourceFile, Span } from "../../text/source.js";
import type { Net, NetNode } from "../net.js";
import type { Element } from "../xml.js";
import { readXml } from "../xml.js";
import type { NetFormula, Sum } from "./conditions.js";
import { atMost, checked, constantSum, deadlock, fireable, scaled, stated, tokensAt, total } from "./conditions.js";
import type { NodeNames } from "./names.js";

export type Property = { readonly id: string; readonly span: Span } & (
  | { readonly logic: "ltl" | "ctl"; readonly formula: NetFormula }
  | { readonly logic?: undefined; readonly places: readonly NetNode[] }
);

const QUANTIFIERS = new Map<string, "A" | "E">([
  ["all-paths", "A"],
  ["exists-path", "E"],
]);
const MODIFIERS = new Map<string, "next" | "always" | "eventually">([
  ["next", "next"],
  ["globally", "always"],
  ["finally", "eventually"],
]);

function isTemporal({ name }: Element): boolean {
  return name === "until" || MODIFIERS.has(name);
}

/** Whether quantifiers and temporal operators only come in pairs. */
function isCtl(element: Element): boolean {
  if (!QUANTIFIERS.has(element.name)) return !isTemporal(element) && element.children.every(isCtl);
  return isTemporal(element.only) && element.only.children.every(isCtl);
}

class PropertyReader {
  constructor(
    private readonly net: Net,
    private readonly names: NodeNames,
    private readonly tick: Tick,
  ) {}

  property(element: Element): Property {
    const { text: id, span } = element.required("id");
    if (!id) element.refuse("missing-element", "this property's <id> is empty");
    const root = element.required("formula").only;
    if (root.name === "place-bound") return { id, span, places: this.nodes(root, "place") };
    // A formula such as `A X p` is in both logics, which differ at a dead marking. The contest's ids tell which is meant.
    const isNamedLinear = /-LTL(Cardinality|Fireability)-/.test(id) && root.name === "all-paths";
    if (!isNamedLinear && isCtl(root)) return { id, span, logic: "ctl", formula: this.formula(root, true) };
    return {
      id,
      span,
      logic: "ltl",
      formula: this.formula(root.name === "all-paths" ? root.only : this.refuseMixed(root), false),
    };
  }

  private refuseMixed(element: Element): never {
    const hint =
      "in LTL one <all-paths> stands around the whole formula, and in CTL each temporal operator has its own quantifier";
    return element.refuse("syntax", "this formula is neither LTL nor CTL", hint);
  }

  private nodes(element: Element, kind: "place" | "transition"): NetNode[] {
    return element.children.map((child) => {
      if (child.name !== kind) child.refuse("unknown-element", `expected <${kind}>, found <${child.name}>`);
      const node = this.names.required(child.text, child.span, kind);
      this.tick(node.members.length);
      return node;
    });
  }

  private pair(element: Element): [Sum, Sum] {
    const { children, name } = element;
    if (children.length !== 2) element.refuse("arity-mismatch", `<${name}> takes two elements, and has ${children.length}`);
    return [this.sum(children[0]), this.sum(children[1])];
  }

  private sum(element: Element): Sum {
    switch (element.name) {
      case "integer-constant":
        return constantSum(element.integer(element.text, -1000 * MAX_COUNT, 1000 * MAX_COUNT));
      case "tokens-count":
        return checked(tokensAt(this.nodes(element, "place").flatMap(({ members }) => members)), element);
      case "integer-sum": {
        const sums = element.children.map((child) => this.sum(child));
        return balanced(sums, (left, right) => checked(total([left, right]), element)) ?? constantSum(0);
      }
      case "integer-difference": {
        const [left, right] = this.pair(element);
        return checked(total([left, scaled(right, -1)]), element);
      }
      default:
        return element.refuse("unknown-element", `<${element.name}> is not a number that tspin knows`);
    }
  }

  private formula(element: Element, isBranching: boolean, quantifier?: "A" | "E"): NetFormula {
    const { name, span } = element;
    const read = (child: Element): NetFormula => this.formula(child, isBranching);
    const modifier = MODIFIERS.get(name);
    if (modifier) return { kind: modifier, operand: read(element.only), quantifier, span };
    if (QUANTIFIERS.has(name))
      return isBranching ? this.formula(element.only, true, QUANTIFIERS.get(name)) : this.refuseMixed(element);
    switch (name) {
      case "until": {
        const [left, right] = ["before", "reach"].map((side) => read(element.required(side).only));
        return { kind: "until", left, right, quantifier, span };
      }
      case "negation":
        return { kind: "not", operand: read(element.only) };
      case "conjunction":
      case "disjunction": {
        const kind = name === "conjunction" ? "and" : "or";
        const joined = balanced(element.children.map(read), (left, right): NetFormula => ({ kind, left, right }));
        return joined ?? { kind: "constant", value: kind === "and" };
      }
      case "true":
      case "false":
        return { kind: "constant", value: name === "true" };
      case "deadlock":
        return stated(deadlock(this.net));
      case "is-fireable":
        return stated(fireable(this.nodes(element, "transition")));
      case "integer-le":
        return stated(atMost(...this.pair(element)));
      default:
        return element.refuse("unknown-element", `<${name}> is not a formula that tspin knows`);
    }
  }
}

export function readProperties(file: SourceFile, net: Net, names: NodeNames, budget: Budget): Property[] {
  const root = readXml(file, "property-set", budget);
  const reader = new PropertyReader(net, names, ticker(budget.check));
  const properties = root.all("property");
  if (properties.length === 0) root.refuse("missing-element", "the file has no <property>");
  return properties.map((element) => reader.property(element));
}
