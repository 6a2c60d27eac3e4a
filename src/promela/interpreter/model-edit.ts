// How the statements and processes of a trail's model correspond to those of the model as it is now.

import type { Model, Proctype, Statement, Transition } from "../model/model.js";
import { allTransitions } from "../model/traverse.js";
import { matchStatements, type Outline, outlineOfProctype, type ProctypeOutline } from "./outline.js";

export interface ProctypeEdit {
  readonly old: ProctypeOutline;
  /** For each old statement, what takes its step now. One that lies in a `d_step` now has that `d_step`. */
  readonly counterparts: readonly (Statement | undefined)[];
}

export class ModelEdit {
  /** Whether any statement is as it was. If not, the trail is another model's. */
  readonly hasCommonText: boolean;
  private readonly edits = new Map<Proctype, ProctypeEdit>();
  private readonly kept = new Set<Statement>();
  private readonly initialPids: readonly (number | undefined)[];

  constructor(
    private readonly outline: Outline,
    private readonly model: Model,
  ) {
    const isGone = ({ name }: ProctypeOutline): boolean => !model.proctypes.some((proctype) => proctype.name === name);
    let common = 0;
    for (const proctype of model.proctypes) {
      const renamed = [outline.proctypes[proctype.id]].find((old) => old && isGone(old));
      const old = outline.proctypes.find(({ name }) => name === proctype.name) ?? renamed;
      if (old) common += this.match(old, proctype);
    }
    const total = outline.proctypes.reduce((sum, { statements }) => sum + statements.filter((text) => text !== "}").length, 0);
    this.hasCommonText = common > 0 || (total <= 1 && !outline.proctypes.some(isGone));
    const free = [...model.initialProcesses.keys()];
    this.initialPids = outline.initial.map((index) => {
      const at = free.findIndex((pid) => this.edits.get(model.initialProcesses[pid])?.old === outline.proctypes[index]);
      return at < 0 ? undefined : free.splice(at, 1)[0];
    });
  }

  /** Gives how many statements are unchanged. */
  private match(old: ProctypeOutline, proctype: Proctype): number {
    const { statements } = outlineOfProctype(proctype);
    const dSteps = new Map<Statement, Statement>();
    for (const { action, statement } of allTransitions(proctype.locations))
      if (action.kind === "d_step") for (const inner of allTransitions(action.body)) dSteps.set(inner.statement, statement);
    const matches = matchStatements(old.statements, statements);
    const counterparts = matches.map((index) =>
      index === undefined ? undefined : (dSteps.get(proctype.statements[index]) ?? proctype.statements[index]),
    );
    for (const statement of counterparts) if (statement) this.kept.add(statement);
    this.edits.set(proctype, { old, counterparts });
    return old.statements.filter((text, at) => text !== "}" && text === statements[matches[at] ?? -1]).length;
  }

  /** Undefined for a proctype that is new. */
  editOf(proctype: Proctype): ProctypeEdit | undefined {
    return this.edits.get(proctype);
  }

  /** Active processes that were added or removed shift the others. Undefined if this one was removed. */
  pidOf(old: number): number | undefined {
    const { length } = this.outline.initial;
    return old < length ? this.initialPids[old] : old - length + this.model.initialProcesses.length;
  }

  isNew({ statement }: Transition): boolean {
    return !this.kept.has(statement);
  }

  /** Whether new statements alone lead from a location to one at which this statement can be taken. */
  leadsTo({ locations }: Proctype, start: number, wanted: Statement): boolean {
    const reached = new Set([start]);
    for (const location of reached) {
      for (const transition of locations[location].transitions) {
        if (transition.statement === wanted) return true;
        if (this.isNew(transition)) reached.add(transition.target);
      }
    }
    return false;
  }
}
