// The terms of a symmetric net, as functions of a binding. Their sorts are checked as they are read.
import { MAX_COUNT } from "../../lts/counters.js";
import type { Tick } from "../../text/checkpoint.js";
import type { Element } from "../xml.js";
import type { Declarations, Sort, Variable } from "./sorts.js";
import { BOOL, DOT, productOf } from "./sorts.js";

/** The colour of each variable, by its index. */
export type Colours = Int32Array;
export type Multiset = Map<number, number>;

export interface ColourTerm {
  readonly sort: Sort;
  readonly colourIn: (binding: Colours) => number;
}

export interface MultisetTerm {
  readonly sort: Sort;
  /** Adds its tokens to a multiset, so many times. */
  readonly addTo: (multiset: Multiset, binding: Colours, times: number) => void;
}

type Term = ColourTerm | MultisetTerm;

const COMPARISONS: Readonly<Record<string, (left: number, right: number) => boolean>> = {
  equality: (left, right) => left === right,
  inequality: (left, right) => left !== right,
  lessthan: (left, right) => left < right,
  lessthanorequal: (left, right) => left <= right,
  greaterthan: (left, right) => left > right,
  greaterthanorequal: (left, right) => left >= right,
};

/** A count that is too large to be exact becomes `NaN`, which no subtraction makes small again. */
function add(multiset: Multiset, colour: number, count: number): void {
  const sum = (multiset.get(colour) ?? 0) + count;
  multiset.set(colour, Number.isSafeInteger(count) && Number.isSafeInteger(sum) ? sum : Number.NaN);
}

export function tokensOf(term: MultisetTerm, binding: Colours): Multiset {
  const multiset: Multiset = new Map();
  term.addTo(multiset, binding, 1);
  return multiset;
}

function asMultiset(term: Term): MultisetTerm {
  return "addTo" in term
    ? term
    : { sort: term.sort, addTo: (multiset, binding, times) => add(multiset, term.colourIn(binding), times) };
}

export function plainTokens(count: number): MultisetTerm {
  return { sort: DOT, addTo: (multiset, _, times) => add(multiset, 0, times * count) };
}

function truth(test: (binding: Colours) => boolean): ColourTerm {
  return { sort: BOOL, colourIn: (binding) => Number(test(binding)) };
}

export function operandsOf(element: Element, least = 1, most: number = Number.POSITIVE_INFINITY): Element[] {
  const operands = element.all("subterm").map(({ only }) => only);
  if (operands.length < least || operands.length > most) {
    const wanted = `${least === most ? "" : "at least "}${least} subterm${least === 1 ? "" : "s"}`;
    element.refuse("arity-mismatch", `<${element.name}> takes ${wanted}, and has ${operands.length}`);
  }
  return operands;
}

function expectSort(element: Element, found: Sort, wanted: Sort): void {
  if (found.key !== wanted.key) element.refuse("sort-mismatch", `expected the sort ${wanted.name}, but this term has another`);
}

export class TermReader {
  /** Those of the terms that it has read. */
  readonly variables = new Set<Variable>();

  constructor(
    private readonly declarations: Declarations,
    private readonly tick: Tick,
  ) {}

  multiset(element: Element, sort?: Sort): MultisetTerm {
    const term = asMultiset(this.term(element));
    if (sort) expectSort(element, term.sort, sort);
    return term;
  }

  colour(element: Element, sort?: Sort): ColourTerm {
    const term = this.term(element);
    if ("addTo" in term) return element.refuse("sort-mismatch", "expected one colour, but this term is a multiset");
    if (sort) expectSort(element, term.sort, sort);
    return term;
  }

  private term(element: Element): Term {
    const { declarations } = this;
    this.tick();
    switch (element.name) {
      case "variable": {
        const variable = declarations.variable(element);
        this.variables.add(variable);
        return { sort: variable.sort, colourIn: (binding) => binding[variable.index] };
      }
      case "dotconstant":
        return { sort: DOT, colourIn: () => 0 };
      case "booleanconstant": {
        const value = ["false", "true", "0", "1"].indexOf(element.attribute("value"));
        if (value < 0) element.refuse("bad-number", "a boolean is `true` or `false`");
        return truth(() => value % 2 === 1);
      }
      case "finiteintrangeconstant": {
        const sort = declarations.sortOf(element.required("finiteintrange"));
        const { start = 0, size } = sort;
        const colour = element.integer(element.attribute("value"), start, start + size - 1) - start;
        return { sort, colourIn: () => colour };
      }
      case "useroperator": {
        const { sort, colours } = declarations.constant(element);
        return colours.length === 1 ? { sort, colourIn: () => colours[0] } : this.each(sort, colours);
      }
      case "all": {
        const sort = declarations.sortOf(element.only);
        return this.each(sort, [...Array(sort.size).keys()]);
      }
      case "empty":
        return this.each(declarations.sortOf(element.only), []);
      case "successor":
      case "predecessor": {
        const { sort, colourIn } = this.colour(operandsOf(element, 1, 1)[0]);
        if (sort.kind === "product") element.refuse("sort-mismatch", `a tuple has no ${element.name}`);
        const step = element.name === "successor" ? 1 : sort.size - 1;
        return { sort, colourIn: (binding) => (colourIn(binding) + step) % sort.size };
      }
      case "tuple":
        return this.tuple(element);
      case "numberof":
      case "scalarproduct":
        return this.multiple(element);
      case "add":
        return this.sum(operandsOf(element));
      case "subtract":
        return this.difference(element);
      default:
        return this.condition(element);
    }
  }

