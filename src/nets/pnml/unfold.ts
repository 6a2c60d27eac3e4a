// From PNML to a place/transition net: a slot for each colour of a place, and a shift for each binding that meets its guard.
// A plain net is one whose places all have the sort `dot`.
import type { Budget } from "../../budget/budget.js";
import type { Effect } from "../../lts/counters.js";
import { MAX_COUNT } from "../../lts/counters.js";
import type { Tick } from "../../text/checkpoint.js";
import { ticker } from "../../text/checkpoint.js";
import type { SourceFile } from "../../text/source.js";
import type { Binding, Net, NetNode, Place, Transition } from "../net.js";
import type { Element } from "../xml.js";
import { readXml } from "../xml.js";
import type { ArcElement, NetDocument } from "./document.js";
import { readDocument } from "./document.js";
import { labelText } from "./extensions.js";
import type { Sort, Variable } from "./sorts.js";
import { BOOL, Declarations, DOT } from "./sorts.js";
import type { Colours, MultisetTerm } from "./terms.js";
import { operandsOf, plainTokens, TermReader, tokensOf } from "./terms.js";

const MOST = { places: 1_000_000, transitions: 1_000_000, arcs: 10_000_000, "bindings to try": 100_000_000 };

/** One conjunct of a guard, or that a place can ever have what an arc takes. */
interface Test {
  readonly passes: () => boolean;
  readonly variables: ReadonlySet<Variable>;
}

function conjunctsOf(guard: Element): Element[] {
  return guard.name === "and" ? operandsOf(guard).flatMap(conjunctsOf) : [guard];
}

function structureOf(label: Element): Element {
  return label.required("structure").only;
}

/** PIPE puts the name of its one kind of token before the number. */
function countIn(label: Element): number {
  const text = labelText(label);
  const parts = text === undefined ? label.descendants.filter(({ ownText }) => ownText) : [];
  parts[1]?.refuse("bad-number", `<${label.name}> has a second value`);
  return label.integer((text ?? label.text).replace(/^Default,/, ""), 0, MAX_COUNT);
}

function namesOf(nodes: readonly Element[]): Omit<NetNode, "members">[] {
  const ids = nodes.map((node) => node.attribute("id"));
  const names = nodes.map((node, index) => labelText(node.optional("name"))?.replace(/\s+/g, " ") || ids[index]);
  const uses = new Map<string, number>();
  for (const [index, id] of ids.entries())
    for (const name of new Set([id, names[index]])) uses.set(name, (uses.get(name) ?? 0) + 1);
  return names.map((label, index) => ({
    id: ids[index],
    name: uses.get(label) === 1 ? label : ids[index],
    label,
    span: nodes[index].span,
  }));
}

/** Of one transition's arcs: the places that it gives to, unless its one arc there only puts back what another has taken. */
function placesFilledBy(arcs: readonly ArcElement[]): number[] {
  const termOf = ({ element }: ArcElement): Element | undefined => element.optional("hlinscription")?.optional("structure");
  const taken = new Map(arcs.filter(({ isInput }) => isInput).map((arc) => [arc.place, termOf(arc)]));
  return arcs
    .filter((arc) => {
      if (arc.isInput) return false;
      const [given, back] = [termOf(arc), taken.get(arc.place)];
      taken.delete(arc.place);
      return !(given && back?.isLike(given));
    })
    .map(({ place }) => place);
}

class Unfolding {
  private readonly declarations: Declarations;
  private readonly binding: Colours;
  private readonly sorts: readonly Sort[];
  private readonly places: readonly Place[];
  private readonly initial: Int32Array;
  private readonly arcsOf: readonly ArcElement[][];
  /** The places that a transition may give more than it takes from them. */
  private readonly gaining: ReadonlySet<number>;
  private readonly shifts: Binding[] = [];
  private readonly used = { places: 0, transitions: 0, arcs: 0, "bindings to try": 0 };

