// Finds the processes that are interchangeable for a check. It guesses which values are ids (after Ip and Dill 1996), and proves each
// generator of the group by comparing the code with its permuted copy (after Donaldson and Miller 2005). See docs/symmetry.md.

import type { Facts } from "../../analysis/facts.js";
import { Instances } from "../../analysis/instances.js";
import { weightOf } from "../../analysis/queries.js";
import { Obstacle, possibleStartupOf, type Startup, startupOf } from "../../analysis/startup.js";
import type { Condition, Location, Model, Proctype } from "../../model/model.js";
import { type Assumptions, earlyRemovals, withoutWaiting } from "./assumptions.js";
import { BlockBuilder } from "./blocks.js";
import { classesOf } from "./classes.js";
import { Context } from "./context.js";
import { type CountingLoop, countingLoopsIn, waitsIn, whyOrdered } from "./counting-loops.js";
import { GroupFinder, locationSort, type ProvedGroup } from "./groups.js";
import { Guess } from "./guess.js";
import { firstRemovable } from "./lifetimes.js";
import { withAtomicLocalLoops } from "./local-loops.js";
import { checkProgram, type Program, processPrograms } from "./programs.js";
import { Prover, sortsOf } from "./prover.js";
import { Slots } from "./slots.js";
import { NO_IDS, type Sort, type Sorts } from "./sorts.js";
import { readByStartup, whyStartsShow, withAtomicStartup } from "./starts.js";
import { type Group, MAX_BLOCK_CELLS, type Symmetry, totalCells } from "./tables.js";

/** A member's rank has a bit for each of its processes that can be removed. */
const MAX_REMOVABLE_ROLES = 5;
/** The code of each process is written out, so all together may only have this weight. */
const MAX_WEIGHT = 500_000;

export interface FoundSymmetry {
  /** The model that it holds for. Each location and guard keeps its index. */
  readonly model: Model;
  readonly symmetry?: Symmetry;
  /** Why some processes that look alike are not interchangeable. */
  readonly obstacle?: Obstacle;
}

const isRising = ({ roles }: ProvedGroup): boolean =>
  roles.every((pids) => pids.every((pid, at) => at === 0 || pid > pids[at - 1]));

/** Gives nothing if the locations of some proctype cannot be permuted. */
function withLocations(
  sorts: Sorts,
  groups: readonly ProvedGroup[],
  programs: readonly Program[],
  context: Context,
): Sorts | undefined {
  if (groups.every(({ proofs }) => proofs.every(([, pairing]) => pairing.keepsPlaces))) return sorts;
  const copies = classesOf(
    groups.flatMap(({ roles }) =>
      roles.flatMap((pids) => pids.map((pid) => [programs[pids[0]].graph, programs[pid].graph] as const)),
    ),
  );
  const byProctype = new Map<Proctype | undefined, Sort>();
  for (const { proctype, graph } of programs) {
    const graphs = copies.find((own) => own.includes(graph)) ?? [graph];
    const sort =
      byProctype.get(proctype) ?? locationSort(graphs, groups, (location) => !proctype || context.isStored({ location }));
    if (!sort) return undefined;
    byProctype.set(proctype, sort);
  }
  return { ...sorts, locationsOf: (proctype) => byProctype.get(proctype && context.model.proctypes[proctype.id]) ?? NO_IDS };
}

function codeClasses(
  groups: readonly ProvedGroup[],
  programs: readonly Program[],
  model: Model,
): Pick<Symmetry, "statements" | "transitions"> {
  const edges = groups
    .flatMap(({ proofs }) => proofs.flatMap(([, pairing]) => [...pairing.edges]))
    .filter(([from, to]) => from !== to);
  const owners = new Map(
    [...new Map(programs.map(({ graph, proctype }) => [graph, proctype]))].flatMap(([graph, proctype]) =>
      graph.map((node) => [node, proctype]),
    ),
  );
  const own = edges.filter(([{ source, target }]) => owners.get(source) && !target.twins.includes(source));
  // Which process is removed depends on the pids, and not on who is where.
  const steps = own.filter(([{ action }]) => action.kind !== "exit");
  const starts = groups.flatMap(({ roles }) => roles.map((pids) => pids.flatMap((pid) => model.firstMoves[pid] ?? [])));
  return {
    statements: [...classesOf(steps.map(([from, to]) => [from.transition.statement, to.transition.statement])), ...starts],
    transitions: classesOf(own.filter(([{ source }]) => !source.inDStep)).map((alike) =>
      alike.flatMap(({ source, position }) =>
        [source, ...source.twins].map(({ index }) => [owners.get(source)?.id ?? 0, index, position] as const),
      ),
    ),
  };
}

