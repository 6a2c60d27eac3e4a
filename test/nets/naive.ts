// Random nets and formulas, and a checker that goes by the definitions and shares no code with the product.
import { arc, place, pnml, transition } from "./support.js";

export function randomNet(random) {
  const [places, transitions] = [2 + random(4), 1 + random(6)];
  const initial = Array.from({ length: places }, () => [0, 0, 1, 1, 2, 3][random(6)]);
  const bag = (tokens) => {
    const counts = initial.map(() => 0);
    for (let token = 0; token < tokens; token++) counts[random(places)]++;
    return counts;
  };
  const rules = [];
  while (rules.length < transitions) {
    const tokens = [1, 1, 1, 2, 2, 3][random(6)];
    const rule = { takes: bag(random(30) === 0 ? 0 : tokens), gives: bag(tokens + [-1, 0, 0, 0, 0, 0, 0, 0, 0, 1][random(10)]) };
    rules.push(rule);
    if (random(3) === 0) rules.push({ takes: rule.gives, gives: rule.takes });
  }
  return written(initial, rules);
}

function written(initial, rules) {
  const text = pnml(
    ...initial.map((tokens, index) => place(`p${index}`, tokens)),
    ...rules.flatMap(({ takes, gives }, index) => [
      transition(`t${index}`),
      ...takes.flatMap((weight, from) => (weight ? [arc(`p${from}`, `t${index}`, weight)] : [])),
      ...gives.flatMap((weight, to) => (weight ? [arc(`t${index}`, `p${to}`, weight)] : [])),
    ]),
  );
  return { initial, rules, text };
}

/** A net with numbers up to the limit. A place counts in large units above a base, and a few weights are off by one. */
export function magnified({ initial, rules }, random) {
  const units = initial.map(() => [1, 7, 1000, 999_983, 30_000_000, 110_000_000][random(6)]);
  const bases = units
    .map((unit) => [0, 0, 500_000_000, 1e9 - (8 + random(8)) * unit][random(4)] % 1e9)
    .map((base) => Math.max(0, base));
  const large = (counts, { takes }) =>
    counts.map((count, at) => count * units[at] + (takes[at] ? bases[at] : 0) + Number(count > 0 && random(12) === 0));
  return written(
    initial.map((count, at) => bases[at] + count * units[at] + random(units[at])),
    rules.map((rule) => ({ takes: large(rule.takes, rule), gives: large(rule.gives, rule) })),
  );
}

export const enables = (marking, { takes }) => takes.every((weight, place) => marking[place] >= weight);

/** The first markings in breadth-first order. */
export function graphOf({ initial, rules }, most) {
  const markings = [initial];
  const numbers = new Map([[String(initial), 0]]);
  const next = [];
  while (next.length < markings.length && markings.length <= most) {
    const marking = markings[next.length];
    const targets = rules
      .filter((rule) => enables(marking, rule))
      .map(({ takes, gives }) => marking.map((count, place) => count - takes[place] + gives[place]));
    for (const target of targets) if (!numbers.has(String(target))) numbers.set(String(target), markings.push(target) - 1);
    next.push(targets.map((target) => numbers.get(String(target))));
  }
  return { markings, next, isComplete: next.length === markings.length };
}

const tag = (name, ...parts) => `<${name}>${parts.join("")}</${name}>`;
const tokens = (...places) => tag("tokens-count", ...places.map((index) => tag("place", `p${index}`)));
const integer = (value) => tag("integer-constant", value);
const atMost = (left, right) => tag("integer-le", left, right);
const same = (left, right) => tag("conjunction", atMost(left, right), atMost(right, left));

export function fireable({ rules }, index) {
  return {
    text: `t${index}`,
    xml: tag("is-fireable", tag("transition", `t${index}`)),
    test: (marking) => enables(marking, rules[index]),
  };
}

export function randomAtom(net, random) {
  const [a, b, c] = [0, 0, 0].map(() => random(net.initial.length));
  const k = random(2) ? random(4) : Math.max(0, net.initial[a] + random(3) - 1);
  const atoms = [
    fireable(net, random(net.rules.length)),
    { text: `p${a}`, xml: atMost(integer(1), tokens(a)), test: (m) => m[a] > 0 },
    { text: `p${a} + p${b} <= ${k}`, xml: atMost(tokens(a, b), integer(k)), test: (m) => m[a] + m[b] <= k },
    {
      text: `2 * p${a} - p${b} > p${c} - ${k}`,
      xml: atMost(tag("integer-sum", tokens(c), integer(1 - k)), tag("integer-difference", tokens(a, a), tokens(b))),
      test: (m) => 2 * m[a] - m[b] > m[c] - k,
    },
    { text: `p${a} == ${k}`, xml: same(tokens(a), integer(k)), test: (m) => m[a] === k },
    { text: `p${a} != p${b}`, xml: tag("negation", same(tokens(a), tokens(b))), test: (m) => m[a] !== m[b] },
    { text: "deadlock", xml: "<deadlock/>", test: (m) => !net.rules.some((rule) => enables(m, rule)) },
  ];
  return atoms[random(atoms.length)];
}

const OPERATORS = {
  ltl: ["!", "&&", "||", "->", "X", "[]", "<>", "U"],
  ctl: ["!", "&&", "||", "EX", "AX", "EF", "AF", "EG", "AG", "EU", "AU"],
  state: ["!", "&&", "||"],
};

