// The code of each process, and of the check, as a graph of terms.

import { memoize } from "../../../text/memoize.js";
import { isDeterministic } from "../../analysis/determinism.js";
import { isElse } from "../../analysis/queries.js";
import { Obstacle } from "../../analysis/startup.js";
import type { Condition, Proctype, Variable } from "../../model/model.js";
import type { Context } from "./context.js";
import { type CountingLoop, countingLoopsIn, type Passes, passesOf, whyOrdered } from "./counting-loops.js";
import type { Edge, Node } from "./flow-graph.js";
import { type Rotation, rotationAt, valuesRound } from "./rotations.js";
import { levelsOf, sequencesAmong } from "./sequences.js";
import { LiveRanges, type Slot, type Slots } from "./slots.js";
import { type Constant, type Flow, operation, type ProcessQuery, type Term, TermBuilder, unordered } from "./terms.js";

/** Only so many of the first values of an array are compared between processes, to guess which are ids. */
const GUESSED_CELLS = 16;

/** What the processes of one proctype share. */
export interface Body {
  readonly graph: readonly Node[];
  readonly ranges: LiveRanges;
  /** The loops whose order does not matter, with their passes by pid. */
  readonly loops: ReadonlyMap<CountingLoop, readonly Passes[]>;
  /** With the values that each goes round, by pid. */
  readonly rotations: ReadonlyMap<Rotation, readonly (readonly number[])[]>;
  readonly sequences: ReadonlyMap<Edge, readonly Edge[]>;
  /** The other loops, each with the slot of its counter. */
  readonly orderedLoops: readonly { readonly slot?: Slot; readonly obstacle: Obstacle }[];
}

export interface Program extends Body {
  /** The claim has neither. */
  readonly pid?: number;
  readonly proctype?: Proctype;
  readonly root: Node;
  /** By node. */
  readonly nodeTerms: readonly Term[];
  /** By node and position. The steps of the start-up have none. */
  readonly edgeTerms: readonly (readonly Term[])[];
  /** The `provided` clause, or the check's conditions and trace. */
  readonly fixed: readonly Term[];
  /** The conditions of which the check only asks whether they are ever true. They may be permuted among each other. */
  readonly premises?: ReadonlyMap<Condition, Term>;
  readonly leaves: readonly (Constant | Flow)[];
  readonly queries: readonly ProcessQuery[];
}

function bodyOf(proctype: Proctype, context: Context, slots: Slots): Body {
  const { processes, starter } = context.startup;
  const graph = context.graphOf(proctype.locations);
  const loops = new Map<CountingLoop, Passes[]>();
  const ordered = new Map<CountingLoop, Obstacle>();
  for (const loop of countingLoopsIn(graph)) {
    context.model.checkpoint();
    if (starter && processes[starter.pid].proctype === proctype && starter.isStarting[loop.head.index]) continue;
    let obstacle = whyOrdered(loop, proctype, context);
    const byPid: Passes[] = [];
    for (const [pid, process] of processes.entries()) {
      const passes = obstacle || process.proctype !== proctype ? undefined : passesOf(loop, pid, context);
      if (passes instanceof Obstacle) obstacle = passes;
      else if (passes) byPid[pid] = passes;
    }
    if (obstacle) ordered.set(loop, obstacle);
    else loops.set(loop, byPid);
  }
  const ranges = new LiveRanges(context, slots, graph, [...loops.keys()]);
  const orderedLoops = [...ordered].map(([{ counter, head }, obstacle]) => ({ slot: ranges.at(counter, head), obstacle }));
  const rotations = rotationsIn(proctype, loops, context);
  const special = new Set([...[...loops.keys()].flatMap(({ steps }) => steps), ...[...rotations.keys()].map(({ step }) => step)]);
  const isStarting = (node: Node): boolean =>
    starter !== undefined && processes[starter.pid].proctype === proctype && node.index === processes[starter.pid].location;
  const edges = proctype.provided ? [] : graph.flatMap((node) => node.edges);
  const sequences = sequencesAmong(edges, (edge) => special.has(edge) || isStarting(edge.target));
  return { graph, ranges, loops, rotations, sequences, orderedLoops };
}

