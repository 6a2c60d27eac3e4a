// The first order of the bits. Wide variables that are copied or compared have their bits interleaved, and related variables lie close.
import { candidateOrders } from "../../symbolic/order.js";
import type { SmvModel } from "../model/model.js";
import type { Term } from "../model/terms.js";
import { armsOf, conjunctsIn, readingsIn, subtermsOf } from "../model/terms.js";
import type { Variable } from "../model/variables.js";
import { bitsFor } from "../model/variables.js";

const PIECE_VARIABLES = 8;
const WIDE_BITS = 4;
/** With this many bits, interleaving pays however many variables take part. */
const VERY_WIDE_BITS = 8;

/** Every variable is in one group. */
function groupsOf(variables: readonly Variable[], roots: readonly Term[]): Variable[][] {
  const groups = variables.map((variable) => [variable]);
  const join = (first: Variable, second: Variable): Variable => {
    const [small, large] = [groups[first.index], groups[second.index]].sort((one, other) => one.length - other.length);
    if (small !== large) for (const member of small) groups[large[large.push(member) - 1].index] = large;
    return first;
  };
  /** For each number, one of the wide variables that it is made of. */
  const sources = new Map<Term, Variable>();
  for (const term of subtermsOf(roots)) {
    if (term.kind === "variable" && bitsFor(term.variable.domain) >= WIDE_BITS) sources.set(term, term.variable);
    const cases = term.kind === "case" ? armsOf(term) : undefined;
    const parts = cases ? [...cases.arms.map(([, value]) => value), cases.otherwise] : term.operands;
    const wide = parts.flatMap((part) => sources.get(part) ?? []);
    const source = wide.length > 0 ? wide.reduce(join) : undefined;
    if (source && term.kind !== "equal" && term.kind !== "less") sources.set(term, source);
  }
  return [...new Set(groups)].flatMap((group) => {
    const width = Math.max(...group.map(({ domain }) => bitsFor(domain)));
    const members = group.toSorted((first, second) => first.index - second.index);
    return width >= VERY_WIDE_BITS || group.length <= 2 * width ? [members] : members.map((member) => [member]);
  });
}

/** The largest parts of the conditions that read only a few variables. They show which belong together in one long formula. */
function piecesOf(conditions: readonly Term[]): Term[] {
  const supports = new Map<Term, ReadonlySet<Variable>>();
  const pieces = new Set<Term>();
  for (const term of subtermsOf(conditions)) {
    const small = term.operands.filter((operand) => supports.has(operand));
    const support = new Set(
      term.kind === "variable" ? [term.variable] : small.flatMap((operand) => [...(supports.get(operand) ?? [])]),
    );
    if (small.length === term.operands.length && support.size <= PIECE_VARIABLES) supports.set(term, support);
    else for (const operand of small) pieces.add(operand);
  }
  return [...pieces, ...conditions];
}

/** From the top: a variable, and the significance of one of its bits. */
export function bitOrderOf(model: SmvModel): [Variable, number][] {
  const { variables, selector } = model;
  const conditions = [...model.initial, ...model.transitions].flatMap(({ term }) => conjunctsIn(term));
  const others = [...model.justice, ...model.compassion.flat(), ...model.checks.flatMap(({ terms }) => terms)];
  const groups = groupsOf(variables, [...conditions, ...others]).sort(([first], [second]) => first.index - second.index);
  const groupOf = new Map(groups.flatMap((group, index) => group.map((variable) => [variable, index])));
  const pieces = conditions.length * 4 < variables.length ? piecesOf(conditions) : conditions;
  const supports = pieces.map((condition) => {
    const readings = readingsIn([condition]);
    model.terms.tick(readings.length);
    return [...new Set(readings.map(({ variable }) => groupOf.get(variable) ?? 0))];
  });
  const slots = [...groups.keys()].filter((index) => groups[index][0] !== selector);
  const [order] = candidateOrders(slots, supports);
  const top = [...groups.keys()].filter((index) => groups[index][0] === selector);
  return [...top, ...order].flatMap((index) => {
    const bits = groups[index].flatMap((variable) =>
      Array.from({ length: bitsFor(variable.domain) }, (_, bit): [Variable, number] => [variable, bit]),
    );
    return bits.sort(([, first], [, second]) => second - first);
  });
}
