// Cuts the state into the blocks of cells that the generated code permutes.

import type { Variable } from "../../model/model.js";
import type { Context } from "./context.js";
import { lengthsOf } from "./slots.js";
import { NO_IDS, type Sort, type Sorts } from "./sorts.js";
import { type Block, type Group, type IdTable, type Place, POSITION_BITS } from "./tables.js";

/** Values that are permuted among each other, by the member of `group`, or one value that stays. */
interface Orbit {
  readonly group?: Group;
  readonly values: readonly number[];
}

const countTo = (length: number): number[] => Array.from({ length }, (_, index) => index);

export class BlockBuilder {
  readonly blocks: Block[] = [];
  /** No code may be 0, so the first family starts past every position. */
  readonly ids: number[] = [];
  private readonly tables = new Map<Sort, IdTable | undefined>();

  constructor(
    private readonly context: Context,
    private readonly sorts: Sorts,
    private readonly groups: readonly Group[],
    private readonly members: readonly number[],
  ) {
    const { model, startup } = context;
    this.ids.push(...members.map(() => 0));
    for (const { group, values } of this.orbitsOf(
      sorts.names,
      model.globals.variables.map(({ id }) => id),
    )) {
      const variables = values.map((id) => model.variables[id]);
      const sort = sorts.valuesOf(variables[0]);
      if (sort) this.addVariable({ kind: "global", variables }, group, variables[0], { tables: this.tablesOf([sort]) });
    }
    for (const { group, values: pids } of this.orbitsOf(sorts.pids, countTo(startup.processes.length)))
      this.addFrames(pids, group);
    const others = startup.queues.flatMap(({ channel }, index) => (sorts.matrices.has(channel.variable) ? [] : [index + 1]));
    for (const { group, values } of this.orbitsOf(sorts.channels, others)) this.addQueues(values, { owner: group, axes: [] });
    for (const [variable, ids] of sorts.matrices)
      for (const { axes, offsets } of this.shapesOf(variable))
        for (const first of offsets) this.addQueues(ids.slice(first), { axes });
    this.add({ place: { kind: "claim" }, axes: [], offsets: [0], tables: this.tablesOf([sorts.locationsOf(undefined)]) });
  }

  private familiesOf(sort: Sort): Required<Orbit>[] {
    return sort.families.flatMap((family) =>
      this.groups.flatMap((group) => {
        const values = this.members.slice(group.first, group.first + group.size).flatMap((member) => family.get(member) ?? []);
        return values.length > 0 ? [{ group, values }] : [];
      }),
    );
  }

  private orbitsOf(sort: Sort, all: readonly number[]): Orbit[] {
    const left = new Set(all);
    const families = this.familiesOf(sort).filter(({ values }) => values.every((value) => left.delete(value)));
    return [...families, ...[...left].map((value) => ({ values: [value] }))];
  }

  private tableOf(sort: Sort): IdTable | undefined {
    if (this.tables.has(sort)) return this.tables.get(sort);
    const codes = new Map<number, number>();
    for (const { group, values } of this.familiesOf(sort)) {
      const base = this.ids.push(...values) - values.length - group.first;
      for (const [index, value] of values.entries()) codes.set(value, (base << POSITION_BITS) | (group.first + index));
    }
    const min = Math.min(...codes.keys());
    const table =
      codes.size > 0
        ? { min, codes: countTo(Math.max(...codes.keys()) - min + 1).map((at) => codes.get(min + at) ?? 0) }
        : undefined;
    this.tables.set(sort, table);
    return table;
  }

  private tablesOf(sorts: readonly Sort[]): IdTable[] {
    return [...new Set(sorts.flatMap((sort) => this.tableOf(sort) ?? []))];
  }

  private add(block: Block): void {
    if (block.offsets.length > 0 && (block.owner || block.axes.length > 0 || block.tables.length > 0)) this.blocks.push(block);
  }

  /** One that no step writes is left out, since a permutation keeps the values that it starts with. */
  private addVariable(place: Place, owner: Group | undefined, variable: Variable, ids: Pick<Block, "tables" | "tableAt">): void {
    if (this.context.written.has(variable))
      for (const shape of this.shapesOf(variable)) this.add({ place, owner, ...shape, ...ids });
  }

  private shapesOf(variable: Variable): Pick<Block, "axes" | "offsets">[] {
    let shapes: Pick<Block, "axes" | "offsets">[] = [{ axes: [], offsets: [0] }];
    let stride = variable.cells;
    for (const [dimension, length] of lengthsOf(variable).entries()) {
      stride /= length;
      const orbits = this.orbitsOf(this.sorts.indexesOf(variable)[dimension], countTo(length));
      const scaled = (indexes: readonly number[]): number[] => indexes.map((index) => index * stride);
      const fixed = scaled(orbits.flatMap(({ group, values }) => (group ? [] : values)));
      shapes = shapes.flatMap(({ axes, offsets }) => [
        { axes, offsets: offsets.flatMap((offset) => fixed.map((more) => offset + more)) },
        ...orbits.flatMap(({ group, values }) =>
          group ? [{ axes: [...axes, { group, offsets: scaled(values) }], offsets }] : [],
        ),
      ]);
    }
    return shapes;
  }

  private addFrames(pids: readonly number[], owner: Group | undefined): void {
    const { proctype } = this.context.startup.processes[pids[0]];
    const locations = this.tablesOf([this.sorts.locationsOf(proctype)]);
    this.add({ place: { kind: "location", pids }, owner, axes: [], offsets: [0], tables: locations });
    for (const [index, variable] of proctype.locals.variables.entries()) {
      const sorts = proctype.locations.map((_, location) => this.sorts.valuesOf(variable, location));
      const own = sorts.map((sort) => this.tableOf(sort ?? NO_IDS));
      const tables = [...new Set(own.flatMap((table) => table ?? []))];
      const tableAt = own.map((table) => (table ? tables.indexOf(table) : -1));
      if (sorts.some(Boolean)) this.addVariable({ kind: "local", pids, index }, owner, variable, { tables, tableAt });
    }
  }

  private addQueues(channels: readonly number[], members: Pick<Block, "owner" | "axes">): void {
    const { type } = this.context.startup.queues[channels[0] - 1].channel;
    if (type.capacity === 0) return;
    this.add({ place: { kind: "queue", channels }, ...members, offsets: [0], tables: [] });
    for (const [field, sort] of this.sorts.fieldsOf(type).entries())
      this.add({
        place: { kind: "queue", channels, field },
        ...members,
        offsets: countTo(type.capacity),
        tables: this.tablesOf([sort]),
      });
  }
}