function rotationsIn(proctype: Proctype, loops: Body["loops"], context: Context): Body["rotations"] {
  const { processes } = context.startup;
  const rotations = new Map<Rotation, number[][]>();
  for (const node of proctype.provided ? [] : context.graphOf(proctype.locations)) {
    const rotation = rotationAt(node, context);
    if (!rotation) continue;
    const byPid = processes.map((process, pid) => {
      const passesAt = (head: Node): readonly [CountingLoop, Passes] | undefined =>
        [...loops].flatMap(([loop, passes]) => (loop.head === head ? [[loop, passes[pid]] as const] : [])).at(0);
      if (process.proctype !== proctype) return [];
      return process.location === node.index ? undefined : valuesRound(rotation, passesAt, context.constantsOf(pid));
    });
    if (byPid.every((values) => values !== undefined)) rotations.set(rotation, byPid);
  }
  return rotations;
}

function rangeTerm(values: readonly number[], slot: Slot | undefined): Term {
  return unordered(
    "range",
    values.map((value) => ({ kind: "constant", value, slot })),
  );
}

function nodeTerm(node: Node, { loops, ranges }: Body, pid: number | undefined, builder: TermBuilder, context: Context): Term {
  const { validEnd, accepting, progress } = node.location;
  // The edge of a twin looks like a `skip`, and yet the process waits at the twin if the loop's guards are false.
  const isTwin = node.edges.some(({ target }) => target.twins.includes(node));
  const name = [node.inDStep, isTwin, validEnd, accepting, progress].map(Number).join("");
  const loop = [...loops.keys()].find(({ head }) => head === node);
  if (!loop) return operation(name);
  const { values, end } = (loops.get(loop) as Passes[])[pid as number];
  const { counter, choice, nodes } = loop;
  const slot = ranges.at(counter, node);
  // After the last pass the counter holds a number, in the loop's own test and in whatever reads it next.
  const readers = choice ? [] : [node, ...node.edges.flatMap(({ target }) => (nodes.has(target) ? [] : [target]))];
  // A process rests here before the first pass or after the last. Its counter is not renamed then, so it must be the same in the image.
  const resting = context.isStored(node) ? [values[0] ?? end, ...(choice ? [] : [end])] : [];
  return operation(`${name} ${choice ? "choose" : "for"}`, [
    rangeTerm(choice ? [...values, end] : values, slot),
    ...readers.map((reader) => builder.constant(end, { slot: ranges.at(counter, reader) })),
    ...resting.map((value): Term => ({ kind: "constant", value })),
  ]);
}

/** What an edge does. The first of a sequence stands for all of it. */
function actionTerms(
  { loops, rotations, sequences, ranges }: Body,
  pid: number | undefined,
  builder: TermBuilder,
  context: Context,
): (edge: Edge) => Term {
  const followers = new Set([...sequences.values()].flatMap((sequence) => sequence.slice(1)));
  return (edge) => {
    const loop = [...loops.keys()].find(({ steps, choice }) => choice === edge || steps.includes(edge));
    if (loop) return operation(loop.choice === edge ? "more" : "next", [builder.variable(loop.counter, edge.source)]);
    for (const [{ step, counter, head }, values] of rotations)
      if (step === edge)
        return operation("round", [builder.variable(counter, head), rangeTerm(values[pid ?? 0], ranges.at(counter, head))]);
    const sequence = sequences.get(edge);
    if (!sequence) return followers.has(edge) ? operation("done") : builder.edge(edge);
    const terms = sequence.map((own) => builder.edge(own));
    const levels = levelsOf(sequence, context, context.constantsOf(pid));
    return operation(
      "sequence",
      [...new Set(levels)].map((level) =>
        unordered(
          "level",
          terms.filter((_, index) => levels[index] === level),
        ),
      ),
    );
  };
}