function symmetryOf(
  proved: readonly ProvedGroup[],
  sorts: Sorts,
  programs: readonly Program[],
  guess: Guess,
  context: Context,
): Symmetry {
  const { model, startup } = context;
  const members = proved.flatMap((group) => group.members);
  const groups = proved.map(({ members: own, roles }): Group => ({ first: members.indexOf(own[0]), size: own.length, roles }));
  const { blocks, ids } = new BlockBuilder(context, sorts, groups, members);
  const { starter, interleavedAt, writes, queues, processes } = startup;
  const removable = firstRemovable(context);
  const ending = groups.map(({ roles }) => roles.flat()).filter((pids) => pids.some((pid) => pid >= removable));
  const hasIds = (sort: Sort): boolean => sort.families.some((family) => members.some((member) => family.has(member)));
  const goesThroughIds = ({ ranges }: Program, { counter, head }: Pick<CountingLoop, "counter" | "head">): boolean =>
    hasIds(guess.sortOf(ranges.at(counter, head)));
  const idLoops = programs.flatMap((program) =>
    [...program.loops].flatMap(([loop, passes]) =>
      goesThroughIds(program, loop) ? [{ loop, passes: passes[program.pid ?? 0] }] : [],
    ),
  );
  const searches = [...new Set(idLoops.flatMap(({ loop, passes }) => (passes.stopsEarly ? [loop] : [])))].map(({ nodes }) =>
    [...nodes].flatMap(({ location }) => location.transitions.map(({ statement }) => statement)),
  );
  const rotates = programs.some((program) => [...program.rotations.keys()].some((rotation) => goesThroughIds(program, rotation)));
  const keepsPlaces = proved.every(({ proofs }) => proofs.every(([, pairing]) => pairing.keepsPlaces));
  const read = readByStartup(startup);
  // Members that exist from the start could be permuted between any two writes of the start-up, and not just the late ones.
  const hasActiveMember = groups.some(({ roles }) => roles.every(([pid]) => pid < model.initialProcesses.length));
  const writesAmongMembers = writes.some(({ isLate }) => isLate || hasActiveMember);
  const startsEvenly = proved.every(({ proofs }) => proofs.every(([, pairing]) => !pairing.changesStart));
  const starterHasIds = blocks.some(({ place }) =>
    place.kind === "global" ? place.variables.some((own) => read.has(own)) : "pids" in place && place.pids[0] === starter?.pid,
  );
  return {
    groups,
    members,
    sorts,
    blocks,
    ids,
    proctypes: processes.map(({ proctype }) => proctype.id),
    queues: queues.map(({ owner }, id) => ({ owner, index: id - queues.findIndex((queue) => queue.owner === owner) })),
    starter: starter && {
      ...starter,
      sortsEarly: interleavedAt !== undefined && !starterHasIds && !writesAmongMembers && startsEvenly && proved.every(isRising),
    },
    startsEvenly,
    firstRemovable: removable,
    lastExactRemoval: Math.min(processes.length, ...ending.flat()),
    keepsChoices: keepsPlaces && idLoops.length === 0 && !rotates,
    assumptions: { waits: [], searches, removals: [] },
    premises: classesOf(proved.flatMap(({ proofs }) => proofs.flatMap(([, pairing]) => [...pairing.premises]))),
    ...codeClasses(proved, programs, model),
  };
}

function analyse(context: Context, { ignoresStuttering, premises }: Latitude): Omit<FoundSymmetry, "model"> {
  const slots = new Slots();
  const processes = processPrograms(context, slots);
  const check = checkProgram(context, slots, premises);
  const guess = new Guess(context, slots, processes, check);
  const early = guess.roles.length > 0 ? whyStartsShow(context.model, context.startup, context.facts) : undefined;
  if (early || guess.roles.length === 0) return { obstacle: early };
  const plain = sortsOf(context, slots, guess, processes);
  const { groups: found, obstacle } = new GroupFinder(
    guess,
    new Prover(context, guess, plain, processes, check, ignoresStuttering),
  );

  // Sorting must not put a member with a process that is removed below one whose process is still there.
  const removable = firstRemovable(context);
  const leavesNoGap = (group: ProvedGroup): boolean => {
    const { length } = group.roles.filter((pids) => pids.some((pid) => pid >= removable));
    return length === 0 || (length <= MAX_REMOVABLE_ROLES && isRising(group));
  };
  const groups = found.filter(leavesNoGap);
  const programs = [...processes, check];
  const sorts = groups.length > 0 ? withLocations(plain, groups, programs, context) : undefined;
  const symmetry = sorts && symmetryOf(groups, sorts, programs, guess, context);
  const fits = symmetry && totalCells(symmetry.blocks) <= MAX_BLOCK_CELLS;
  return { symmetry: fits ? symmetry : undefined, obstacle };
}

