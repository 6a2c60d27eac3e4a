// Finds the place or the transition that a formula names, by its id or its name.
import { type Diagnostic, refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { didYouMean } from "../../text/suggest.js";
import type { Net, NetNode, Place, Transition } from "../net.js";

type Kind = "place" | "transition";

function byName<Node extends NetNode>(nodes: readonly Node[]): Map<string, Node> {
  return new Map(nodes.flatMap((node) => [node.id, node.name].map((name) => [name, node] as const)));
}

export class NodeNames {
  readonly place: ReadonlyMap<string, Place>;
  readonly transition: ReadonlyMap<string, Transition>;
  readonly warnings: Diagnostic[] = [];

  constructor(private readonly net: Net) {
    [this.place, this.transition] = [byName(net.places), byName(net.transitions)];
  }

  /** The first that has this name, but goes by its id since the name is not its alone. */
  private namesake(name: string, kind: Kind): NetNode | undefined {
    const nodes: readonly NetNode[] = this.net[`${kind}s`];
    return nodes.find((node) => node.label === name && node.name !== name);
  }

  required(name: string, span: Span, kind: Kind): NetNode {
    return this[kind].get(name) ?? this.refuseUnknown(name, span, [kind]);
  }

  /** For a name that a person has typed. Editors show names and hide ids, so it warns if the two mean different nodes. */
  typed(name: string, span: Span, kind: Kind): NetNode {
    const [node, other] = [this.required(name, span, kind), this.namesake(name, kind)];
    if (other) {
      const message = `\`${name}\` means the ${kind} with that id, not the one with that name`;
      this.warnings.push({ code: "ambiguous-name", span, message, hint: `for the other, write its id \`${other.id}\`` });
    }
    return node;
  }

  refuseUnknown(name: string, span: Span, kinds: readonly Kind[]): never {
    for (const kind of kinds) {
      const first = this.namesake(name, kind);
      if (first) refuse("ambiguous-name", span, `several ${kind}s are named \`${name}\``, `write an id, such as \`${first.id}\``);
    }
    const known = kinds.flatMap((kind) => [...this[kind].keys()]);
    refuse("undeclared-name", span, `the net has no ${kinds.join(" or ")} \`${name}\``, didYouMean(name, known));
  }
}