/** The edges of a node may change places, except across an `else` or a rank, or where a `d_step` takes the first. */
function edgeTermsAt(
  node: Node,
  termOf: (edge: Edge) => Term,
  mayRestDead: (variable: Variable) => boolean,
  builder: TermBuilder,
  { facts, model }: Context,
): Term[] {
  const { location, inDStep } = node;
  const mayFail = (): boolean =>
    location.transitions.some(
      ({ action }) => action.kind !== "else" && (action.kind !== "condition" || facts.hazards.mayFail(action)),
    );
  const isOrdered = inDStep && node.edges.length > 1 && (!isDeterministic(location) || mayFail());
  let section = 0;
  model.checkpoint();
  return node.edges.map((edge) => {
    const { rank, action, resets = [] } = edge.transition;
    const isBarrier = isOrdered || isElse(edge.transition);
    section += Number(isBarrier);
    const name = `${action.kind === "d_step"} ${edge.keepsControl} ${rank} ${section}`;
    section += Number(isBarrier);
    const globals = resets.filter(({ variable }) => variable.owner === undefined && mayRestDead(variable));
    return operation(name, [
      termOf(edge),
      unordered(
        "reset",
        globals.map((reset) => builder.reset(reset)),
      ),
    ]);
  });
}

function termsOf(
  body: Body,
  pid: number | undefined,
  builder: TermBuilder,
  context: Context,
): Pick<Program, "nodeTerms" | "edgeTerms"> {
  const { starter, processes } = context.startup;
  const reached = new Set(body.graph);
  if (starter && pid === starter.pid) {
    reached.clear();
    for (const { edges } of reached.add(body.graph[processes[pid].location])) for (const { target } of edges) reached.add(target);
  }
  // The value that a dead global is reset to only shows if a state is stored before the next write.
  const mayRestDead = memoize((variable: Variable) =>
    body.graph.some((node) => context.isStored(node) && !context.isLive(variable, node)),
  );
  const termOf = actionTerms(body, pid, builder, context);
  return {
    nodeTerms: body.graph.map((node) => nodeTerm(node, body, pid, builder, context)),
    edgeTerms: body.graph.map((node) => (reached.has(node) ? edgeTermsAt(node, termOf, mayRestDead, builder, context) : [])),
  };
}

/** By pid. */
export function processPrograms(context: Context, slots: Slots): Program[] {
  const sharedBody = memoize((proctype: Proctype) => bodyOf(proctype, context, slots));
  return context.startup.processes.map(({ proctype, location, values }, pid) => {
    const body = sharedBody(proctype);
    const root = body.graph[location];
    const builder = new TermBuilder(context, slots, body.ranges, pid);
    const fixed = proctype.provided ? [builder.condition(proctype.provided)] : [];
    for (const [variable, cells] of values) {
      const slot = body.ranges.atRest(variable, root);
      for (let cell = 0; cell < Math.min(cells.length, GUESSED_CELLS); cell++) builder.constant(cells[cell], { slot });
    }
    return {
      ...body,
      pid,
      proctype,
      root,
      fixed,
      ...termsOf(body, pid, builder, context),
      leaves: builder.leaves,
      queries: builder.queries,
    };
  });
}

/** The model must have only the check's claim as its property. */
export function checkProgram(context: Context, slots: Slots, premises: readonly Condition[]): Program {
  const { properties, conditions, trace } = context.model;
  const [property] = properties;
  const graph = context.graphOf(property?.kind === "never" ? property.claim.locations : []);
  const body: Body = {
    graph,
    ranges: new LiveRanges(context, slots, graph, []),
    loops: new Map(),
    rotations: new Map(),
    sequences: new Map(),
    orderedLoops: [],
  };
  const builder = new TermBuilder(context, slots, body.ranges, undefined);
  const events = trace?.locations.flatMap((location) => location.events) ?? [];
  const fixed = [
    ...conditions
      .filter((condition) => !premises.includes(condition))
      .map(({ value, isByte }) => (isByte ? builder.number(value) : builder.condition(value))),
    ...events.map(({ direction, channel, patterns }) => builder.matching(direction, channel, patterns)),
  ];
  return {
    ...body,
    root: graph[0],
    premises: new Map(premises.map((premise) => [premise, builder.condition(premise.value)])),
    fixed,
    ...termsOf(body, undefined, builder, context),
    leaves: builder.leaves,
    queries: builder.queries,
  };
}
