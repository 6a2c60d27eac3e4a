// XML with the place of each element. Only the five built-in entities are known, and nothing outside the file is ever read.
import { parseXml, XmlElement, XmlError, XmlText } from "@rgrove/parse-xml";
import type { Budget } from "../budget/budget.js";
import { refuse } from "../text/diagnostic.js";
import type { SourceFile, Span } from "../text/source.js";

/** Whatever reads the elements may recurse this deep. */
const MAX_DEPTH = 500;
/** The parser cannot be stopped, and takes about a second for this many. */
const MOST_CHARACTERS = 16_000_000;
/** What the parser's tree takes for each character. */
const TREE_BYTES = 12;

export class Element {
  /** Without any namespace prefix. */
  readonly name: string;
  private elements?: readonly Element[];

  constructor(
    private readonly node: XmlElement,
    private readonly file: SourceFile,
    private readonly depth = 0,
  ) {
    this.name = node.name.slice(node.name.indexOf(":") + 1);
    if (depth > MAX_DEPTH) this.refuse("too-deep", `elements are nested more than ${MAX_DEPTH} deep`);
  }

  /** The start of its opening tag. */
  get span(): Span {
    const { start, name } = this.node;
    return { file: this.file, start, end: start + 1 + name.length };
  }

  get text(): string {
    return this.node.text.trim();
  }

  /** Without that of the elements in it. */
  get ownText(): string {
    return this.node.children.map((child) => (child instanceof XmlText ? child.text.trim() : "")).join("");
  }

  get children(): readonly Element[] {
    this.elements ??= this.node.children
      .filter((child) => child instanceof XmlElement)
      .map((child) => new Element(child, this.file, this.depth + 1));
    return this.elements;
  }

  all(name: string): Element[] {
    return this.children.filter((child) => child.name === name);
  }

  /** It refuses a second one. */
  optional(name: string): Element | undefined {
    const [first, second] = this.all(name);
    second?.refuse("duplicate-element", `<${this.name}> has a second <${name}>`);
    return first;
  }

  required(name: string): Element {
    return this.optional(name) ?? this.refuse("missing-element", `<${this.name}> has no <${name}>`);
  }

  /** The one element in it. */
  get only(): Element {
    const { children, name } = this;
    if (children.length !== 1) this.refuse("arity-mismatch", `<${name}> takes one element, and has ${children.length}`);
    return children[0];
  }

  get attributes(): Readonly<Record<string, string>> {
    return this.node.attributes;
  }

  /** Itself, and all elements within it. */
  get descendants(): Element[] {
    return [this, ...this.children.flatMap((child) => child.descendants)];
  }

  /** Whether both have the same elements and attributes throughout. Text does not count. */
  isLike(other: Element): boolean {
    const { children } = other;
    return (
      this.name === other.name &&
      JSON.stringify(this.attributes) === JSON.stringify(other.attributes) &&
      this.children.length === children.length &&
      this.children.every((child, index) => child.isLike(children[index]))
    );
  }

  optionalAttribute(name: string): string | undefined {
    return this.node.attributes[name];
  }

  attribute(name: string): string {
    return this.node.attributes[name] ?? this.refuse("missing-attribute", `<${this.name}> has no \`${name}\``);
  }

  /** A number that is written in this element. */
  integer(text: string, least: number, most: number): number {
    if (!/^\s*[-+]?\d+\s*$/.test(text)) this.refuse("bad-number", `expected a whole number, found \`${text.slice(0, 40)}\``);
    if (+text < least || +text > most) this.refuse("bad-number", `this number must be from ${least} to ${most}`);
    return +text;
  }

  refuse(code: string, message: string, hint?: string): never {
    refuse(code, this.span, message, hint);
  }
}

/** The root, which must have this name. */
export function readXml(file: SourceFile, rootName: string, budget: Budget): Element {
  const { text } = file;
  const at = (start: number): Span => ({ file, start, end: Math.min(start + 1, text.length) });
  if (text.length > MOST_CHARACTERS) refuse("too-large", at(0), `the file has more than ${MOST_CHARACTERS} characters`);
  budget.reserve(TREE_BYTES * text.length);
  budget.release(TREE_BYTES * text.length);
  let node: XmlElement | null;
  try {
    node = parseXml(text, { includeOffsets: true }).root;
  } catch (error) {
    if (error instanceof RangeError) refuse("too-deep", at(0), `elements are nested more than ${MAX_DEPTH} deep`);
    if (!(error instanceof XmlError)) throw error;
    const reason = error.message.replace(/ \(line \d+, column \d+\)\n[\s\S]*/, "");
    // The parser counts code points.
    let offset = 0;
    for (let left = error.pos; left > 0 && offset < text.length; left--)
      offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
    refuse("xml", at(offset), `this is not well-formed XML: ${reason[0].toLowerCase()}${reason.slice(1)}`);
  }
  if (!node) refuse("xml", at(0), `the file has no <${rootName}>`);
  const root = new Element(node, file);
  if (root.name !== rootName) root.refuse("unknown-element", `expected <${rootName}>, found <${root.name}>`);
  return root;
}