  constructor(
    private readonly document: NetDocument,
    private readonly tick: Tick,
  ) {
    this.declarations = new Declarations(document.declarations);
    this.binding = new Int32Array(this.declarations.variables.size);
    this.sorts = document.places.map((place) => {
      const type = place.optional("type");
      return type ? this.declarations.sortOf(structureOf(type)) : DOT;
    });
    const names = namesOf(document.places);
    this.places = document.places.map((element, index) => {
      const [sort, first] = [this.sorts[index], this.used.places];
      this.spend("places", sort.size, element);
      const members = Array.from({ length: sort.size }, (_, colour) => first + colour);
      const colours = sort.kind === "dot" ? undefined : members.map((_, colour) => sort.nameOf(colour));
      return { ...names[index], members, colours };
    });
    this.initial = this.initialMarking();
    this.arcsOf = document.transitions.map(() => []);
    for (const arc of document.arcs) this.arcsOf[arc.transition].push(arc);
    this.gaining = new Set(this.arcsOf.flatMap(placesFilledBy));
  }

  private spend(what: keyof typeof MOST, count: number, where: Element): void {
    this.tick(count);
    this.used[what] += count;
    if (this.used[what] > MOST[what]) where.refuse("too-large", `unfolded, the net has more than ${MOST[what]} ${what}`);
  }

  /** The tokens of a marking or of an arc, from its coloured label or its plain one. */
  private tokensAt(element: Element, sort: Sort, reader: TermReader): MultisetTerm {
    const isArc = element.name === "arc";
    const label = isArc ? "inscription" : "initialMarking";
    const [coloured, plain] = [element.optional(`hl${label}`), element.optional(label)];
    if (coloured) return reader.multiset(structureOf(coloured), sort);
    const count = plain ? countIn(plain) : Number(isArc);
    if (count > 0 && sort.kind !== "dot")
      element.refuse("missing-element", `<${element.name}> needs an <hl${label}> of the sort ${sort.name}`);
    return plainTokens(count);
  }

  private initialMarking(): Int32Array {
    const marking = new Int32Array(this.used.places);
    for (const [index, element] of this.document.places.entries()) {
      const reader = new TermReader(this.declarations, this.tick);
      const term = this.tokensAt(element, this.sorts[index], reader);
      if (reader.variables.size > 0) element.refuse("sort-mismatch", "an initial marking cannot have a variable");
      for (const [colour, count] of tokensOf(term, this.binding))
        marking[this.places[index].members[colour]] = fitting(count, element);
    }
    return marking;
  }

  /** For a coloured place that never gains, such as a table: a binding that needs more than it starts with is left out. */
  private supplyTest({ element, place }: ArcElement): Test[] {
    const { members, colours } = this.places[place];
    if (!colours) return [];
    const reader = new TermReader(this.declarations, this.tick);
    const term = this.tokensAt(element, this.sorts[place], reader);
    const passes = (): boolean =>
      [...tokensOf(term, this.binding)].every(([colour, count]) => !(count > this.initial[members[colour]]));
    return [{ passes, variables: reader.variables }];
  }

  /** Gives the numbers of its shifts. */
  private unfold(element: Element, transition: number, arcs: readonly ArcElement[]): number[] {
    const { declarations, binding, tick } = this;
    const reader = new TermReader(declarations, tick);
    const terms = arcs.map((arc) => this.tokensAt(arc.element, this.sorts[arc.place], reader));
    const guard = element.optional("condition");
    const tests = (guard ? conjunctsOf(structureOf(guard)) : []).map((conjunct): Test => {
      const own = new TermReader(declarations, tick);
      const { colourIn } = own.colour(conjunct, BOOL);
      return { passes: () => colourIn(binding) === 1, variables: own.variables };
    });
    tests.unshift(
      ...arcs.filter(({ isInput, place }) => isInput && !this.gaining.has(place)).flatMap((arc) => this.supplyTest(arc)),
    );
    // The variables of the tests come first, and each test is tried as soon as it has them all.
    const variables = [...new Set([...tests.flatMap((test) => [...test.variables]), ...reader.variables])];
    if (variables.length > 1000) element.refuse("too-large", "this transition has more than 1000 variables");
    const due = Array.from({ length: variables.length + 1 }, (): Test[] => []);
    for (const test of tests) due[variables.findLastIndex((variable) => test.variables.has(variable)) + 1].push(test);
    const shown = variables.toSorted((first, second) => first.index - second.index);
    const members: number[] = [];
    const bind = (depth: number): void => {
      if (!due[depth].every(({ passes }) => passes())) return;
      if (depth < variables.length) {
        const { index, sort } = variables[depth];
        this.spend("bindings to try", sort.size, element);
        for (binding[index] = 0; binding[index] < sort.size; binding[index]++) bind(depth + 1);
        return;
      }
      const effects = this.effectsOf(arcs, terms);
      this.spend("transitions", 1, element);
      this.spend("arcs", effects.length, element);
      const values = shown.map(({ name, sort, index }) => `${name} = ${sort.nameOf(binding[index])}`).join(", ");
      members.push(this.shifts.push({ transition, values, effects }) - 1);
    };
    bind(0);
    return members;
  }

