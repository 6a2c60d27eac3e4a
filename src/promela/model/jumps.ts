// Decides which nodes of a control-flow graph are steps, and finds the target of each by skipping jumps.
import { refuse } from "../../text/diagnostic.js";
import type { Escape, FlowNode } from "./flow.js";

const ENDLESS_JUMP = "this jump leads back to itself with no statement on the way";

function isSkippable({ form, hasRemoteLabel }: FlowNode): boolean {
  return form.kind === "unless" || (form.kind === "jump" && !hasRemoteLabel);
}

export class JumpResolver {
  private readonly destinations = new Map<FlowNode, FlowNode>();
  private readonly atomicDestinations = new Map<FlowNode, FlowNode>();
  private readonly ranks = new Map<FlowNode, readonly (readonly FlowNode[])[]>();

  /** A node with nothing after it ends a body or a `d_step`, and leads to itself. */
  nextOf(node: FlowNode): FlowNode {
    return node.next ?? node;
  }

  /** The first node from `start` on that is not a mere jump. */
  skipJumps(start: FlowNode): FlowNode {
    return this.skip(start, isSkippable, this.destinations);
  }

  /** Where a process is after executing `step`. */
  targetOf(step: FlowNode): FlowNode {
    const next = this.nextOf(step);
    return this.keepsControl(step) ? this.skipJumpsInAtomic(next) : this.skipJumps(next);
  }

  private skipJumpsInAtomic(start: FlowNode): FlowNode {
    // Within an atomic, a jump that gives up control is a real step, and so is a jump to any step that does.
    const isSkippableInAtomic = (node: FlowNode): boolean =>
      node.form.kind === "unless" || (isSkippable(node) && this.keepsControl(node) && this.keepsControl(this.nextOf(node)));
    return this.skip(start, isSkippableInAtomic, this.atomicDestinations);
  }

  private skip(start: FlowNode, canSkip: (node: FlowNode) => boolean, known: Map<FlowNode, FlowNode>): FlowNode {
    if (!canSkip(start)) return start;
    const passed = new Set<FlowNode>();
    let node = start;
    while (node.next && canSkip(node)) {
      if (passed.has(node)) refuse("endless-jump", node.span, ENDLESS_JUMP, "put a statement in the loop");
      passed.add(node);
      node = known.get(node) ?? node.next;
    }
    for (const jump of passed) known.set(jump, node);
    return node;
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

  /** All the steps that a process at `node` chooses from: its own at rank 0, then those of ever stronger escapes. */
  guardsByRank(node: FlowNode): readonly (readonly FlowNode[])[] {
    const escapes = this.escapesOf(node);
    if (escapes.length === 0) return [this.guardsOf(node)];
    const known = this.ranks.get(node);
    if (known) return known;
    const ranks = [this.guardsOf(node)];
    const seen = new Set(ranks[0]);
    const isMidAtomic = this.keepsControl(node) || ranks[0].some((guard) => this.keepsControl(guard));
    for (const { first = node } of escapes) {
      const source = isMidAtomic ? this.skipJumpsInAtomic(first) : this.skipJumps(first);
      // SPIN attaches escapes in the order of its numbers, so an earlier node already has its own, and they join this rank.
      const guards = source.number < node.number ? this.guardsByRank(source).toReversed().flat() : this.guardsOf(source);
      ranks.push(guards.filter((guard) => !seen.has(guard)));
      for (const guard of guards) seen.add(guard);
    }
    this.ranks.set(node, ranks);
    return ranks;
  }

  /** The escapes that apply at `node`, from the weakest to the strongest. Those of a guard apply to its whole choice. */
  private escapesOf(node: FlowNode, enclosing?: Escape, found: Escape[] = []): Escape[] {
    const { form } = node;
    if ("options" in form) for (const option of form.options) this.escapesOf(option, node.handler, found);
    else if (form.kind === "unless") this.escapesOf(this.nextOf(node), node.handler, found);
    for (let handler = node.handler; handler && handler !== enclosing; handler = handler.outer) found.push(handler);
    return found;
  }
}
