// The labels of one body, and the `goto`s that name them.
import { refuse } from "../../text/diagnostic.js";
import { didYouMean } from "../../text/suggest.js";
import type { Name } from "../syntax/tree.js";
import type { FlowNode, Label } from "./flow.js";
import { refuseDuplicate } from "./names.js";

/** The labels of one pair of braces. */
export interface LabelScope {
  readonly own: Map<string, Label>;
  readonly outer?: LabelScope;
}

export function labelsNamed(
  labels: ReadonlyMap<string, readonly Label[]>,
  { text, span }: Name,
  owner: string,
): readonly Label[] {
  return (
    labels.get(text) ?? refuse("undeclared-label", span, `${owner} has no label \`${text}\``, didYouMean(text, labels.keys()))
  );
}

export class Labels {
  readonly byName = new Map<string, Label[]>();
  private readonly gotos: { readonly node: FlowNode; readonly label: Name; readonly scope: LabelScope }[] = [];

  define(name: Name, node: FlowNode, scope: LabelScope): Label {
    const earlier = scope.own.get(name.text);
    if (earlier) refuseDuplicate("the label ", name, earlier.name.span);
    const label = { name, node, blocks: [] };
    scope.own.set(name.text, label);
    const namesakes = this.byName.get(name.text);
    if (namesakes) namesakes.push(label);
    else this.byName.set(name.text, [label]);
    return label;
  }

  addGoto(node: FlowNode, label: Name, scope: LabelScope): void {
    this.gotos.push({ node, label, scope });
  }

  /** A `goto` takes the label of the nearest braces around it that have one, and otherwise the last of that name. */
  connectGotos(owner: string): void {
    for (const { node, label, scope } of this.gotos) {
      let around: LabelScope | undefined = scope;
      while (around && !around.own.has(label.text)) around = around.outer;
      const namesakes = labelsNamed(this.byName, label, owner);
      const target = (around?.own.get(label.text) ?? namesakes[namesakes.length - 1]).node;
      checkDStepBoundary(node, target);
      node.next = target;
    }
  }
}

export function checkDStepBoundary(jump: FlowNode, target: FlowNode): void {
  if (jump.dStep === target.dStep) return;
  const direction = jump.dStep ? "out of" : "into";
  const hint = "a `d_step` runs from its start to its end as one step; use `atomic` if you need this jump";
  refuse("jump-across-d_step", jump.span, `this jumps ${direction} a \`d_step\``, hint);
}