  private effectsOf(arcs: readonly ArcElement[], terms: readonly MultisetTerm[]): Effect[] {
    const effects = new Map<number, { slot: number; least: number; change: number }>();
    for (const [index, { element, place, isInput }] of arcs.entries()) {
      for (const [colour, count] of tokensOf(terms[index], this.binding)) {
        if (count === 0) continue;
        const slot = this.places[place].members[colour];
        const effect = effects.get(slot) ?? { slot, least: 0, change: 0 };
        effects.set(slot, effect);
        effect.change += isInput ? -count : count;
        if (isInput) effect.least = fitting(effect.least + count, element);
        else fitting(effect.least + effect.change, element);
      }
    }
    return [...effects.values()];
  }

  /** The places by the contest's nested units, and the colours of all places side by side. */
  private arrangements(): number[][] {
    const { document, places, sorts } = this;
    const slotsOf = new Map(places.map(({ id, members }) => [id, members]));
    const units = [document.net, ...document.net.all("page")]
      .flatMap((page) => page.all("toolspecific"))
      .filter((label) => label.optionalAttribute("tool") === "nupn")
      .flatMap((label) => label.all("structure").flatMap((structure) => structure.all("unit")));
    const ids = units.flatMap((unit) => unit.all("places").flatMap(({ text }) => text.split(/\s+/)));
    const byUnit = [...new Set(ids.flatMap((id) => slotsOf.get(id) ?? []))];
    const shares = sorts.flatMap((sort, index) => {
      const { size } = sort.components?.[0] ?? sort;
      return places[index].members.map((_, colour) => Math.floor((colour * size) / sort.size) / size);
    });
    const byColour = [...shares.keys()].sort((first, second) => shares[first] - shares[second]);
    return [byUnit, shares.length > places.length ? byColour : []].filter(({ length }) => length === shares.length);
  }

  get net(): Net {
    const { document, places, shifts, initial, arcsOf } = this;
    const names = namesOf(document.transitions);
    const transitions = document.transitions.map(
      (element, index): Transition => ({
        ...names[index],
        members: this.unfold(element, index, arcsOf[index]),
        guard: labelText(element.optional("condition")),
      }),
    );
    const arcs = document.arcs.map(({ element, place, transition, isInput }) => {
      const plain = element.optional("inscription");
      const label = labelText(element.optional("hlinscription")) ?? (plain && countIn(plain) !== 1 ? String(countIn(plain)) : "");
      return { place, transition, isInput, label };
    });
    const name = labelText(document.net.optional("name")) || document.net.optionalAttribute("id") || "net";
    return { name, span: document.net.span, places, transitions, arcs, initial, shifts, arrangements: this.arrangements() };
  }
}

function fitting(count: number, where: Element): number {
  if (!(count <= MAX_COUNT)) where.refuse("too-large", `this comes to more than ${MAX_COUNT} tokens`);
  return count;
}

export function readPnml(file: SourceFile, budget: Budget): Net {
  const tick = ticker(budget.check);
  return new Unfolding(readDocument(readXml(file, "pnml", budget), tick), tick).net;
}