function hasLookalikes(proctypes: readonly Proctype[]): boolean {
  const sizes = proctypes.map(({ locations, statements, locals }) =>
    [locations.length, statements.length, locals.variables.length].join(),
  );
  return new Set(sizes).size < sizes.length;
}

/** The sends in loops that would have no order, if only their channels always had room. */
function waitingSends(context: Context): Set<Location> {
  const nodes = context.startup.processes.flatMap(({ proctype }, pid) =>
    countingLoopsIn(context.graphOf(proctype.locations)).flatMap((loop) =>
      whyOrdered(loop, proctype, context) ? [] : waitsIn(loop, pid, context),
    ),
  );
  return new Set(
    nodes.map(({ location }) => location).filter(({ transitions }) => transitions.every(({ action }) => action.kind === "send")),
  );
}

export interface Latitude {
  readonly ignoresStuttering: boolean;
  /** Whether the search will test the `Assumptions`, and start again without them if they fail. */
  readonly mayAssume: boolean;
  /** Those of the model's conditions of which the check only asks whether they are ever true. */
  readonly premises: readonly Condition[];
}

/** The model must have only the check's claim and conditions as its properties. */
export function findSymmetry(model: Model, facts: Facts, latitude: Latitude): FoundSymmetry {
  const { ignoresStuttering, mayAssume } = latitude;
  const instances = new Instances(model);
  const existing = model.proctypes.filter((proctype) => instances.exists(proctype));
  const hasSeveral = existing.some((proctype) => instances.hasSeveral(proctype));
  if (!hasSeveral && !hasLookalikes(existing)) return { model };
  const possible = possibleStartupOf(model);
  const removals = possible instanceof Obstacle ? [] : earlyRemovals(possible);
  const mayJoin = ignoresStuttering && !(possible instanceof Obstacle) && (mayAssume || removals.length === 0);
  const started = mayJoin ? withAtomicStartup(model, possible, facts) : model;
  const startup = startupOf(started);
  const hasOneStarter = instances.runs.filter(({ size }) => size > 0).length === 1;
  if (startup instanceof Obstacle) return { model, obstacle: hasSeveral && hasOneStarter ? startup : undefined };
  const weights = started.proctypes.map(({ locations }) => weightOf(locations.flatMap(({ transitions }) => transitions)));
  if (startup.processes.reduce((sum, { proctype }) => sum + weights[proctype.id], 0) > MAX_WEIGHT) return { model };

  let context = new Context(started, facts, startup, mayAssume);
  const rewrite = (changed: Model): void => {
    if (changed !== context.model) context = new Context(changed, facts, startupOf(changed) as Startup, mayAssume);
  };
  const assuming = (symmetry: Symmetry, waits: Assumptions["waits"] = []): Symmetry => ({
    ...symmetry,
    assumptions: { ...symmetry.assumptions, waits, removals },
  });
  if (ignoresStuttering) rewrite(withAtomicLocalLoops(context));
  const certain = { ...analyse(context, latitude), model: context.model };
  const sends = mayAssume && certain.obstacle ? waitingSends(context) : new Set<Location>();
  if (sends.size > 0) {
    const { model: hopeful, waits } = withoutWaiting(context.model, sends);
    rewrite(hopeful);
    const { symmetry, obstacle } = analyse(context, latitude);
    if (symmetry && symmetry.members.length > (certain.symmetry?.members.length ?? 0))
      return { model: hopeful, symmetry: assuming(symmetry, waits), obstacle };
    // The sends are not the cause if there is no more symmetry without their waiting.
    certain.obstacle = obstacle ?? certain.obstacle;
  }
  return certain.symmetry ? { ...certain, symmetry: assuming(certain.symmetry) } : { ...certain, model };
}
