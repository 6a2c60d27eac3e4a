// Guesses which processes are alike, and which values are their ids. Nothing here need be right, since each permutation is then proved.

import { memoize } from "../../../text/memoize.js";
import { append } from "../../model/lists.js";
import type { Proctype, Variable } from "../../model/model.js";
import type { Context } from "./context.js";
import type { Program } from "./programs.js";
import { lengthsOf, type Slot, type Slots } from "./slots.js";
import { type Family, MAX_ID_SPAN, NO_IDS, Sort } from "./sorts.js";
import type { Term } from "./terms.js";

/** Larger arrays are not searched for ids. */
const MAX_TABLE_CELLS = 4096;
const TABLE_ROUNDS = 2;

function shapeOf(term: Term): string {
  if (term.kind === "constant") return "#";
  if (term.kind === "flow") return shapeOf(term.source);
  return term.name === "range" ? "" : `${term.name}(${term.operands.map(shapeOf)})`;
}

/** Parts the processes of one proctype by an argument that only some have in common, as `kind` in `run P(kind, id)`. */
function splitByArguments(programs: readonly Program[], context: Context): (readonly Program[])[] {
  const splits = (programs[0].proctype?.parameters ?? []).map(({ variable }) => {
    const parts = new Map<number | undefined, Program[]>();
    for (const program of programs) append(parts, context.startup.processes[program.pid ?? 0].values.get(variable)?.[0], program);
    return [...parts.values()];
  });
  const [best] = splits.filter(({ length }) => length > 1).sort((first, second) => first.length - second.length);
  const hasId = splits.some(({ length }) => length === programs.length);
  return best && !hasId ? best.flatMap((part) => splitByArguments(part, context)) : [programs];
}

/** A role is the processes of one proctype, or those of proctypes that have one each and differ only in names and constants. */
function rolesAmong(programs: readonly Program[], context: Context): (readonly Program[])[] {
  const byProctype = new Map<Proctype | undefined, Program[]>();
  for (const program of programs) append(byProctype, program.proctype, program);
  const copies = new Map<string, Program[]>();
  const roles: (readonly Program[])[] = [];
  for (const own of byProctype.values()) {
    const [{ graph, edgeTerms, leaves }] = own;
    const edgesText = (): string =>
      edgeTerms.map((terms, node) => terms.map((term, at) => shapeOf(term) + graph[node].edges[at].target.index)).join(";");
    if (own.length > 1) roles.push(...splitByArguments(own, context));
    else append(copies, `${leaves.length} ${edgesText()}`, own[0]);
  }
  return [...roles, ...copies.values()].filter(({ length }) => length > 1).sort((first, second) => second.length - first.length);
}

export class Guess {
  readonly roles: readonly (readonly Program[])[];
  /** By pid, the member that the process is part of. */
  readonly memberOf: number[];
  private readonly families = new Map<Slot, Family[]>();
  private readonly sorts = new Map<string, Sort>();

  constructor(
    context: Context,
    private readonly slots: Slots,
    processes: readonly Program[],
    check: Program,
  ) {
    this.roles = rolesAmong(processes, context);
    this.memberOf = processes.map((_, pid) => pid);
    const aligned = this.roles.filter((role) => role.every(({ leaves }) => leaves.length === role[0].leaves.length));
    for (const [first, ...others] of aligned)
      for (const { leaves } of others)
        for (const [index, { slot }] of first.leaves.entries()) if (slot) leaves[index].slot?.join(slot);
    for (const { leaves } of [...processes, check])
      for (const leaf of leaves) if (leaf.kind === "flow" && leaf.slot) leaf.sink.slot?.join(leaf.slot, leaf.offset);

    for (const role of this.roles) this.add(slots.pids, new Map(role.map(({ pid = 0 }) => [pid, pid])));
    for (const role of aligned) {
      context.model.checkpoint();
      for (const [index, first] of role[0].leaves.entries()) {
        if (first.kind !== "constant" || !first.slot) continue;
        const constantIn = ({ leaves }: Program): number =>
          leaves[index].kind === "constant" ? leaves[index].value : first.value;
        if (constantIn(role[1]) !== first.value)
          this.add(first.slot, new Map(role.map((own) => [own.pid ?? 0, constantIn(own)])));
      }
    }
    const { globals, processes: started } = context.startup;
    for (let round = 0; round < TABLE_ROUNDS; round++)
      for (const values of [globals, ...started.map((process) => process.values)])
        for (const [variable, cells] of values)
          if (cells.length > 1 && cells.length <= MAX_TABLE_CELLS && !context.matrices.has(variable))
            this.follow(variable, cells);
  }

