// Loops that count through a range within one step. One that visits every value or chooses any has no order of its own,
// so its counter may hold ids.

import { stronglyConnectedComponents } from "../../../logic/components.js";
import { truncated, UNKNOWN, type Valuation, valueIn } from "../../analysis/concrete.js";
import { COMPARISONS } from "../../analysis/intervals.js";
import { isMessage, scalarIn } from "../../analysis/queries.js";
import { Obstacle } from "../../analysis/startup.js";
import { append } from "../../model/lists.js";
import { type Expression, MAX_PROCESSES, type Proctype, type Variable } from "../../model/model.js";
import { expressionsOf, withOperands, writtenBy } from "../../model/traverse.js";
import { mayBlock } from "./blocking.js";
import { seesOrder, whyPassesClash } from "./commuting.js";
import type { Context } from "./context.js";
import { type Edge, type Node, strideOf } from "./flow-graph.js";

export interface CountingLoop {
  readonly counter: Variable;
  readonly head: Node;
  /** With the head. */
  readonly nodes: ReadonlySet<Node>;
  /** The edges back to the head, each of which adds `stride` to the counter. */
  readonly steps: readonly Edge[];
  readonly stride: number;
  /** If it only counts and may stop at any value, as a `select` does: the test for going on. */
  readonly choice?: Edge;
}

/** The values of the counter: those of the passes, and then `end`. */
export interface Passes {
  readonly values: readonly number[];
  readonly end: number;
  /** Whether a pass may leave the loop. */
  readonly stopsEarly: boolean;
}

const LEAVES = "may leave its loop before the last id";

function choiceIn(head: Node, [step, ...others]: readonly Edge[]): Edge | undefined {
  const { source } = step;
  const [test] = source.incoming;
  const stop = head.edges.find((edge) => edge !== test);
  const isPlain = others.length === 0 && head.edges.length === 2 && source.edges.length === 1 && source.incoming.length === 1;
  if (!isPlain || head.inDStep || test.source !== head || test.action.kind !== "condition") return undefined;
  const { action } = stop?.transition ?? test;
  const isFree =
    action.kind === "evaluate" ? action.values.length === 0 : action.kind === "condition" && valueIn(action.value, () => UNKNOWN);
  return isFree && stop?.target !== head ? test : undefined;
}

export function countingLoopsIn(graph: readonly Node[]): CountingLoop[] {
  return graph.flatMap((head) => {
    const byCounter = new Map<Variable, Edge[]>();
    for (const edge of head.incoming) {
      const [counter] = strideOf(edge.action) ?? [];
      if (counter) append(byCounter, counter, edge);
    }
    if (byCounter.size !== 1) return [];
    const [[counter, steps]] = byCounter;
    const [stride, ...others] = new Set(steps.map((step) => strideOf(step.action)?.[1] ?? 0));
    const nodes = new Set([head, ...steps.map(({ source }) => source)]);
    for (const node of nodes) if (node !== head) for (const { source } of node.incoming) nodes.add(source);
    const isEnteredElsewhere = head.index > 0 && nodes.has(graph[0]);
    const isLoop = head.edges.some(({ target }) => nodes.has(target)) && !isEnteredElsewhere && others.length === 0;
    return isLoop ? [{ counter, head, nodes, steps, stride, choice: choiceIn(head, steps) }] : [];
  });
}

/** The edges of a pass, without the step of the counter. */
export function passEdgesOf({ nodes, steps }: CountingLoop): Edge[] {
  return [...nodes].flatMap(({ edges }) => edges).filter((edge) => nodes.has(edge.target) && !steps.includes(edge));
}

export function hasInnerLoop(loop: CountingLoop): boolean {
  const inner = passEdgesOf(loop);
  const successors = (index: number): number[] =>
    inner.flatMap((edge) => (edge.source.index === index ? [edge.target.index] : []));
  const size = Math.max(...[...loop.nodes].map(({ index }) => index)) + 1;
  return (
    inner.some((edge) => edge.source === edge.target) ||
    stronglyConnectedComponents(size, successors).some(({ length }) => length > 1)
  );
}

