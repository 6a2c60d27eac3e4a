// Finds the processes that are interchangeable for a check. It guesses which values are ids (after Ip and Dill 1996), and proves each
// generator of the group by comparing the code with its permuted copy (after Donaldson and Miller 2005). See docs/symmetry.md.

import type { Facts } from "../../analysis/facts.js";
import { Instances } from "../../analysis/instances.js";
import { Obstacle, type Startup, startupOf } from "../../analysis/startup.js";
import type { Model, Proctype } from "../../model/model.js";
import { storedLocations } from "../../model/stored-locations.js";
import { BlockBuilder } from "./blocks.js";
import { withAtomicChoices } from "./choices.js";
import { Context } from "./context.js";
import { GroupFinder, locationSort, type ProvedGroup } from "./groups.js";
import { Guess } from "./guess.js";
import { firstRemovable, whyStartsShow } from "./lifetimes.js";
import { checkProgram, type Program, processPrograms } from "./programs.js";
import { Prover, sortsOf } from "./prover.js";
import { Slots } from "./slots.js";
import { NO_IDS, type Sort, type Sorts } from "./sorts.js";
import { type Group, MAX_BLOCK_CELLS, type Symmetry, totalCells } from "./tables.js";

/** A member's rank has a bit for each of its processes that can be removed. */
const MAX_REMOVABLE_ROLES = 5;

export interface FoundSymmetry {
  /** The model that it holds for. It has the same locations and guards. */
  readonly model: Model;
  readonly symmetry?: Symmetry;
  /** Why some processes that look alike are not interchangeable. */
  readonly obstacle?: Obstacle;
}

/** The sets that the pairs connect, without those of one. */
function classesOf<Item>(pairs: readonly (readonly [Item, Item])[]): Item[][] {
  const classes = new Map<Item, Item[]>();
  for (const [first, second] of pairs) {
    const [small, large] = [first, second].map((item) => classes.get(item) ?? [item]).sort((a, b) => a.length - b.length);
    if (first === second || small === large) continue;
    for (const item of small) large.push(item);
    for (const item of [large[0], ...small]) classes.set(item, large);
  }
  return [...new Set(classes.values())];
}

const isRising = ({ roles }: ProvedGroup): boolean =>
  roles.every((pids) => pids.every((pid, at) => at === 0 || pid > pids[at - 1]));

/** Gives nothing if the locations of some proctype cannot be permuted. */
function withLocations(
  sorts: Sorts,
  groups: readonly ProvedGroup[],
  programs: readonly Program[],
  { model }: Context,
): Sorts | undefined {
  if (groups.every(({ proofs }) => proofs.every(([, pairing]) => pairing.keepsPlaces))) return sorts;
  const stored = storedLocations(model);
  const copies = classesOf(
    groups.flatMap(({ roles }) =>
      roles.flatMap((pids) => pids.map((pid) => [programs[pids[0]].graph, programs[pid].graph] as const)),
    ),
  );
  const byProctype = new Map<Proctype | undefined, Sort>();
  for (const { proctype, graph } of programs) {
    const graphs = copies.find((own) => own.includes(graph)) ?? [graph];
    const sort = byProctype.get(proctype) ?? locationSort(graphs, groups, (location) => !proctype || stored.has(location));
    if (!sort) return undefined;
    byProctype.set(proctype, sort);
  }
  return { ...sorts, locationsOf: (proctype) => byProctype.get(proctype && model.proctypes[proctype.id]) ?? NO_IDS };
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
  const own = edges.filter(([{ source }]) => owners.get(source));
  // Which process is removed depends on the pids, and not on who is where.
  const steps = own.filter(([{ action }]) => action.kind !== "exit");
  const starts = groups.flatMap(({ roles }) => roles.map((pids) => pids.flatMap((pid) => model.firstMoves[pid] ?? [])));
  return {
    statements: [...classesOf(steps.map(([from, to]) => [from.transition.statement, to.transition.statement])), ...starts],
    transitions: classesOf(own.filter(([{ source }]) => !source.inDStep)).map((alike) =>
      alike.map(({ source, position }) => [owners.get(source)?.id ?? 0, source.index, position]),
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
  const { starter, interleavedAt, queues, processes } = startup;
  const removable = firstRemovable(context);
  const ending = groups.map(({ roles }) => roles.flat()).filter((pids) => pids.some((pid) => pid >= removable));
  const hasIds = (sort: Sort): boolean => sort.families.some((family) => members.some((member) => family.has(member)));
  const goesThroughIds = ({ loops, ranges }: Program): boolean =>
    [...loops.keys()].some(({ counter, head }) => hasIds(guess.sortOf(ranges.at(counter, head))));
  const keepsPlaces = proved.every(({ proofs }) => proofs.every(([, pairing]) => pairing.keepsPlaces));
  const starterHasIds = blocks.some(({ place }) => "pids" in place && place.pids[0] === starter?.pid);
  return {
    groups,
    members,
    sorts,
    blocks,
    ids,
    proctypes: processes.map(({ proctype }) => proctype.id),
    queues: queues.map(({ owner }, id) => ({ owner, index: id - queues.findIndex((queue) => queue.owner === owner) })),
    starter: starter && { ...starter, sortsEarly: interleavedAt !== undefined && !starterHasIds && proved.every(isRising) },
    firstRemovable: removable,
    lastExactRemoval: Math.min(processes.length, ...ending.flat()),
    keepsChoices: keepsPlaces && !programs.some(goesThroughIds),
    ...codeClasses(proved, programs, model),
  };
}

function analyse(context: Context, ignoresStuttering: boolean): Omit<FoundSymmetry, "model"> {
  const slots = new Slots();
  const processes = processPrograms(context, slots);
  const check = checkProgram(context, slots);
  const guess = new Guess(context, slots, processes, check);
  const early = guess.roles.length > 0 ? whyStartsShow(processes, context) : undefined;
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

/** The model must have only the check's claim and conditions as its properties. */
export function findSymmetry(model: Model, facts: Facts, ignoresStuttering: boolean): FoundSymmetry {
  const instances = new Instances(model);
  const existing = model.proctypes.filter((proctype) => instances.exists(proctype));
  const hasSeveral = existing.some((proctype) => instances.hasSeveral(proctype));
  if (!hasSeveral && !hasLookalikes(existing)) return { model };
  const startup = startupOf(model);
  if (startup instanceof Obstacle) return { model, obstacle: hasSeveral ? startup : undefined };

  const plain = new Context(model, facts, startup);
  const joined = ignoresStuttering ? withAtomicChoices(plain) : model;
  const context = joined === model ? plain : new Context(joined, facts, startupOf(joined) as Startup);
  const found = analyse(context, ignoresStuttering);
  return { ...found, model: found.symmetry ? joined : model };
}