  /** Equal sorts are one object. */
  sortOf(slot: Slot | undefined): Sort {
    return slot ? this.knownSort(slot) : NO_IDS;
  }

  private readonly knownSort = memoize((slot: Slot): Sort => {
    const [root, offset] = slot.find();
    const shared = this.shiftedSorts(root);
    const sort = shared.get(offset) ?? this.newSort(slot);
    shared.set(offset, sort);
    return sort;
  });

  private readonly shiftedSorts = memoize((_: Slot) => new Map<number, Sort>());

  private newSort(slot: Slot): Sort {
    const families = this.familiesOf(slot).map(
      (family) => new Map([...family].map(([pid, value]) => [this.memberOf[pid], value])),
    );
    const sort = families.length > 0 ? new Sort(families) : NO_IDS;
    if (!this.sorts.has(sort.key)) this.sorts.set(sort.key, sort);
    return this.sorts.get(sort.key) as Sort;
  }

  /** By pid, rather than by member. */
  private familiesOf(slot: Slot): Family[] {
    const [root, offset] = slot.find();
    return (this.families.get(root) ?? []).map((family) => new Map([...family].map(([pid, value]) => [pid, value + offset])));
  }

  /** If another role has these values already, the processes with equal ones become one member. */
  private add(slot: Slot, family: Family): void {
    const [root, offset] = slot.find();
    const pidOf = new Map([...family].map(([pid, value]) => [value - offset, pid]));
    const isName = root === this.slots.names.find()[0];
    if (pidOf.size < family.size || (!isName && [...pidOf.keys()].some((value) => Math.abs(value) > MAX_ID_SPAN / 2))) return;
    const rival = this.families.get(root)?.find((other) => [...other.values()].some((value) => pidOf.has(value)));
    if (!rival) append(this.families, root, new Map([...pidOf].map(([value, pid]) => [pid, value])));
    if (!rival) return;
    const { memberOf } = this;
    const members = new Set([...rival.keys()].map((pid) => memberOf[pid]));
    if ([...family.keys()].some((pid) => members.has(memberOf[pid]))) return;
    for (const [other, value] of rival) {
      const joining = memberOf[pidOf.get(value) ?? other];
      for (const [pid, member] of memberOf.entries()) if (member === joining) memberOf[pid] = memberOf[other];
    }
  }

  /** An array that starts with a different value for each id, as one of channels does, leads from ids to ids in both directions. */
  private follow(variable: Variable, cells: ArrayLike<number>): void {
    const all = Array.from(cells);
    if (all.every((value) => value === all[0])) return;
    const values = this.slots.valuesOf(variable);
    let stride = variable.cells;
    for (const [dimension, length] of lengthsOf(variable).entries()) {
      stride /= length;
      const step = stride;
      const indexOf = (cell: number): number => Math.floor(cell / step) % length;
      const indexes = this.slots.indexesOf(variable)[dimension];
      const mapped = (family: Family, map: (value: number) => number): Family =>
        new Map([...family].map(([pid, id]) => [pid, map(id)]));
      for (const family of this.familiesOf(values))
        if ([...family.values()].every((value) => all.includes(value)))
          this.add(
            indexes,
            mapped(family, (value) => indexOf(all.indexOf(value))),
          );
      for (const family of this.familiesOf(indexes).filter((own) =>
        [...own.values()].every((index) => index >= 0 && index < length),
      ))
        for (const first of all.keys())
          if (indexOf(first) === 0)
            this.add(
              values,
              mapped(family, (index) => all[first + index * step]),
            );
    }
  }
}
