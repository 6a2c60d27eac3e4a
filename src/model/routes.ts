// Which nodes of a flow graph are steps, and where each one leads.
import { refuse } from "../syntax/diagnostic.js";
import type { Escape, FlowNode } from "./flow.js";

function isSkippable({ form, isPinned }: FlowNode): boolean {
  return form.kind === "unless" || (form.kind === "jump" && !isPinned);
}

export class Routes {
  private readonly landings = new Map<FlowNode, FlowNode>();

  /** A node with nothing after it ends a body or a `d_step`, and leads to itself. */
  nextOf(node: FlowNode): FlowNode {
    return node.next ?? node;
  }

  /** The first node from `start` on that is not a mere jump. */
  landingOf(start: FlowNode): FlowNode {
    if (!isSkippable(start)) return start;
    const passed = new Set<FlowNode>();
    let node = start;
    while (isSkippable(node) && node.next) {
      if (passed.has(node)) {
        refuse(
          "endless-jump",
          node.span,
          "this jump leads back to itself with no statement on the way",
          "put a statement in the loop",
        );
      }
      passed.add(node);
      node = this.landings.get(node) ?? node.next;
    }
    for (const jump of passed) this.landings.set(jump, node);
    return node;
  }

  /** Where a process is after executing `step`. */
  targetOf(step: FlowNode): FlowNode {
    const next = this.nextOf(step);
    const landing = this.landingOf(next);
    // Within an atomic, the jumps on the way to its last statement or out of it are real steps.
    return this.keepsControl(step) && landing.atomicity !== "inner" ? withoutUnless(next) : landing;
  }

  keepsControl(step: FlowNode): boolean {
    if (step.form.kind !== "jump") return step.atomicity === "inner";
    return step.atomicity !== "none" && this.nextOf(step).atomicity !== "none";
  }

  /** The steps that a process at `node` chooses from, escapes aside. */
  guardsOf(node: FlowNode, found: FlowNode[] = []): FlowNode[] {
    const { form } = node;
    if ("options" in form) for (const option of form.options) this.guardsOf(option, found);
    else if (form.kind === "unless") this.guardsOf(this.nextOf(node), found);
    else found.push(node);
    return found;
  }

  /** The escapes that apply at `node`, from the weakest to the strongest. Those of a guard apply to its whole choice. */
  escapesOf(node: FlowNode, enclosing?: Escape, found: Escape[] = []): Escape[] {
    const { form } = node;
    if ("options" in form) for (const option of form.options) this.escapesOf(option, node.handler, found);
    else if (form.kind === "unless") this.escapesOf(this.nextOf(node), node.handler, found);
    for (let handler = node.handler; handler && handler !== enclosing; handler = handler.outer) found.push(handler);
    return found;
  }
}

function withoutUnless(node: FlowNode): FlowNode {
  return node.form.kind === "unless" && node.next ? withoutUnless(node.next) : node;
}