export function randomFormula(net, logic, depth, random) {
  if (depth === 0) return randomAtom(net, random);
  const op = OPERATORS[logic][random(OPERATORS[logic].length)];
  const [left, right] = [depth - 1, random(depth)].map((own) => randomFormula(net, logic, own, random));
  if (op === "EU" || op === "AU") return { op, left, right, text: `${op[0]}[(${left.text}) U (${right.text})]` };
  if (["&&", "||", "->", "U"].includes(op)) return { op, left, right, text: `(${left.text}) ${op} (${right.text})` };
  return { op, left, text: `${op} (${left.text})` };
}

/** A file of the contest that asks, as `most`, for the most tokens in these places together. */
export function boundFile(places) {
  const bound = tag("place-bound", ...places.map((index) => tag("place", `p${index}`)));
  return tag("property-set", tag("property", tag("id", "most"), tag("formula", bound)));
}

function xmlOf({ op, left, right, xml }) {
  if (xml) return xml;
  const quantifier = { A: "all-paths", E: "exists-path" }[op[0]];
  if (quantifier) return tag(quantifier, xmlOf({ op: { F: "<>", G: "[]" }[op[1]] ?? op[1], left, right }));
  const [p, q] = [left, right].map((operand) => (operand ? xmlOf(operand) : ""));
  if (op === "U") return tag("until", tag("before", p), tag("reach", q));
  if (op === "->") return tag("disjunction", tag("negation", p), q);
  return tag(
    { "!": "negation", "&&": "conjunction", "||": "disjunction", X: "next", "[]": "globally", "<>": "finally" }[op],
    p,
    q,
  );
}

/** A file of the contest, with these formulas of each logic in order. */
export function contestFile(ctl, ltl) {
  const formulas = [...ctl.map(xmlOf), ...ltl.map((formula) => tag("all-paths", xmlOf(formula)))];
  const idOf = (index) => `net-${index < ctl.length ? "CTL" : "LTL"}Cardinality-${index}`;
  return tag("property-set", ...formulas.map((xml, index) => tag("property", tag("id", idOf(index)), tag("formula", xml))));
}

function fixedPoint(size, start, step) {
  for (let set = Array(size).fill(start); ; ) {
    const next = set.map((_, state) => step(set, state));
    if (String(next) === String(set)) return set;
    set = next;
  }
}

/** By marking. A path ends at a dead marking. */
export function ctlTruth(graph, { op, left, right, test }) {
  const { markings, next } = graph;
  if (test) return markings.map(test);
  const [p, q] = [left, right].map((operand) => operand && ctlTruth(graph, operand));
  const then = (set, state) => next[state][op[0] === "E" ? "some" : "every"]((target) => set[target]);
  const isDead = (state) => next[state].length === 0;
  const [start, step] = {
    "!": [false, (_, s) => !p[s]],
    "&": [false, (_, s) => p[s] && q[s]],
    "|": [false, (_, s) => p[s] || q[s]],
    X: [false, (_, s) => then(p, s)],
    F: [false, (set, s) => p[s] || (!isDead(s) && then(set, s))],
    U: [false, (set, s) => q[s] || (p[s] && !isDead(s) && then(set, s))],
    G: [true, (set, s) => p[s] && (isDead(s) || then(set, s))],
  }[op.at(-1)];
  return fixedPoint(markings.length, start, step);
}

/** By the tableau of Clarke, Grumberg and Hamaguchi: a node is a marking with a guess for each temporal operator. */
export function ltlHolds({ markings, next }, root) {
  const partsOf = (formula) => (formula?.op ? [formula, ...partsOf(formula.left), ...partsOf(formula.right)] : []);
  const temporal = partsOf(root).filter(({ op }) => ["X", "[]", "<>", "U"].includes(op));
  const guesses = 2 ** temporal.length;
  const value = (formula, node) => {
    if (formula.test) return formula.test(markings[Math.floor(node / guesses)]);
    const [p, q] = [formula.left, formula.right].map((operand) => operand && value(operand, node));
    const later = ((node >> temporal.indexOf(formula)) & 1) === 1;
    const values = { "!": !p, "&&": p && q, "||": p || q, "->": !p || q, X: later, "[]": p && later, "<>": p || later };
    return formula.op === "U" ? q || (p && later) : values[formula.op];
  };
  const nodes = [...Array(markings.length * guesses).keys()];
  const guessBefore = nodes.map((node) =>
    temporal.reduce((bits, part, bit) => bits | (Number(value(part.op === "X" ? part.left : part, node)) << bit), 0),
  );
  const edges = nodes.map((node) => {
    const state = Math.floor(node / guesses);
    const targets = next[state].length > 0 ? next[state] : [state];
    return targets
      .flatMap((to) => nodes.slice(to * guesses, (to + 1) * guesses))
      .filter((to) => guessBefore[to] === node % guesses);
  });
  const isKept = (part, node) =>
    part.op === "[]" ? value(part, node) || !value(part.left, node) : !value(part, node) || value(part.right ?? part.left, node);
  const promises = temporal.filter(({ op }) => op !== "X").map((part) => nodes.map((node) => isKept(part, node)));
  let fair = nodes.map(() => true);
  for (let before = ""; before !== String(fair); ) {
    before = String(fair);
    for (const kept of [fair, ...promises]) {
      const within = fair;
      fair = fixedPoint(
        nodes.length,
        false,
        (set, node) => within[node] && edges[node].some((to) => set[to] || (within[to] && kept[to])),
      );
    }
  }
  return nodes.slice(0, guesses).every((node) => !fair[node] || value(root, node));
}
