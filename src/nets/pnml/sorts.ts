// The declarations of a symmetric net (ISO/IEC 15909-2). The colours of a sort are numbered from 0.
import { MAX_COUNT } from "../../lts/counters.js";
import { didYouMean } from "../../text/suggest.js";
import type { Element } from "../xml.js";

export const MAX_COLOURS = 1_000_000;

/** Sorts with the same `key` have the same colours. */
export interface Sort {
  readonly kind: "dot" | "bool" | "enumeration" | "range" | "product";
  readonly key: string;
  readonly name: string;
  readonly size: number;
  /** The integer that colour 0 of a range stands for. */
  readonly start?: number;
  /** Those of a product. The first is the most significant in a colour's number. */
  readonly components?: readonly Sort[];
  nameOf(colour: number): string;
}

export const DOT: Sort = { kind: "dot", key: "dot", name: "dot", size: 1, nameOf: () => "dot" };
export const BOOL: Sort = { kind: "bool", key: "bool", name: "bool", size: 2, nameOf: (colour) => String(colour === 1) };

export interface Variable {
  readonly name: string;
  readonly sort: Sort;
  /** Its place in a binding. */
  readonly index: number;
}

/** An enumeration's constant has one colour, and an element of a partition may have several. */
export interface Constant {
  readonly sort: Sort;
  readonly colours: readonly number[];
}

/** A product of one sort is that sort. */
export function productOf(components: readonly Sort[], where: Element): Sort {
  if (components.length === 1) return components[0];
  const size = components.reduce((product, { size }) => product * size, 1);
  if (size > MAX_COLOURS) where.refuse("too-large", `this sort has more than ${MAX_COLOURS} colours`);
  const key = `(${components.map(({ key }) => key)})`;
  if (key.length > MAX_COLOURS) where.refuse("too-large", "this sort has too many components");
  const nameOf = (colour: number): string => {
    let rest = size;
    const names = components.map((sort) => {
      rest /= sort.size;
      return sort.nameOf(Math.floor(colour / rest) % sort.size);
    });
    return `(${names.join(", ")})`;
  };
  return { kind: "product", key, name: components.map(({ name }) => name).join(" * "), size, components, nameOf };
}

export function nameAttributeOf(element: Element): string {
  return element.optionalAttribute("name") || element.attribute("id");
}

const MAX_NESTING = 100;

export class Declarations {
  readonly variables = new Map<string, Variable>();
  private readonly constants = new Map<string, Constant>();
  private readonly named = new Map<string, Element>();
  private readonly sorts = new Map<Element, Sort>();
  private readonly unfinished = new Set<Element>();

  /** The elements are those within `<declarations>`, in any order. */
  constructor(elements: readonly Element[]) {
    const ofKind = (name: string): Element[] => elements.filter((element) => element.name === name);
    for (const element of elements) {
      if (!["namedsort", "variabledecl", "partition"].includes(element.name))
        element.refuse("unsupported", `<${element.name}> is not supported`, "a symmetric net declares sorts and variables");
    }
    for (const element of ofKind("namedsort")) declare(this.named, element, element);
    for (const element of ofKind("namedsort")) this.namedSort(element);
    for (const element of ofKind("partition")) this.declarePartition(element);
    for (const element of ofKind("variabledecl")) {
      const variable = { name: nameAttributeOf(element), sort: this.sortOf(element.only), index: this.variables.size };
      declare(this.variables, element, variable);
    }
  }

  private declarePartition(partition: Element): void {
    const sort = this.sortOf(partition.children[0] ?? partition.only);
    for (const part of partition.all("partitionelement")) {
      const colours = part.children.flatMap((member) => {
        const constant = this.constant(member);
        if (constant.sort.key !== sort.key) member.refuse("sort-mismatch", `this is not of the sort ${sort.name}`);
        return constant.colours;
      });
      declare(this.constants, part, { sort, colours });
    }
  }

  private namedSort(element: Element): Sort {
    let sort = this.sorts.get(element);
    if (sort) return sort;
    const name = nameAttributeOf(element);
    if (this.unfinished.has(element)) element.refuse("recursive-sort", `the sort ${name} is defined by itself`);
    if (this.unfinished.size > MAX_NESTING) element.refuse("too-deep", `sorts are nested more than ${MAX_NESTING} deep`);
    this.unfinished.add(element);
    sort = { ...this.sortOf(element.only), name };
    this.unfinished.delete(element);
    this.sorts.set(element, sort);
    return sort;
  }

  sortOf(element: Element): Sort {
    switch (element.name) {
      case "dot":
        return DOT;
      case "bool":
        return BOOL;
      case "usersort":
        return this.namedSort(lookUp(this.named, element, "declaration", "sort"));
      case "productsort":
        return productOf(
          element.children.map((child) => this.sortOf(child)),
          element,
        );
      case "cyclicenumeration":
      case "finiteenumeration":
        return this.enumeration(element);
      case "finiteintrange": {
        const start = element.integer(element.attribute("start"), -MAX_COUNT, MAX_COUNT);
        const end = element.integer(element.attribute("end"), start, start + MAX_COLOURS - 1);
        const name = `${start}..${end}`;
        return { kind: "range", key: name, name, size: end - start + 1, start, nameOf: (colour) => String(start + colour) };
      }
      default:
        return element.refuse(
          "unsupported",
          `the sort <${element.name}> is not supported`,
          "a symmetric net has dots, booleans, enumerations, finite ranges and their products",
        );
    }
  }

  private enumeration(element: Element): Sort {
    const constants = element.all("feconstant");
    if (constants.length === 0) element.refuse("missing-element", `<${element.name}> has no <feconstant>`);
    const names = constants.map(nameAttributeOf);
    const key = `#${element.span.start}`;
    const sort: Sort = { kind: "enumeration", key, name: "enumeration", size: names.length, nameOf: (colour) => names[colour] };
    for (const [colour, constant] of constants.entries()) declare(this.constants, constant, { sort, colours: [colour] });
    return sort;
  }

  /** TAPAAL writes the dot as a constant that it does not declare. */
  constant(element: Element): Constant {
    if (element.attribute("declaration") === "dot" && !this.constants.has("dot")) return { sort: DOT, colours: [0] };
    return lookUp(this.constants, element, "declaration", "constant");
  }

  variable(element: Element): Variable {
    return lookUp(this.variables, element, "refvariable", "variable");
  }
}

export function declare<Entry>(table: Map<string, Entry>, element: Element, entry: Entry): void {
  const id = element.attribute("id");
  if (table.has(id)) element.refuse("duplicate-name", `the id \`${id}\` is used twice`);
  table.set(id, entry);
}

export function lookUp<Entry>(table: ReadonlyMap<string, Entry>, element: Element, attribute: string, what: string): Entry {
  const id = element.attribute(attribute);
  return table.get(id) ?? element.refuse("undeclared-name", `no ${what} has the id \`${id}\``, didYouMean(id, table.keys()));
}
