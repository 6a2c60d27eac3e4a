// The parse tree, and how to read it.
import type { Tick } from "../text/checkpoint.js";
import { joinSpans, type Span } from "../text/source.js";

export interface Token {
  /** A keyword or symbol itself, or else `name`, `number`, `string`, `invalid`, or a kind given by a later pass. */
  readonly kind: string;
  readonly text: string;
  readonly span: Span;
  /**
   * For an inline's argument, its place in the call, while `span` is the parameter that it replaced.
   * For an invalid token from a macro, its place in the definition, while `span` is the use.
   */
  readonly origin: Span;
  readonly startsLine: boolean;
}

export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export type Node = Token | Phrase;

/** The structure of a match. It holds no tokens, so rows with the same kinds of tokens can share it. */
export interface Shape {
  readonly kind: string;
  /** Indexes into the row. */
  readonly first: number;
  readonly last: number;
  /**
   * Absent for a single node of the row. Parts of one kind are in text order; parts of different kinds
   * need not be. A rule that matched nothing leaves no part.
   */
  readonly parts: readonly Shape[] | undefined;
}

/** What a rule matched. Its children are made on demand, so that a large model keeps few objects alive. */
export class Phrase {
  /** The rule's name. */
  declare readonly kind: string;
  declare readonly shape: Shape;
  declare readonly row: readonly Node[];
  /** Passed on to its children, so that any walk over the tree counts its work. */
  declare readonly tick: Tick;

  constructor(shape: Shape, row: readonly Node[], tick: Tick) {
    tick();
    this.tick = tick;
    this.kind = shape.kind;
    this.shape = shape;
    this.row = row;
  }

  get span(): Span {
    return joinSpans(firstToken(this).span, lastToken(this).span);
  }
}

export function firstToken(node: Node): Token {
  return node instanceof Phrase ? firstToken(node.row[node.shape.first]) : node;
}

export function lastToken(node: Node): Token {
  return node instanceof Phrase ? lastToken(node.row[node.shape.last]) : node;
}

export function tokensOf(node: Node): Token[] {
  return node instanceof Phrase ? node.row.slice(node.shape.first, node.shape.last + 1).flatMap(tokensOf) : [node];
}

const NO_PARTS: readonly Shape[] = [];

function partsOf(node: Node | undefined): readonly Shape[] {
  return (node as Phrase | undefined)?.shape?.parts ?? NO_PARTS;
}

function child(node: Node | undefined, part: Shape): Node {
  const { row, tick } = node as Phrase;
  return part.parts ? new Phrase(part, row, tick) : row[part.first];
}

export function childCount(node: Node): number {
  return partsOf(node).length;
}

export function childAt(node: Node, index: number): Node {
  return child(node, partsOf(node)[index]);
}

export function first(node: Node): Node {
  return childAt(node, 0);
}

export function all(node: Node | undefined, kind: string): Node[] {
  const parts = partsOf(node);
  // A literal is allocated at its exact size, while `push` reserves room for many more.
  if (parts.length === 1 && parts[0].kind === kind) return [child(node, parts[0])];
  const found: Node[] = [];
  for (let index = 0; index < parts.length; index++) if (parts[index].kind === kind) found.push(child(node, parts[index]));
  return found;
}

export function optional(node: Node | undefined, kind: string): Node | undefined {
  const parts = partsOf(node);
  for (let index = 0; index < parts.length; index++) if (parts[index].kind === kind) return child(node, parts[index]);
  return undefined;
}

export function required(node: Node, kind: string): Node {
  return optional(node, kind) ?? unexpected(node);
}

/** Reached only if the grammar and the code that reads its results disagree. */
export function unexpected(node: Node): never {
  throw new Error(`unexpected ${node.kind} in the parse tree`);
}
