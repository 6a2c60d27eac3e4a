// Finds the place or the transition that a formula names, by its id or its name.
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { didYouMean } from "../../text/suggest.js";
import type { Net, NetNode, Place, Transition } from "../net.js";

function byName<Node extends NetNode>(nodes: readonly Node[]): Map<string, Node> {
  return new Map(nodes.flatMap((node) => [node.id, node.name].map((name) => [name, node] as const)));
}

export class NodeNames {
  readonly place: ReadonlyMap<string, Place>;
  readonly transition: ReadonlyMap<string, Transition>;

  constructor({ places, transitions }: Net) {
    [this.place, this.transition] = [byName(places), byName(transitions)];
  }

  required(name: string, span: Span, kind: "place" | "transition"): NetNode {
    return this[kind].get(name) ?? this.refuseUnknown(name, span, [kind]);
  }

  refuseUnknown(name: string, span: Span, kinds: readonly ("place" | "transition")[]): never {
    const known = kinds.flatMap((kind) => [...this[kind].keys()]);
    refuse("undeclared-name", span, `the net has no ${kinds.join(" or ")} \`${name}\``, didYouMean(name, known));
  }
}
