// Parts the members that look alike into those that are proved interchangeable.

import { Obstacle } from "../../analysis/startup.js";
import { append } from "../../model/lists.js";
import type { Location } from "../../model/model.js";
import type { Node } from "./flow-graph.js";
import type { Guess } from "./guess.js";
import type { Pairing } from "./match.js";
import type { Prover } from "./prover.js";
import { type Family, type Permutation, Sort } from "./sorts.js";

/** The search for groups ends after this many failures, and two more for each member. */
const SPARE_FAILURES = 32;

export interface ProvedGroup {
  readonly members: readonly number[];
  /** As in `Group`. */
  readonly roles: readonly (readonly number[])[];
  /** Permutations that generate all others. Unless they keep all places, they exchange the first member with each other in turn. */
  readonly proofs: readonly (readonly [Permutation, Pairing])[];
}

function cycleOf(members: readonly number[]): Permutation {
  return new Map(members.map((member, index) => [member, members[(index + 1) % members.length]]));
}

export class GroupFinder {
  readonly groups: ProvedGroup[] = [];
  /** Why the first two members that could not be exchanged differ. */
  obstacle?: Obstacle;
  private failuresLeft: number;
  /** By member, its pid in each of the guess's roles that it has. */
  private readonly pidsOf = new Map<number, number[]>();

  constructor(
    private readonly guess: Guess,
    private readonly prover: Prover,
  ) {
    const rolesOf = new Map<number, number[]>();
    for (const [role, programs] of guess.roles.entries()) {
      for (const { pid = 0 } of programs) {
        append(this.pidsOf, guess.memberOf[pid], pid);
        append(rolesOf, guess.memberOf[pid], role);
      }
    }
    const alike = new Map<string, number[]>();
    for (const [member, roles] of rolesOf) append(alike, roles.join(), member);
    this.failuresLeft = SPARE_FAILURES + 2 * rolesOf.size;
    for (let left of alike.values()) {
      while (left.length > 1) {
        const { members } = this.groupOfFirst(left);
        left = left.filter((member) => !members.includes(member));
      }
    }
  }

  /** Two proctypes may look alike by chance. */
  private isMeantAlike(members: readonly number[]): boolean {
    const own = this.guess.roles.find((role) => role.some(({ pid }) => pid === members[0])) ?? [];
    return own.length > 2 || own[0].proctype === own[1].proctype;
  }

  private attempt(members: readonly number[]): readonly [Permutation, Pairing] | undefined {
    if (this.failuresLeft <= 0) return undefined;
    const permutation = cycleOf(members);
    const outcome = this.prover.prove(permutation);
    if (!(outcome instanceof Obstacle)) return [permutation, outcome];
    this.failuresLeft--;
    if (members.length === 2 && this.isMeantAlike(members)) this.obstacle ??= outcome;
    return undefined;
  }

  private groupOfFirst([first, ...others]: readonly number[]): ProvedGroup {
    const members = [first];
    const proofs: (readonly [Permutation, Pairing])[] = [];
    for (const [index, other] of others.entries()) {
      const exchange = this.attempt([first, other]);
      if (!exchange) continue;
      members.push(other);
      proofs.push(exchange);
      // One exchange and one cycle generate every permutation.
      const rest = others.slice(index + 1);
      const cycle =
        members.length === 2 && rest.length > 1 && exchange[1].keepsPlaces ? this.attempt([...members, ...rest]) : undefined;
      if (!cycle?.[1].keepsPlaces) continue;
      members.push(...rest);
      proofs.push(cycle);
      break;
    }
    const pids = members.map((member) => this.pidsOf.get(member) as number[]);
    const roles = pids[0].map((_, role) => pids.map((own) => own[role])).sort(([mine], [theirs]) => mine - theirs);
    const group = { members, roles, proofs };
    if (members.length > 1) this.groups.push(group);
    return group;
  }
}

/**
 * How the groups permute the locations of these graphs, which are copies of each other. Only the `stored` ones count.
 * Gives nothing unless each of those belongs to at most one member.
 */
export function locationSort(
  graphs: readonly (readonly Node[])[],
  groups: readonly ProvedGroup[],
  isStored: (location: Location) => boolean,
): Sort | undefined {
  const nodes = graphs.flat().filter(({ location }) => isStored(location));
  const pairsIn = ({ nodes: paired }: Pairing): (readonly [number, number])[] =>
    nodes.flatMap((node) => (paired.has(node) ? [[node.index, (paired.get(node) as Node).index] as const] : []));
  const families = groups.flatMap(({ members, proofs }): Family[] => {
    const maps = proofs.map(([, pairing]) => new Map(pairsIn(pairing)));
    const isFirsts = ([from, to]: readonly [number, number]): boolean =>
      maps.length === 1 ? from < to : maps.every((map) => (map.get(from) ?? from) !== from);
    const rows = [...maps[0]].filter(isFirsts).map(([from]) => [from, ...maps.map((map) => map.get(from) as number)]);
    return rows.map((row) => new Map(row.map((location, index) => [members[index], location])));
  });
  const sort = new Sort(families);
  const agrees = ([permutation, pairing]: readonly [Permutation, Pairing]): boolean =>
    pairsIn(pairing).every(([from, to]) => sort.image(from, permutation) === to);
  const isDisjoint = sort.ids.size === families.reduce((count, { size }) => count + size, 0);
  return isDisjoint && groups.every(({ proofs }) => proofs.every(agrees)) ? sort : undefined;
}
