// Filters each transition's accesses down to those that can conflict with another process's, or are visible to the check.
import { append } from "../model/lists.js";
import type { Model, Proctype, Transition } from "../model/model.js";
import { type Access, type Accesses, AccessFinder } from "./accesses.js";
import { endlessLoopsAmong } from "./endless-loops.js";
import type { Facts } from "./facts.js";
import { Instances } from "./instances.js";
import { type Edge, edgesOf } from "./loops.js";
import type { Observer } from "./observer.js";
import { ProcessUses } from "./process-uses.js";
import { actionsIn } from "./queries.js";
import { Obstacle, startupOf } from "./startup.js";

/** The cells of a resource that one proctype reads and writes through one kind of index. */
interface Use {
  readonly proctype?: Proctype;
  /** Present if the cell is the pid plus this. */
  readonly pidOffset?: number;
  reads: bigint;
  writes: bigint;
}

export function allOf({ guard, blocked, effect, unblocks }: Accesses): Access[] {
  return [...guard.flatMap(({ reads }) => reads), ...blocked, ...effect, ...unblocks];
}

export class Conflicts {
  readonly instances: Instances;
  readonly observed: readonly Access[];
  /** The transitions that may not be reordered with the steps of other processes, whatever they access. */
  readonly pinned = new Set<Transition>();
  /** Whether fairness may have added some. */
  heedsBlocking = false;
  private readonly accesses = new Map<Transition, Accesses>();
  private readonly uses = new Map<string, Use[]>();
  private readonly byProcess?: ProcessUses;

  /** No two locations of the model may share a transition. */
  constructor(
    readonly model: Model,
    readonly facts: Facts,
    readonly observer: Observer,
    readonly hasPriorities: boolean,
  ) {
    this.instances = new Instances(model);
    const finder = new AccessFinder(model, facts, observer, this.instances, hasPriorities);
    const found = model.proctypes.flatMap((proctype) =>
      edgesOf(proctype).map(({ source, transition }) => ({
        proctype,
        source,
        transition,
        accesses: finder.of(proctype, source, transition),
      })),
    );
    const startup = startupOf(model);
    if (!(startup instanceof Obstacle))
      this.byProcess = new ProcessUses(startup, model.initialProcesses.length, this.instances.written);
    for (const access of finder.observed) this.addUse(access);
    for (const { proctype, source, accesses } of found) {
      model.checkpoint();
      if (this.instances.exists(proctype)) for (const access of allOf(accesses)) this.addUse(access, proctype, source);
    }
    for (const { proctype, transition, accesses } of found) {
      model.checkpoint();
      const conflicting = (list: readonly Access[]): Access[] => list.filter((access) => this.hasConflict(access, proctype));
      // Unless another process uses the same end of its channel, a process that waits there is blocked or ready for good in the end.
      const isContended = (access: Access): boolean =>
        access.cellById !== undefined && this.hasConflict({ ...access, writes: false }, proctype);
      const flickers = observer.seesBlocking && accesses.effect.some(isContended);
      this.heedsBlocking ||= flickers || (observer.seesBlocking && facts.channels.mayRendezvous(transition.action));
      this.accesses.set(transition, {
        guard: accesses.guard.map(({ reads, test }) => ({ reads: conflicting(reads), test })),
        blocked: conflicting(accesses.blocked),
        effect: conflicting(flickers ? [...accesses.effect, ...accesses.blocked] : accesses.effect),
        unblocks: conflicting(accesses.unblocks),
      });
      if (this.isPinned(proctype, transition)) this.pinned.add(transition);
    }
    this.observed = finder.observed.filter((access) => this.hasConflict(access));
    for (const proctype of model.proctypes)
      for (const { transition } of this.endlessAtomicLoops(proctype)) this.pinned.add(transition);
  }

  of(transition: Transition): Accesses {
    this.model.checkpoint();
    const accesses = this.accesses.get(transition);
    if (!accesses) throw new Error("this transition is not from the analysed model");
    return accesses;
  }

  /** Gives a rewritten transition the accesses of its original. */
  alias(copy: Transition, original: Transition): void {
    this.accesses.set(copy, this.of(original));
    if (this.pinned.has(original)) this.pinned.add(copy);
  }

  /** Whether the process may move again before the next stored state: in an `atomic`, or as the receiver of a further rendezvous. */
  continuesStep({ locations }: Proctype, { keepsControl, action, target }: Transition): boolean {
    const { channels } = this.facts;
    this.model.checkpoint();
    return (
      keepsControl ||
      (action.kind === "send" && channels.mayRendezvous(action) && channels.listenersAt(locations[target]).length > 0)
    );
  }

  /** The edges of the loops that a process may go round for ever with no state stored. */
  private endlessAtomicLoops(proctype: Proctype): Edge[] {
    const holding = edgesOf(proctype).filter(({ transition }) => this.continuesStep(proctype, transition));
    return endlessLoopsAmong(holding, this.facts.ranges)
      .filter((loop) => loop.some(({ transition }) => transition.keepsControl))
      .flat();
  }

  private isPinned({ provided }: Proctype, transition: Transition): boolean {
    const { model, observer } = this;
    const { channels, hazards } = this.facts;
    // A new process that listens can take part in the very step that starts it.
    const started = this.instances.startedBy(transition);
    if (started.some((id) => channels.listenersAt(model.proctypes[id].locations[0]).length > 0)) return true;
    // A new process of higher priority disables the others.
    if (this.hasPriorities && started.length > 0) return true;
    if (!observer.ordersFailures) return false;
    const asserts = actionsIn(transition.action).some(({ kind }) => kind === "assert");
    return asserts || hazards.mayFail(transition.action) || (provided !== undefined && hazards.of(provided) !== undefined);
  }

  private pidOffsetOf({ index, cellById }: Access): number | undefined {
    return index && !cellById ? this.instances.pidOffsetOf(index) : undefined;
  }

  private addUse(access: Access, proctype?: Proctype, source?: number): void {
    this.byProcess?.add(access, proctype, source);
    const pidOffset = proctype && this.pidOffsetOf(access);
    let use = this.uses.get(access.resource)?.find((other) => other.proctype === proctype && other.pidOffset === pidOffset);
    if (!use) {
      use = { proctype, pidOffset, reads: 0n, writes: 0n };
      append(this.uses, access.resource, use);
    }
    if (access.writes) use.writes |= access.cells;
    else use.reads |= access.cells;
  }

  private hasConflict(access: Access, proctype?: Proctype): boolean {
    const pidOffset = proctype && this.pidOffsetOf(access);
    const byText = (this.uses.get(access.resource) ?? []).some((use) => {
      if (use.proctype === proctype && !(proctype && this.instances.hasSeveral(proctype))) return false;
      // Two processes that are alive together have different pids.
      if (pidOffset !== undefined && use.pidOffset === pidOffset) return false;
      return ((access.writes ? use.reads | use.writes : use.writes) & access.cells) !== 0n;
    });
    return byText && (!proctype || (this.byProcess?.hasConflict(access, proctype) ?? true));
  }
}
