// The places, transitions and arcs of a PNML file, from all of its pages.
import type { Tick } from "../../text/checkpoint.js";
import type { Element } from "../xml.js";
import { refuseExtensions } from "./extensions.js";
import { declare, lookUp } from "./sorts.js";

export interface ArcElement {
  readonly element: Element;
  readonly place: number;
  readonly transition: number;
  readonly isInput: boolean;
}

export interface NetDocument {
  readonly net: Element;
  readonly places: readonly Element[];
  readonly transitions: readonly Element[];
  readonly arcs: readonly ArcElement[];
  readonly declarations: readonly Element[];
}

function contentsOf(page: Element): Element[] {
  return page.children.flatMap((child) => (child.name === "page" ? contentsOf(child) : [child]));
}

export function readDocument(root: Element, tick: Tick): NetDocument {
  const net = root.required("net");
  const contents = contentsOf(net);
  const named = (wanted: RegExp): Element[] => contents.filter(({ name }) => wanted.test(name));
  const [places, transitions, arcs] = [/^place$/, /^transition$/, /^arc$/].map(named);
  const nodes = new Map<string, Element>();
  for (const node of named(/^(place|transition|referencePlace|referenceTransition)$/)) declare(nodes, node, node);
  refuseExtensions(contents);
  if (places.length === 0) net.refuse("missing-element", "the net has no <place>");
  const indexOf = new Map([places, transitions].flatMap((list) => list.map((node, index) => [node, index] as const)));
  const endOf = (arc: Element, end: string): Element => {
    let node = lookUp(nodes, arc, end, "place or transition");
    for (let hops = 0; !indexOf.has(node); hops++, tick()) {
      if (hops > nodes.size) node.refuse("recursive-reference", "this reference leads back to itself");
      const target = lookUp(nodes, node, "ref", "place or transition");
      if (/place$/i.test(target.name) !== /place$/i.test(node.name))
        node.refuse("bad-reference", `<${node.name}> cannot refer to a <${target.name}>`);
      node = target;
    }
    return node;
  };
  const readArc = (element: Element): ArcElement => {
    tick();
    const [source, target] = [endOf(element, "source"), endOf(element, "target")];
    if (source.name === target.name)
      element.refuse("bad-arc", `this arc joins two ${source.name}s`, "an arc joins a place and a transition");
    const isInput = source.name === "place";
    const [place, transition] = (isInput ? [source, target] : [target, source]).map((node) => indexOf.get(node) ?? 0);
    return { element, place, transition, isInput };
  };
  const declarations = named(/^declaration$/).flatMap((label) => label.required("structure").required("declarations").children);
  return { net, places, transitions, arcs: arcs.map(readArc), declarations };
}
