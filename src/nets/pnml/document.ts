// The places, transitions and arcs of a PNML file, from all of its pages.
import type { Tick } from "../../text/checkpoint.js";
import type { Element } from "../xml.js";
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

/** The text of a label. Editors from before the standard write `<value>`. */
export function labelText(label: Element | undefined): string | undefined {
  return (label?.optional("text") ?? label?.optional("value"))?.text;
}

/** What a node or an arc may hold. All but the first few of each kind are PIPE's, and mean nothing without time. */
const LABELS: Readonly<Record<string, readonly string[]>> = {
  any: ["name", "graphics", "toolspecific", "description", "comment", "label"],
  place: ["initialMarking", "hlinitialMarking", "type", "capacity"],
  transition: ["condition", "priority", "timed", "orientation", "rate", "infiniteServer"],
  arc: ["inscription", "hlinscription", "type", "arctype", "arcpath", "tagged"],
};

function refuseUnknownLabels(element: Element): void {
  const hint = "it may change what the net does; if not, remove it or put it in <toolspecific>";
  const unknown = element.children.find(({ name }) => !LABELS.any.includes(name) && !LABELS[element.name].includes(name));
  unknown?.refuse("unsupported", `<${unknown.name}> in <${element.name}> is not supported`, hint);
  const attribute = ["initialMarking", "inscription", "weight"].find((name) => element.optionalAttribute(name) !== undefined);
  if (attribute) element.refuse("unsupported", `the attribute \`${attribute}\` is not PNML`, "export the net as standard PNML");
}

function contentsOf(page: Element): Element[] {
  return page.children.flatMap((child) => (child.name === "page" ? contentsOf(child) : [child]));
}

function settingOf(element: Element, name: string): string | undefined {
  const label = element.optional(name);
  return element.optionalAttribute(name) ?? label?.optionalAttribute("value") ?? labelText(label) ?? label?.text;
}

/** These extensions change which transitions can fire, so a verdict that ignored them would be wrong. */
function refuseExtensions(places: readonly Element[], transitions: readonly Element[], arcs: readonly Element[]): void {
  for (const arc of arcs) {
    const kind = arc.name === "arc" ? settingOf(arc, "type") || settingOf(arc, "arctype") : arc.name;
    if (kind && !/^(normal|regular)$/i.test(kind))
      arc.refuse("unsupported", `an arc of the type \`${kind}\` is not supported`, "tspin reads ordinary arcs with weights");
  }
  for (const place of places) {
    if (!/^0?$/.test(settingOf(place, "capacity") ?? ""))
      place.refuse("unsupported", "a place's capacity is not supported", "add a place that holds a token for each free space");
  }
  // Where some transitions are timed, the others go first.
  const priorities = transitions.map((transition) => `${settingOf(transition, "priority")} ${settingOf(transition, "timed")}`);
  const odd = priorities.findIndex((priority) => priority !== priorities[0]);
  if (odd >= 0) transitions[odd].refuse("unsupported", "priorities among transitions are not supported");
  for (const element of [...places, ...transitions, ...arcs]) refuseUnknownLabels(element);
}

export function readDocument(root: Element, tick: Tick): NetDocument {
  const net = root.required("net");
  const contents = contentsOf(net);
  const named = (wanted: RegExp): Element[] => contents.filter(({ name }) => wanted.test(name));
  const [places, transitions, arcs] = [/^place$/, /^transition$/, /^arc$|Arc$/].map(named);
  const nodes = new Map<string, Element>();
  for (const node of named(/^(place|transition|referencePlace|referenceTransition)$/)) declare(nodes, node, node);
  refuseExtensions(places, transitions, arcs);
  if (places.length === 0) net.refuse("missing-element", "the net has no <place>");
  const indexOf = new Map([places, transitions].flatMap((list) => list.map((node, index) => [node, index] as const)));
  const endOf = (arc: Element, end: string): Element => {
    let node = lookUp(nodes, arc, end, "place or transition");
    for (let hops = 0; !indexOf.has(node); hops++, tick()) {
      if (hops > nodes.size) node.refuse("recursive-reference", "this reference leads back to itself");
      node = lookUp(nodes, node, "ref", "place or transition");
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
