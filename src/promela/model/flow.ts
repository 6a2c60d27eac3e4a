// A body as a graph with one node per statement: the stage between the syntax tree and an automaton.
// It has the nodes that SPIN numbers, because they decide which states exist and what `pc_value` gives.
import type { Span } from "../../text/source.js";
import type { Name } from "../syntax/tree.js";
import type { Action, Statement } from "./model.js";

export type NodeForm =
  | { readonly kind: "step"; readonly action: Action; readonly statement: Statement; readonly direction?: "send" | "receive" }
  /** A `goto`, a `break`, or the end of a choice or an `unless`. It is a step only where it cannot be skipped. */
  | { readonly kind: "jump"; readonly text: string; readonly isImplicit: boolean }
  /** A location of its own that offers the guards of its options. A block has one. */
  | { readonly kind: "if" | "do" | "block"; readonly options: readonly FlowNode[] }
  /** The entry of an `unless`. Control passes straight to its main sequence, `next`. */
  | { readonly kind: "unless" }
  | { readonly kind: "d_step"; readonly first: FlowNode; readonly statement: Statement };

export interface FlowNode {
  readonly form: NodeForm;
  readonly span: Span;
  number: number;
  /** Where control goes afterwards. Choices and the closing brace have none. */
  next?: FlowNode;
  /** `last` is the final node of the outermost `atomic`, which gives up control. */
  atomicity: "none" | "inner" | "last";
  /** The innermost escape that guards it. */
  readonly handler?: Escape;
  readonly dStep?: DStep;
  /** A set of `Mark`s. */
  marks: number;
  /** Whether a remote reference names its label. A process must then be able to rest at it, even if it is a jump. */
  hasRemoteLabel: boolean;
}

export const Mark = { end: 1, accept: 2, progress: 4 } as const;

export function markOf(label: string): number {
  if (label.startsWith("end")) return Mark.end;
  if (label.startsWith("accept")) return Mark.accept;
  return label.startsWith("progress") ? Mark.progress : 0;
}

export interface Escape {
  first?: FlowNode;
  readonly outer?: Escape;
}

/** The nodes of one outermost `d_step` share this object. */
export interface DStep {
  readonly span: Span;
}

export interface Label {
  readonly name: Name;
  readonly node: FlowNode;
  /** The blocks that it opens. A process in front of one is at the label too. */
  readonly blocks: FlowNode[];
}

export interface Flow {
  readonly first: FlowNode;
  /** In the order of the text. */
  readonly nodes: readonly FlowNode[];
  /** Several blocks, or several expansions of one inline, may have a label of the same name. */
  readonly labels: ReadonlyMap<string, readonly Label[]>;
}
