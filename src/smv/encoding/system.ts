// Builds the transition system of some of a model's variables.
import type { Work } from "../../budget/work.js";
import { now } from "../../symbolic/bdd/bdd.js";
import { clustered, Partition } from "../../symbolic/bdd/partition.js";
import { BinarySystem } from "../../symbolic/bdd/system.js";
import { TRUE } from "../../symbolic/bdd/table.js";
import type { Node } from "../../symbolic/diagrams/forest.js";
import type { Constraint, SmvModel } from "../model/model.js";
import type { Term } from "../model/terms.js";
import { conjunctsIn } from "../model/terms.js";
import type { Variable } from "../model/variables.js";
import type { Encoding } from "./encoding.js";

/** The variables must be a cone of influence. The system's nodes are kept in the present scope. */
export function* systemOf(model: SmvModel, cone: ReadonlySet<Variable>, encoding: Encoding): Work<BinarySystem> {
  const { bdd, bits } = encoding;
  const leave = bdd.scope();
  const variables = model.variables.filter((variable) => cone.has(variable));
  const [states, inputs] = [false, true].map((isInput) => variables.filter(({ role }) => (role === "input") === isInput));
  const termsOf = (constraints: readonly Constraint[]): Term[] =>
    constraints.flatMap(({ term, assigns }) => (!assigns || cone.has(assigns) ? conjunctsIn(term) : []));
  /** Joining from the bottom up leaves most of each result as it is. */
  const bottomFirst = (nodes: readonly Node[], levelOf: (node: Node) => number): Node[] =>
    nodes
      .map((node) => ({ node, level: levelOf(node) }))
      .sort((first, second) => second.level - first.level)
      .map(({ node }) => node);
  /** The level of the last variable that a part decides, or else reads. */
  const lastLevelOf = (part: Node): number => {
    const support = [...bdd.supportOf(part)];
    const written = support.filter((variable) => variable !== now(variable >> 1));
    return Math.max(...(written.length > 0 ? written : support).map((variable) => bdd.levelOf(variable)), 0);
  };

  const starts = [
    ...(yield* encoding.conditions(termsOf(model.initial))),
    ...states.map((variable) => encoding.isValid(variable, false)),
  ];
  let initial = TRUE;
  const leaveStep = bdd.scope();
  for (const condition of bottomFirst(starts, (node) => bdd.table.levelOf(node))) {
    initial = bdd.intersection(initial, condition);
    leaveStep(initial);
    yield* bdd.pause();
  }
  leave(initial);
  const steps = yield* encoding.conditions(termsOf(model.transitions));
  const domains = variables.map((variable) => encoding.isValid(variable, variable.role !== "input"));
  const parts = bottomFirst([...steps, ...domains], lastLevelOf);
  const bitsOf = (list: readonly Variable[]): number[] => list.flatMap(({ index }) => bits[index]);
  const processes: Partition[] = [];
  const { selector, terms } = model;
  for (let process = 0; selector && cone.has(selector) && process < model.processes.length; process++) {
    const [runs] = yield* encoding.conditions([terms.apply("equal", terms.variable(selector), terms.constant(process))]);
    const own = parts.map((part) => bdd.keep(bdd.operations.restrict(part, runs)));
    processes.push(new Partition(bdd, yield* clustered(bdd, [...own, runs]), bitsOf(states), bitsOf(inputs)));
  }
  const partition = new Partition(bdd, yield* clustered(bdd, parts), bitsOf(states), bitsOf(inputs), processes);
  leave(initial, ...partition.nodes);
  const justice = yield* encoding.conditions(model.justice);
  const pairs = yield* encoding.conditions(model.compassion.flat());
  return new BinarySystem({
    partition,
    initial,
    justice,
    compassion: model.compassion.map((_, index) => [pairs[2 * index], pairs[2 * index + 1]]),
    isTotal: model.transitions.every(({ assigns }) => assigns),
    firstFreeBit: encoding.bitCount,
  });
}
