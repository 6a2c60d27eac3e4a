// The tables from which generated code finds, in each state, a stubborn set of processes (Valmari 1990): those whose next
// steps nothing that the others can ever do could disturb. A step is all that happens between two stored states.

import type { Access } from "../analysis/accesses.js";
import { allOf, type Conflicts } from "../analysis/conflicts.js";
import { isDeterministic } from "../analysis/determinism.js";
import { edgesOf, gather, loopsAmong } from "../analysis/loops.js";
import { binary, openersOf, runsBy } from "../analysis/queries.js";
import type { Expression, Model, Proctype, Transition, Variable } from "../model/model.js";
import { writtenBy } from "../model/traverse.js";
import { BitMap, clash, FootprintPacker, type Packed, writesTo } from "./footprints.js";
import { cycleClosers } from "./proviso.js";
import type { Footprint, MoveFootprint, ProctypeFootprints, StubbornTables } from "./reductions.js";

const union = (all: readonly Packed[]): Packed => all.reduce((first, second) => first | second, 0n);
const transitionsOf = ({ locations }: Proctype): Transition[] => locations.flatMap(({ transitions }) => transitions);

class TableBuilder {
  private readonly map: BitMap;
  private readonly packers: readonly FootprintPacker[];
  private readonly observed: Packed;
  /** By proctype: all that one of its processes can do, with no index known. */
  private readonly lifetimes: readonly Packed[];
  /** What each transition does, with the indexes that never change. */
  private readonly own = new Map<Transition, Packed>();
  /** The same, with the rest of its step. */
  private readonly tails: readonly (readonly Packed[])[];
  private readonly hopeless = new Set<Transition>();
  private readonly closers: ReadonlySet<Transition>;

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
      return gather(proctype, whole, (transition) => conflicts.goesOn(proctype, transition));
    });
    const pinned = this.findHopeless();
    this.closers = cycleClosers(model, conflicts.facts, conflicts.focus.loseMessages, pinned, (transition) =>
      this.hopeless.has(transition),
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
    return this.conflicts.goesOn(proctype, transition) ? this.tails[proctype.id][transition.target] : 0n;
  }

  /** A step is hopeless if it clashes with one that another process may repeat. Gives those that are pinned or always visible. */
  private findHopeless(): Set<Transition> {
    const { model, conflicts, own } = this;
    const pinned = new Set(conflicts.pinned);
    const repeated = model.proctypes.map((proctype) =>
      union(
        loopsAmong(edgesOf(proctype))
          .flat()
          .map(({ transition }) => own.get(transition) ?? 0n),
      ),
    );
    for (const proctype of model.proctypes) {
      const others = union(repeated.filter((_, id) => id !== proctype.id || conflicts.instances.hasSeveral(proctype)));
      for (const { transitions } of proctype.locations) {
        const firstReads = union(
          transitions.map((transition) => this.packSteady(proctype, conflicts.of(transition).guard[0].reads)),
        );
        for (const transition of transitions) {
          const step =
            this.packSteady(proctype, allOf({ ...conflicts.of(transition), blocked: [], unblocks: [] })) |
            this.tailOf(proctype, transition);
          if (writesTo(this.packSteady(proctype, conflicts.of(transition).effect), this.observed)) pinned.add(transition);
          if (clash(step | firstReads, others | this.observed)) this.hopeless.add(transition);
        }
      }
    }
    return pinned;
  }

  private footprintsOf(proctype: Proctype): ProctypeFootprints {
    const { conflicts, closers } = this;
    const { channels } = conflicts.facts;
    const { locations } = proctype;
    const goesOn = (transition: Transition): boolean => conflicts.goesOn(proctype, transition);
    /** Whether a step that starts with a transition may take one of these. */
    const reaches = (wanted: ReadonlySet<Transition>): ((transition: Transition) => boolean) => {
      const from = gather(proctype, (transition) => BigInt(wanted.has(transition)), goesOn);
      return (transition) => goesOn(transition) && from[transition.target] !== 0n;
    };
    const mayRendezvous = (transition: Transition): boolean =>
      openersOf(transition).some(({ action }) => channels.mayRendezvous(action));
    const held = new Set(
      transitionsOf(proctype).flatMap((transition) => (goesOn(transition) ? locations[transition.target] : [])),
    );
    const choices = [...held].flatMap((at) => (at.transitions.some(mayRendezvous) || !isDeterministic(at) ? at.transitions : []));
    const [closesLater, branchesLater] = [reaches(closers), reaches(new Set(choices))];
    const moves = locations.map(({ transitions }) =>
      transitions.map((transition): MoveFootprint => {
        const move = this.moveOf(proctype, transition);
        const step = closers.has(transition) || closesLater(transition) ? undefined : move.step;
        return { ...move, step, branches: branchesLater(transition), mayRendezvous: mayRendezvous(transition) };
      }),
    );
    const started = (transition: Transition): number[] =>
      runsBy(transition).flatMap((run) => [...conflicts.instances.familyOf(run.proctype)]);
    const ahead = (transition: Transition): Packed =>
      (this.own.get(transition) ?? 0n) | union(started(transition).map((id) => this.lifetimes[id]));
    return {
      moves,
      future: gather(proctype, ahead, () => true).map((packed) => this.packers[proctype.id].unpack(packed)),
      eager: locations.map(
        ({ transitions }, at) =>
          !transitions.some(mayRendezvous) &&
          moves[at].some(({ step, branches }, index) => step && !branches && !this.hopeless.has(transitions[index])),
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

    // A test is only worth making where it can spare reads.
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

/** `model` is that of `conflicts`, perhaps with merged steps. */
export function stubbornTables(model: Model, conflicts: Conflicts): StubbornTables {
  return new TableBuilder(model, conflicts).tables;
}
