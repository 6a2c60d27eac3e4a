// The tables from which generated code finds, in each state, a stubborn set of processes (Valmari 1990): those whose next
// steps are independent of all that the others can still do. A step is all that happens between two stored states.

import type { Access } from "../analysis/accesses.js";
import { allOf, type Conflicts } from "../analysis/conflicts.js";
import { isDeterministic } from "../analysis/determinism.js";
import { edgesOf, loopsAmong, reachableBits } from "../analysis/loops.js";
import { prioritiesIn } from "../analysis/priorities.js";
import { binary, openersOf } from "../analysis/queries.js";
import type { Expression, Model, Proctype, Transition, Variable } from "../model/model.js";
import { writtenBy } from "../model/traverse.js";
import { areDependent, BitMap, FootprintPacker, type Packed, writesTo } from "./footprints.js";
import { stickyTransitions } from "./proviso.js";
import type { Footprint, MoveFootprint, ProctypeFootprints, StubbornTables } from "./reductions.js";

const union = (all: readonly Packed[]): Packed => all.reduce((first, second) => first | second, 0n);
const transitionsOf = ({ locations }: Proctype): Transition[] => locations.flatMap(({ transitions }) => transitions);

export class StubbornTableBuilder {
  private readonly map: BitMap;
  private readonly packers: readonly FootprintPacker[];
  private readonly observed: Packed;
  /** By proctype: the footprint of a process's whole life, with no index resolved. */
  private readonly lifetimes: readonly Packed[];
  /** The footprint of each transition. Only indexes that never change are resolved. */
  private readonly own = new Map<Transition, Packed>();
  /** By proctype and location: the footprint of the rest of a step that passes there. */
  private readonly tails: readonly (readonly Packed[])[];
  private readonly dependent = new Set<Transition>();
  private readonly sticky: ReadonlySet<Transition>;

  /** `model` is that of `conflicts`, perhaps with merged steps. */
  constructor(
    private readonly model: Model,
    private readonly conflicts: Conflicts,
  ) {
    const { proctypes } = model;
    const accesses = proctypes.map((proctype) =>
      transitionsOf(proctype).flatMap((transition) => allOf(conflicts.of(transition))),
    );
    const map = new BitMap([...conflicts.observed, ...accesses.flat()]);
    const anyOf = (list: readonly Access[]): Packed => union(list.map((access) => map.anyOf(access)));
    this.map = map;
    this.packers = proctypes.map(() => new FootprintPacker(map));
    this.observed = anyOf(conflicts.observed);
    this.lifetimes = proctypes.map((proctype) =>
      anyOf(transitionsOf(proctype).flatMap((transition) => this.accessesAhead(transition))),
    );
    this.tails = proctypes.map((proctype) => {
      for (const transition of transitionsOf(proctype))
        this.own.set(transition, this.packSteady(proctype, this.accessesAhead(transition)));
      const whole = (transition: Transition): Packed =>
        (this.own.get(transition) ?? 0n) | this.packSteady(proctype, conflicts.of(transition).blocked);
      return reachableBits(proctype, whole, (transition) => conflicts.continuesStep(proctype, transition));
    });
    const pinned = this.findDependent();
    this.sticky = stickyTransitions(model, conflicts.facts, conflicts.observer.loseMessages, pinned, (transition) =>
      this.dependent.has(transition),
    );
  }

  get tables(): StubbornTables {
    return {
      words: this.map.words,
      observed: this.observed,
      proctypes: this.model.proctypes.map((proctype) => this.footprintsOf(proctype)),
    };
  }

  private accessesAhead(transition: Transition): Access[] {
    return allOf({ ...this.conflicts.of(transition), blocked: [] });
  }

  private packSteady({ id }: Proctype, accesses: readonly Access[]): Packed {
    return this.packers[id].pack(accesses, (variable) => !this.conflicts.instances.written.has(variable));
  }

  private tailOf(proctype: Proctype, transition: Transition): Packed {
    return this.conflicts.continuesStep(proctype, transition) ? this.tails[proctype.id][transition.target] : 0n;
  }

  /** Those whose processes may move while one of this proctype is ready to. */
  private rivalsOf(proctype: Proctype, priorities: readonly (readonly number[])[]): Proctype[] {
    const own = priorities[proctype.id];
    const others = this.model.proctypes.filter((other) => other !== proctype || this.conflicts.instances.hasSeveral(proctype));
    const having = (test: (priority: number) => boolean): Proctype[] => others.filter(({ id }) => priorities[id].some(test));
    return having((priority) => own.includes(priority)).length > 0
      ? having((priority) => own.some((mine) => priority >= mine))
      : [];
  }

