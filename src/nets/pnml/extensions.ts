// What editors add to PNML. Anything that may change which transitions can fire is refused, since a verdict that ignored it would be wrong.
import type { Element } from "../xml.js";

const ANYWHERE = ["name", "graphics", "toolspecific", "description", "comment", "label"];
/** What a node or an arc may hold. All but the first few of each kind are PIPE's, and mean nothing without time. */
const LABELS = new Map([
  ["place", ["initialMarking", "hlinitialMarking", "type", "capacity"]],
  ["transition", ["condition", "priority", "timed", "orientation", "rate", "infiniteServer"]],
  ["arc", ["inscription", "hlinscription", "type", "arctype", "arcpath", "tagged"]],
  ["referencePlace", []],
  ["referenceTransition", []],
]);
/** What else a net or a page may hold: PIPE's notes, kinds of token and rates, and the final markings of process mining. */
const BESIDE_NODES = /^(declaration|labels|token|tokenclass|stategroup|definition|finalmarkings)$/i;
const ATTRIBUTES = /^(id|ref|source|target|name|displayName|invisible|x|y|xmlns|(xml|xmlns|xmi|xsi):.*)$/;
/** The labels and attributes that are only accepted with their usual values. */
const SETTINGS: Readonly<Record<string, RegExp | undefined>> = {
  place: /^capacity$/i,
  transition: /^(priority|timed)$/i,
  arc: /^(arc)?type$/,
};
const ORDINARY_ARC = /^(normal|regular|ordinary|)$/i;
const SPECIAL_ARC = /^(is_?)?(inhibit\w*|reset|read|test|equal|flush)([-_ ]?arc)?$/i;
const UNSET = /^(0|false|)$/i;
const HINT = "it may change what the net does; if not, remove it";

/** The text of a label. Editors from before the standard write `<value>`. */
export function labelText(label: Element | undefined): string | undefined {
  return (label?.optional("text") ?? label?.optional("value"))?.text;
}

function settingIn(label: Element): string {
  return label.optionalAttribute("value") ?? labelText(label) ?? label.text;
}

/** The name and value of each attribute and label of a node or an arc, and of all that other tools have put in it. */
function settingsOf(element: Element): [name: string, value: string][] {
  const foreign = element.all("toolspecific").flatMap(({ children }) => children.flatMap((child) => child.descendants));
  const own = element.children.filter(({ name }) => SETTINGS[element.name]?.test(name));
  const isBare = ({ children, attributes, text }: Element): boolean =>
    children.length + Object.keys(attributes).length + text.length === 0;
  const ofElement = (label: Element): [string, string] => [
    label.name,
    isBare(label) && SPECIAL_ARC.test(label.name) ? "true" : settingIn(label),
  ];
  return [
    ...[...own, ...foreign].map(ofElement),
    ...[element, ...foreign].flatMap(({ attributes }) => Object.entries(attributes)),
  ];
}

function refuseUnknownParts(element: Element, labels: readonly string[]): void {
  const unknown = element.children.find(({ name }) => !ANYWHERE.includes(name) && !labels.includes(name));
  unknown?.refuse("unsupported", `<${unknown.name}> in <${element.name}> is not supported`, HINT);
  const attribute = Object.keys(element.attributes).find((name) => !ATTRIBUTES.test(name) && !SETTINGS[element.name]?.test(name));
  if (attribute) element.refuse("unsupported", `the attribute \`${attribute}\` is not PNML`, HINT);
}

/** Its kind, unless it is an ordinary arc. */
function kindOfArc(arc: Element): string | undefined {
  const own = ["type", "arctype"].flatMap((name) => [arc.optionalAttribute(name) ?? "", ...arc.all(name).map(settingIn)]);
  const foreign = arc.all("toolspecific").length > 0 ? settingsOf(arc) : [];
  const [name, value] =
    foreign.find(([name, value]) =>
      SPECIAL_ARC.test(name) ? !UNSET.test(value) : !ATTRIBUTES.test(name) && SPECIAL_ARC.test(value),
    ) ?? [];
  return own.find((kind) => !ORDINARY_ARC.test(kind)) ?? (name && SPECIAL_ARC.test(name) ? name : value);
}

/** `contents` are the children of the net and of its pages. */
export function refuseExtensions(contents: readonly Element[]): void {
  const valuesOf = (element: Element): string[] =>
    settingsOf(element).flatMap(([name, value]) => (SETTINGS[element.name]?.test(name) ? [value] : []));
  let priority: string | undefined;
  for (const element of contents) {
    const { name } = element;
    const labels = LABELS.get(name);
    if (labels) refuseUnknownParts(element, labels);
    else if (!ANYWHERE.includes(name) && !BESIDE_NODES.test(name))
      element.refuse("unsupported", `<${name}> is not supported`, HINT);
    const kind = name === "arc" && kindOfArc(element);
    if (kind)
      element.refuse("unsupported", `an arc of the type \`${kind}\` is not supported`, "tspin reads ordinary arcs with weights");
    if (name === "place" && !valuesOf(element).every((capacity) => /^(0|-1|inf\w*|)$/i.test(capacity)))
      element.refuse("unsupported", "a place's capacity is not supported", "add a place that holds a token for each free space");
    if (name !== "transition") continue;
    // Where some transitions are timed, the others go first.
    priority ??= String(valuesOf(element));
    if (String(valuesOf(element)) !== priority) element.refuse("unsupported", "priorities among transitions are not supported");
  }
}
