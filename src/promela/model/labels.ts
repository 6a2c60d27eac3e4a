// The labels of one body, and the `goto`s that name them.
import { refuse } from "../../text/diagnostic.js";
import { didYouMean } from "../../text/suggest.js";
import type { Name } from "../syntax/tree.js";
import type { Environment } from "./environment.js";
import type { Flow, FlowNode, Label } from "./flow.js";
import { append } from "./lists.js";
import { refuseDuplicate } from "./names.js";

/** The labels of one pair of braces. */
export interface LabelScope {
  readonly own: Map<string, Label>;
  readonly outer?: LabelScope;
}

/** Reports an error if there is none. `owner` names the body in that message. */
export function labelsNamed(labels: Flow["labels"], name: Name, owner: string, { diagnostics }: Environment): readonly Label[] {
  const found = labels.get(name.text);
  if (found) return found;
  const hint = () => didYouMean(name.text, labels.keys());
  diagnostics.recover(() =>
    diagnostics.refuseUndeclared("undeclared-label", name, `${owner} has no label \`${name.text}\``, hint),
  );
  return [];
}

export class LabelResolver {
  readonly byName = new Map<string, Label[]>();
  private readonly gotos: { readonly node: FlowNode; readonly label: Name; readonly scope: LabelScope }[] = [];

  define(name: Name, node: FlowNode, scope: LabelScope, { diagnostics, listener, owner }: Environment): Label {
    listener?.declared(name, { role: "label" }, owner);
    const earlier = scope.own.get(name.text);
    if (earlier) diagnostics.recover(() => refuseDuplicate("the label ", name, earlier.name.span));
    const label = { name, node, blocks: [] };
    scope.own.set(name.text, label);
    append(this.byName, name.text, label);
    return label;
  }

  addGoto(node: FlowNode, label: Name, scope: LabelScope): void {
    this.gotos.push({ node, label, scope });
  }

  /** A `goto` takes the label of the nearest braces around it that have one, and otherwise the last of that name. */
  connectGotos(owner: string, environment: Environment): void {
    for (const { node, label, scope } of this.gotos) {
      let around: LabelScope | undefined = scope;
      while (around && !around.own.has(label.text)) around = around.outer;
      const target = around?.own.get(label.text) ?? labelsNamed(this.byName, label, owner, environment).at(-1);
      if (!target) continue;
      environment.listener?.used(label, target.name.span);
      environment.diagnostics.recover(() => checkDStepBoundary(node, target.node));
      node.next = target.node;
    }
  }
}

export function checkDStepBoundary(jump: FlowNode, target: FlowNode): void {
  if (jump.dStep === target.dStep) return;
  const direction = jump.dStep ? "out of" : "into";
  const hint = "a `d_step` runs from its start to its end as one step; use `atomic` if you need this jump";
  refuse("jump-across-d_step", jump.span, `this jumps ${direction} a \`d_step\``, hint);
}