  /** Marks the steps that depend on one that another process may repeat. Gives those that are pinned or always visible. */
  private findDependent(): Set<Transition> {
    const { model, conflicts, own } = this;
    const pinned = new Set(conflicts.pinned);
    const onLoops = model.proctypes.map((proctype) => loopsAmong(edgesOf(proctype)).flat());
    const repeated = onLoops.map((edges) => union(edges.map(({ transition }) => own.get(transition) ?? 0n)));
    const priorities = prioritiesIn(model, conflicts.instances);
    for (const proctype of model.proctypes) {
      const others = union(this.rivalsOf(proctype, priorities).map(({ id }) => repeated[id]));
      for (const { transitions } of proctype.locations) {
        const firstReads = union(
          transitions.map((transition) => this.packSteady(proctype, conflicts.of(transition).guard[0].reads)),
        );
        for (const transition of transitions) {
          const step =
            this.packSteady(proctype, allOf({ ...conflicts.of(transition), blocked: [], unblocks: [] })) |
            this.tailOf(proctype, transition);
          if (writesTo(this.packSteady(proctype, conflicts.of(transition).effect), this.observed)) pinned.add(transition);
          if (areDependent(step | firstReads, others | this.observed)) this.dependent.add(transition);
        }
      }
    }
    return pinned;
  }

  private footprintsOf(proctype: Proctype): ProctypeFootprints {
    const { conflicts, sticky } = this;
    const { channels } = conflicts.facts;
    const { locations } = proctype;
    const continuesStep = (transition: Transition): boolean => conflicts.continuesStep(proctype, transition);
    /** Whether a step that starts with a transition may take one of these. */
    const reaches = (wanted: ReadonlySet<Transition>): ((transition: Transition) => boolean) => {
      const from = reachableBits(proctype, (transition) => BigInt(wanted.has(transition)), continuesStep);
      return (transition) => continuesStep(transition) && from[transition.target] !== 0n;
    };
    const mayRendezvous = (transition: Transition): boolean =>
      openersOf(transition).some(({ action }) => channels.mayRendezvous(action));
    const held = new Set(
      transitionsOf(proctype).flatMap((transition) => (continuesStep(transition) ? locations[transition.target] : [])),
    );
    const choices = [...held].flatMap((at) => (at.transitions.some(mayRendezvous) || !isDeterministic(at) ? at.transitions : []));
    const [reachesSticky, branchesLater] = [reaches(sticky), reaches(new Set(choices))];
    const moves = locations.map(({ transitions }) =>
      transitions.map((transition): MoveFootprint => {
        const move = this.moveOf(proctype, transition);
        const step = sticky.has(transition) || reachesSticky(transition) ? undefined : move.step;
        return { ...move, step, branches: branchesLater(transition), mayRendezvous: mayRendezvous(transition) };
      }),
    );
    const ahead = (transition: Transition): Packed =>
      (this.own.get(transition) ?? 0n) | union(conflicts.instances.startedBy(transition).map((id) => this.lifetimes[id]));
    return {
      moves,
      future: reachableBits(proctype, ahead, () => true).map((packed) => this.packers[proctype.id].unpack(packed)),
      eager: locations.map(
        ({ transitions }, at) =>
          !transitions.some(mayRendezvous) &&
          moves[at].some(({ step, branches }, index) => step && !branches && !this.dependent.has(transitions[index])),
      ),
    };
  }

  private moveOf(proctype: Proctype, transition: Transition): Pick<MoveFootprint, "guard" | "blocked" | "step"> {
    const { guard, blocked, effect } = this.conflicts.of(transition);
    const { written } = this.conflicts.instances;
    const packer = this.packers[proctype.id];
    const { action } = transition;
    const changed = action.kind === "assign" ? [] : writtenBy(action);
    const isOwn = (variable: Variable): boolean => variable.owner !== undefined || !written.has(variable);
    const now = (accesses: readonly Access[]): Footprint => packer.unpack(packer.pack(accesses, isOwn));

    // A test only gets a stage of its own if reads follow it.
    const stages: { reads: Access[]; test?: Expression }[] = [];
    for (const { reads, test } of guard.slice(0, 1 + guard.findLastIndex((part) => part.reads.length > 0))) {
      const last = stages.at(-1);
      if (last?.test && test && reads.length === 0) last.test = binary("&&", last.test, test);
      else stages.push({ reads: [...reads], test });
    }
    const first = packer.pack(effect, (variable) => isOwn(variable) && !changed.includes(variable));
    return {
      guard: stages.map(({ reads, test }, index) => ({ reads: now(reads), test: index < stages.length - 1 ? test : undefined })),
      blocked: now(blocked),
      step: packer.unpack(first | this.tailOf(proctype, transition)),
    };
  }
}