/** Why the order of the passes may matter, whichever process runs the loop. */
export function whyOrdered(loop: CountingLoop, proctype: Proctype, context: Context): Obstacle | undefined {
  const { counter, head, nodes, steps } = loop;
  const all = [...nodes].flatMap(({ edges }) => edges);
  const inner = all.filter(({ target }) => nodes.has(target));
  const blame = (edge: Edge | undefined, reason: string): Obstacle | undefined =>
    edge && new Obstacle(reason, edge.transition.statement);
  const isInterrupted = !context.isPrivate(counter) || proctype.provided || inner.some(({ keepsControl }) => !keepsControl);
  const passEdges = passEdgesOf(loop);
  return (
    blame(isInterrupted ? steps[0] : undefined, "goes through the ids in order, and not within one `atomic` or `d_step`") ??
    blame(
      all.find(({ transition }) => transition.rank > 0),
      LEAVES,
    ) ??
    blame(
      passEdges.find(({ target }) => target === head),
      "repeats a pass of its loop",
    ) ??
    whyPassesClash(passEdges, head, counter, context)
  );
}

/** The value of the counter on every way into the loop. */
function firstValue({ counter, head, nodes }: CountingLoop, pid: number, context: Context): number {
  const { starter, processes } = context.startup;
  const { location, values } = processes[pid];
  const known = context.constantsOf(pid);
  const found = new Set<number>();
  const before = new Set([head]);
  for (const node of before) {
    if (node.index === location) found.add(values.get(counter)?.[0] ?? UNKNOWN);
    for (const { source, action } of node.incoming) {
      const isOver = pid === starter?.pid && starter.isStarting[source.index];
      if (isOver || (node === head && nodes.has(source))) continue;
      const isDeclared = action.kind === "initialise" && action.initialisers.length === 1;
      const value = action.kind === "assign" ? action.value : isDeclared ? action.initialisers[0].values[0] : undefined;
      if (writtenBy(action).includes(counter)) found.add(value ? known(value) : UNKNOWN);
      else if (nodes.has(source)) return UNKNOWN;
      else before.add(source);
    }
  }
  const [value, ...others] = found;
  return others.length === 0 && truncated(value, counter.type) === value ? value : UNKNOWN;
}

/** For each edge of the head, 1 if it is executable, 0 if it is not, and otherwise `UNKNOWN`. */
function guardsAt({ edges }: Node, valuation: Valuation): number[] {
  const guards: number[] = [];
  for (const { transition } of edges) {
    const { action } = transition;
    const value = action.kind === "condition" ? valueIn(action.value, valuation) : UNKNOWN;
    const otherwise = guards.includes(1) ? 0 : guards.every((guard) => guard === 0) ? 1 : UNKNOWN;
    guards.push(action.kind === "else" ? otherwise : Math.abs(Math.sign(value)));
  }
  return guards;
}

/** Whether all that follows the `exit` only asks of the counter, within the same step, if the loop got to its end. */
function onlyAsksIfDone(
  { counter, head, nodes }: CountingLoop,
  exit: Edge,
  { values, end }: Passes,
  pid: number,
  context: Context,
): boolean {
  const known = context.constantsOf(pid);
  const isCounter = (part: Expression): boolean => scalarIn(part) === counter;
  const at =
    (value: number): Valuation =>
    (part) =>
      isCounter(part) ? value : known(part);
  const asksIfDone = (part: Expression): boolean => {
    if (part.kind !== "binary" || !(part.operator in COMPARISONS)) return false;
    const [side, bound] = isCounter(part.left) ? [part.left, part.right] : [part.right, part.left];
    return (
      isCounter(side) &&
      !Number.isNaN(known(bound)) &&
      values.every((value) => valueIn(part, at(value)) + valueIn(part, at(end)) === 1)
    );
  };
  const edges = new Set([exit]);
  for (const { target, keepsControl, action } of edges) {
    if (writtenBy(action).includes(counter) || !context.isLive(counter, target)) continue;
    if (!keepsControl || isMessage(action) || (!target.inDStep && mayBlock(target, context, at(values[0])))) return false;
    const parts = withOperands(target.edges.flatMap((edge) => expressionsOf(edge.action)));
    if (parts.filter(isCounter).length > parts.filter(asksIfDone).length) return false;
    for (const edge of target.edges) edges.add(edge);
  }
  const endsThere = head.edges.every(({ target }) => nodes.has(target) || target === exit.target);
  return endsThere || !context.isLive(counter, exit.target);
}