  private each(sort: Sort, colours: readonly number[]): MultisetTerm {
    this.tick(colours.length);
    const addTo: MultisetTerm["addTo"] = (multiset, _, times) => {
      this.tick(colours.length);
      for (const colour of colours) add(multiset, colour, times);
    };
    return { sort, addTo };
  }

  /** With a multiset among its components, it stands for every combination. */
  private tuple(element: Element): Term {
    const terms = operandsOf(element).map((operand) => this.term(operand));
    const sort = productOf(
      terms.map(({ sort }) => sort),
      element,
    );
    if (terms.every((term) => "colourIn" in term))
      return { sort, colourIn: (binding) => terms.reduce((colour, term) => colour * term.sort.size + term.colourIn(binding), 0) };
    const parts = terms.map(asMultiset);
    const addTo: MultisetTerm["addTo"] = (multiset, binding, times) => {
      const factors = parts.map((part) => tokensOf(part, binding));
      const combine = (index: number, colour: number, count: number): void => {
        this.tick();
        if (index === parts.length) add(multiset, colour, count);
        else for (const [own, more] of factors[index]) combine(index + 1, colour * parts[index].sort.size + own, count * more);
      };
      combine(0, 0, times);
    };
    return { sort, addTo };
  }

  /** Some editors leave out a factor of 1. */
  private multiple(element: Element): MultisetTerm {
    const operands = operandsOf(element);
    const [first] = operands;
    const hasFactor = first.name === "numberconstant";
    const factor = hasFactor ? first.integer(first.attribute("value"), 0, MAX_COUNT) : 1;
    const { sort, addTo } = this.sum(hasFactor ? operandsOf(element, 2).slice(1) : operands);
    return { sort, addTo: (multiset, binding, times) => addTo(multiset, binding, times * factor) };
  }

  private sum([first, ...others]: readonly Element[]): MultisetTerm {
    const head = this.multiset(first);
    const terms = [head, ...others.map((operand) => this.multiset(operand, head.sort))];
    const addTo: MultisetTerm["addTo"] = (multiset, binding, times) => {
      this.tick(terms.length);
      for (const term of terms) term.addTo(multiset, binding, times);
    };
    return { sort: head.sort, addTo };
  }

  /** No count goes below 0. */
  private difference(element: Element): MultisetTerm {
    const [first, ...others] = operandsOf(element, 2);
    const [whole, removed] = [this.multiset(first), this.sum(others)];
    expectSort(others[0], removed.sort, whole.sort);
    const addTo: MultisetTerm["addTo"] = (multiset, binding, times) => {
      const left = tokensOf(whole, binding);
      removed.addTo(left, binding, -1);
      for (const [colour, count] of left) if (!(count <= 0)) add(multiset, colour, times * count);
    };
    return { sort: whole.sort, addTo };
  }

  private condition(element: Element): ColourTerm {
    const truths = (least: number, most?: number): ColourTerm["colourIn"][] =>
      operandsOf(element, least, most).map((operand) => this.colour(operand, BOOL).colourIn);
    switch (element.name) {
      case "not": {
        const [operand] = truths(1, 1);
        return truth((binding) => operand(binding) === 0);
      }
      case "imply": {
        const [left, right] = truths(2, 2);
        return truth((binding) => left(binding) <= right(binding));
      }
      case "and":
      case "or": {
        const [operands, quantifier] = [truths(1), element.name === "and" ? "every" : "some"] as const;
        return truth((binding) => operands[quantifier]((operand) => operand(binding) === 1));
      }
      default:
        return this.comparison(element);
    }
  }

  private comparison(element: Element): ColourTerm {
    if (!Object.hasOwn(COMPARISONS, element.name))
      element.refuse("unsupported", `the term <${element.name}> is not supported`, "tspin reads the terms of symmetric nets");
    const compare = COMPARISONS[element.name];
    const operands = operandsOf(element, 2, 2);
    const [left, right] = operands.map((operand) => this.colour(operand));
    if (left.sort.kind !== "range" || right.sort.kind !== "range") expectSort(operands[1], right.sort, left.sort);
    if (left.sort.kind === "product" && !element.name.endsWith("equality"))
      element.refuse("sort-mismatch", "tuples have no order");
    const offset = (right.sort.start ?? 0) - (left.sort.start ?? 0);
    return truth((binding) => compare(left.colourIn(binding), right.colourIn(binding) + offset));
  }
}
