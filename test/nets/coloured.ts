// Random coloured nets, unfolded by the definitions. A colour is its name, and a multiset is a list in which colours repeat.
import { arc, pnml, structured, transition } from "./support.js";

export const op = (name, ...operands) =>
  `<${name}>${operands.map((operand) => `<subterm>${operand}</subterm>`).join("")}</${name}>`;
export const sort = (id) => `<usersort declaration="${id}"/>`;
export const constant = (id) => `<useroperator declaration="${id}"/>`;
export const times = (count, term) => op("numberof", `<numberconstant value="${count}"/>`, term);
export const RANGE = '<finiteintrange start="-1" end="1"/>';
export const number = (value, range = RANGE) => `<finiteintrangeconstant value="${value}">${range}</finiteintrangeconstant>`;
export const DECLARATIONS = structured(
  "declaration",
  `<declarations><namedsort id="P"><productsort>${sort("C")}${sort("N")}</productsort></namedsort>` +
    '<namedsort id="C"><cyclicenumeration><feconstant id="a"/><feconstant id="b"/><feconstant id="c"/></cyclicenumeration></namedsort>' +
    `<namedsort id="N">${RANGE}</namedsort><partition id="Q">${sort("C")}` +
    `<partitionelement id="ab">${constant("a")}${constant("b")}</partitionelement></partition>` +
    `<variabledecl id="x">${sort("C")}</variabledecl><variabledecl id="y">${sort("C")}</variabledecl>` +
    `<variabledecl id="n">${sort("N")}</variabledecl></declarations>`,
);
export const coloured = (id, type, marking?) =>
  `<place id="${id}">${structured("type", sort(type))}${structured("hlinitialMarking", marking)}</place>`;

const pairs = (lefts, rights) => lefts.flatMap((left) => rights.map((right) => `(${left}, ${right})`));
const [C, N] = [
  ["a", "b", "c"],
  ["-1", "0", "1"],
];
const COLOURS = { C, N, P: pairs(C, N) };
const BINDINGS = C.flatMap((x) => C.flatMap((y) => N.map((n) => ({ x, y, n }))));
const ORDERS = {
  equality: [0],
  inequality: [-1, 1],
  lessthan: [-1],
  lessthanorequal: [-1, 0],
  greaterthan: [1],
  greaterthanorequal: [0, 1],
};

function termsOf(random) {
  const pick = (list) => list[random(list.length)];
  const colour = (type, isOpen) => {
    if (type === "P") {
      const [left, right] = [colour("C", isOpen), colour("N", isOpen)];
      return { xml: op("tuple", left.xml, right.xml), of: (values) => `(${left.of(values)}, ${right.of(values)})` };
    }
    const names = COLOURS[type];
    if (random(4) === 0) {
      const [{ xml, of }, step] = [colour(type, isOpen), 1 + random(2)];
      return {
        xml: op(step === 1 ? "successor" : "predecessor", xml),
        of: (values) => names[(names.indexOf(of(values)) + step) % 3],
      };
    }
    const [name, variable] = [pick(names), type === "N" ? "n" : pick(["x", "x", "y"])];
    if (isOpen && random(4) > 0) return { xml: `<variable refvariable="${variable}"/>`, of: (values) => values[variable] };
    return { xml: type === "N" ? number(name) : constant(name), of: () => name };
  };
  const multiset = (type, isOpen, depth) => {
    const kind = depth === 0 ? pick(["one", "one", "one", "all", "part"]) : pick(["times", "add", "subtract", "tuple"]);
    if (kind === "all") return { xml: `<all>${sort(type)}</all>`, of: () => COLOURS[type] };
    if (kind === "part" && type === "C") return { xml: constant("ab"), of: () => ["a", "b"] };
    if (depth === 0) {
      const { xml, of } = colour(type, isOpen);
      return { xml, of: (values) => [of(values)] };
    }
    const isTuple = kind === "tuple" && type === "P";
    const [left, right] = (isTuple ? ["C", "N"] : [type, type]).map((own) => multiset(own, isOpen, random(depth)));
    const both = (name, join) => ({
      xml: op(name, left.xml, right.xml),
      of: (values) => join(left.of(values), right.of(values)),
    });
    if (isTuple) return both("tuple", pairs);
    if (kind === "add") return both("add", (first, second) => [...first, ...second]);
    const less = (list, name) => list.filter((_, at) => at !== list.indexOf(name));
    if (kind === "subtract") return both("subtract", (first, second) => second.reduce(less, first));
    const count = random(3);
    return { xml: times(count, left.xml), of: (values) => Array(count).fill(left.of(values)).flat() };
  };
  const guard = (depth) => {
    if (depth === 0) {
      const type = pick(["C", "N", "P"]);
      const [name, left, right] = [
        pick(Object.keys(ORDERS).slice(0, type === "P" ? 2 : 6)),
        colour(type, true),
        colour(type, true),
      ];
      const rank = (term, values) => COLOURS[type].indexOf(term.of(values));
      const of = (values) => ORDERS[name].includes(Math.sign(rank(left, values) - rank(right, values)));
      return { xml: op(name, left.xml, right.xml), of };
    }
    const [name, left, right] = [pick(["and", "and", "or", "imply", "not"]), guard(depth - 1), guard(random(depth))];
    const join = (p, q) => ({ and: p && q, or: p || q, imply: !p || q, not: !p })[name];
    return {
      xml: op(name, left.xml, ...(name === "not" ? [] : [right.xml])),
      of: (values) => join(left.of(values), right.of(values)),
    };
  };
  return { pick, multiset, guard };
}

/** Each rule tells its transition. The slots are the places' colours in order. */
export function randomColouredNet(random) {
  const { pick, multiset, guard } = termsOf(random);
  const places = Array.from({ length: 2 + random(2) }, (_, index) => {
    const type = pick(["C", "C", "N", "P"]);
    return { id: `p${index}`, type, marking: multiset(type, false, random(3)) };
  });
  const counts = (arcs, values) =>
    places.flatMap((place) => {
      const tokens = arcs.flatMap((own) => (own.place === place ? own.term.of(values) : []));
      return COLOURS[place.type].map((colour) => tokens.filter((token) => token === colour).length);
    });
  const someArcs = () =>
    Array.from({ length: 1 + random(2) }, () => pick(places)).map((place) => ({
      place,
      term: multiset(place.type, true, pick([0, 0, 1, 2])),
    }));
  const transitions = Array.from({ length: 1 + random(3) }, (_, index) => {
    const inputs = someArcs();
    const outputs = [...inputs.filter(() => random(3) === 0), ...someArcs().slice(1)];
    return { id: `t${index}`, inputs, outputs, condition: random(2) ? guard(random(3)) : undefined };
  });
  const text = pnml(
    DECLARATIONS,
    ...places.map(({ id, type, marking }) => coloured(id, type, marking.xml)),
    ...transitions.flatMap(({ id, inputs, outputs, condition }) => [
      transition(id, structured("condition", condition?.xml)),
      ...outputs.map(({ place, term }) => arc(id, place.id, structured("hlinscription", term.xml))),
      ...inputs.map(({ place, term }) => arc(place.id, id, structured("hlinscription", term.xml))),
    ]),
  );
  const rules = transitions.flatMap(({ inputs, outputs, condition }, index) =>
    BINDINGS.filter((values) => condition?.of(values) ?? true).map((values) => ({
      transition: index,
      takes: counts(inputs, values),
      gives: counts(outputs, values),
    })),
  );
  return { text, rules, initial: counts(places.map((place) => ({ place, term: place.marking }))) };
}