/** Whether the loop only looks for an id that passes a test. `exits` are its ways out before the end. */
function isSearch(loop: CountingLoop, exits: readonly Edge[], context: Context): boolean {
  const [{ target, keepsControl }] = exits;
  const isForgotten = (variable: Variable): boolean => context.isPrivate(variable) && !context.isLive(variable, target);
  const isHarmless = ({ action }: Edge): boolean =>
    ["condition", "else", "evaluate", "assign"].includes(action.kind) &&
    !context.facts.hazards.mayFail(action) &&
    !expressionsOf(action).some(seesOrder) &&
    writtenBy(action).every((variable) => isForgotten(variable) && !context.isLive(variable, loop.head));
  const isAlike = (exit: Edge): boolean => exit.target === target && exit.keepsControl === keepsControl;
  return exits.every(isAlike) && [...passEdgesOf(loop), ...exits].every(isHarmless) && !hasInnerLoop(loop);
}

/** The places within the loop, other than its head, where no edge may be executable. */
function blocksIn({ head, nodes }: CountingLoop, pid: number, context: Context): Node[] {
  return [...nodes].filter((node) => node !== head && mayBlock(node, context, context.constantsOf(pid)));
}

/** Those where the process waits. Within a `d_step` it fails, in whichever order the passes come. */
export function waitsIn(loop: CountingLoop, pid: number, context: Context): Node[] {
  return blocksIn(loop, pid, context).filter(({ inDStep }) => !inDStep);
}

export function passesOf(loop: CountingLoop, pid: number, context: Context): Passes | Obstacle {
  const { counter, head, nodes, steps, stride, choice } = loop;
  const known = context.constantsOf(pid);
  const mayWait = "may wait part of the way through the ids";
  const [blocked] = waitsIn(loop, pid, context);
  if (blocked) return new Obstacle(mayWait, blocked.edges[0].transition.statement);
  const leaves = ({ target }: Edge): boolean => !nodes.has(target);
  const exits = new Set([...nodes].flatMap((node) => (node === head ? [] : node.edges.filter(leaves))));
  // A loop that opens a `d_step` waits in its first pass, and fails in the others.
  const waitsAtHead = !head.inDStep || head.incoming.some(({ source }) => !source.inDStep);
  let blocksAtHead = false;
  const values: number[] = [];
  let value = firstValue(loop, pid, context);
  for (; values.length <= MAX_PROCESSES && truncated(value, counter.type) === value; value += stride) {
    const valuation: Valuation = (expression) => (scalarIn(expression) === counter ? value : known(expression));
    const guards = guardsAt(head, valuation);
    const open = head.edges.filter(({ position }) => guards[position] !== 0);
    if (open.every(leaves)) {
      const [exit] = exits;
      // To leave early may skip a pass that fails.
      const mayFail = (): boolean => blocksAtHead || blocksIn(loop, pid, context).length > 0;
      const passes = { values, end: value, stopsEarly: exits.size > 0 };
      if (!exit) return passes;
      if (
        context.mayAssume &&
        !mayFail() &&
        isSearch(loop, [...exits], context) &&
        onlyAsksIfDone(loop, exit, passes, pid, context)
      )
        return passes;
      return new Obstacle(LEAVES, exit.transition.statement);
    }
    if (choice && guards[choice.position] !== 1) break;
    for (const exit of choice ? [] : open.filter(leaves)) exits.add(exit);
    blocksAtHead ||= !guards.includes(1) && mayBlock(head, context, valuation);
    if (blocksAtHead && waitsAtHead) return new Obstacle(mayWait, open[0].transition.statement);
    values.push(value);
  }
  return new Obstacle("counts through a range that is not constant", steps[0].transition.statement);
}
