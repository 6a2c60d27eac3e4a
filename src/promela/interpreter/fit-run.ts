// Makes a run of a model from a trail of an earlier version of it. The result is only a list of choices, which replay then checks.

import { positionOf } from "../../text/source.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { isOfSelect } from "../model/desugar.js";
import type { Statement } from "../model/model.js";
import { Describer, nameOf } from "./describe.js";
import { type ProcessView, processesIn, processIn } from "./inspect.js";
import { choicesIn, Interpreter, type Move, type Participant } from "./interpreter.js";
import type { ModelEdit, ProctypeEdit } from "./model-edit.js";
import { clipped, isJump } from "./statement-text.js";
import { keyOf, type State, type Stepper } from "./stepper.js";
import type { Run, TrailStep } from "./trail.js";
import { processLabel } from "./wording.js";

/** How many new steps may come between two old ones. */
const MOST_INSERTED = 100_000;

export interface FittedRun {
  readonly run: Run;
  /** If the old run is no longer possible: its first step that is not, and why. `run` then has those before it. */
  readonly obstacle?: { readonly step: number; readonly reason: string };
}

/** A process, and the statement that it took in the old run. The statement is absent if it has been removed. */
interface Wanted {
  readonly process: ProcessView;
  readonly statement?: Statement;
}

function isHarmless({ transition }: Participant): boolean {
  const { action } = transition;
  if (action.kind === "condition") return action.value.kind === "constant";
  return action.kind === "print" || action.kind === "assert" || isJump(transition);
}

function quotedAt({ text, span }: Statement): string {
  const { file, line } = positionOf(span);
  return `\`${clipped(text, 60)}\` at ${file}:${line}`;
}

class RunFitter {
  private readonly interpreter: Interpreter;
  private readonly steps: TrailStep[] = [];
  private readonly shared = new Map<string, TrailStep>();
  /** By new pid, where each process is in the old automaton. */
  private readonly places: ({ readonly edit: ProctypeEdit; location: number } | undefined)[] = [];
  private stored: State;
  private hasFailed: boolean;
  private last?: Wanted;

  constructor(
    private readonly stepper: Stepper,
    config: CheckConfig,
    private readonly edit: ModelEdit,
  ) {
    this.interpreter = new Interpreter(stepper, config);
    this.stored = this.interpreter.state;
    this.hasFailed = stepper.faultOf(this.stored) !== undefined;
  }

  fit({ steps, cycleStart }: Run): FittedRun {
    const { interpreter } = this;
    let newCycleStart: number | undefined;
    let number = 0;
    for (let index = 0; index < steps.length && !this.hasFailed; index++) {
      this.takeHarmless();
      if (index === cycleStart) {
        this.takeNew(() => !interpreter.betweenMacroSteps);
        newCycleStart = this.steps.length;
      }
      const step = steps[index];
      if (step === "spin") {
        if (!this.hasFailed) this.steps.push(step);
        interpreter.goTo(this.stored);
        continue;
      }
      const wanted = [0, 2].slice(0, step.length / 2).map((at) => this.wantedBy(step[at], step[at + 1]));
      if (!this.continuesSelect(wanted[0]) || index === cycleStart) number++;
      const reason = wanted.every((each) => each !== undefined) ? this.follow(wanted) : "the process that took it is not there";
      if (reason && !this.hasFailed) return { run: { steps: this.steps }, obstacle: { step: number, reason } };
      this.last = wanted[0];
    }
    this.takeHarmless();
    // Where the old run may have ended because nothing could move, the processes must get to where they were stuck.
    const mayHaveEnded = cycleStart === undefined ? interpreter.config.endStates : cycleStart === steps.length;
    this.takeNew(() => mayHaveEnded || !interpreter.betweenMacroSteps);
    if (this.hasFailed || cycleStart === undefined) return { run: { steps: this.steps } };
    return { run: { steps: this.steps, cycleStart: newCycleStart ?? this.steps.length } };
  }

  private continuesSelect(wanted: Wanted | undefined): boolean {
    const span = wanted?.statement?.span;
    return span !== undefined && isOfSelect(span) && span.isCounting && wanted?.process.pid === this.last?.process.pid;
  }

  /** Also takes the step in the old automaton. */
  private wantedBy(oldPid: number, guard: number): Wanted | undefined {
    const { layout } = this.stepper;
    const { state } = this.interpreter;
    const pid = this.edit.pidOf(oldPid);
    if (pid === undefined || pid >= layout.processCount.valueIn(state, 0)) return undefined;
    const process = processIn(layout, state, pid);
    const edit = this.edit.editOf(process.proctype);
    const place = this.places[pid] ?? (edit && { edit, location: 0 });
    const [index, target] = place?.edit.old.locations[place.location].slice(2 * guard) ?? [];
    if (!place || index === undefined) return undefined;
    const exits = target === place.location && place.edit.old.statements[index] === "}";
    this.places[pid] = exits ? undefined : { edit: place.edit, location: target };
    return { process, statement: place.edit.counterparts[index] };
  }

  private find(test: (participants: readonly Participant[]) => boolean): Move | undefined {
    const { interpreter } = this;
    if (this.hasFailed) return undefined;
    return interpreter.moves().find((move) => {
      const participants = interpreter.participantsOf(move);
      return participants.length > 0 && test(participants);
    });
  }

  private take(move: Move): void {
    const choices = choicesIn(move.state);
    const step = this.shared.get(String(choices)) ?? choices;
    this.shared.set(String(choices), step);
    this.steps.push(step);
    this.hasFailed = this.stepper.faultOf(move.state) !== undefined;
    if (this.hasFailed) return;
    this.interpreter.goTo(move.state);
    if (this.interpreter.betweenMacroSteps) this.stored = this.interpreter.state;
  }

  /** Takes moves until there is none, or they go round in a circle. */
  private takeAll(next: () => Move | undefined): void {
    let seen: Set<string> | undefined;
    for (let move = next(); move; move = next()) {
      seen ??= new Set();
      const key = keyOf(move.state);
      if (seen.size === MOST_INSERTED || (seen.has(key) && !this.stepper.faultOf(move.state))) return;
      seen.add(key);
      this.take(move);
    }
  }

  /** A new `printf` runs at once, unless it opens an `atomic` or stands before an old assertion, whose values it is there to show. */
  private takeHarmless(): void {
    const { edit } = this;
    const precedesAssertion = ({ proctype: { locations }, transition }: Participant): boolean => {
      const passed = new Set([transition]);
      for (const { target } of passed) {
        const [next, other] = locations[target].transitions;
        if (!next || other) return false;
        if (!edit.isNew(next)) return next.action.kind === "assert";
        passed.add(next);
      }
      return false;
    };
    const isDue = (own: Participant): boolean =>
      edit.isNew(own.transition) &&
      own.location.transitions.length === 1 &&
      isHarmless(own) &&
      !(own.transition.keepsControl && this.interpreter.betweenMacroSteps) &&
      edit.editOf(own.proctype) !== undefined &&
      !precedesAssertion(own);
    this.takeAll(() => this.find(([own]) => isDue(own)));
  }

  private isForced({ location }: Participant): boolean {
    return location.transitions.every((transition) => this.edit.isNew(transition));
  }

  private takeNew(goesOn: () => boolean): void {
    this.takeAll(() =>
      goesOn() ? this.find((participants) => participants.every(({ transition }) => this.edit.isNew(transition))) : undefined,
    );
  }

  /** Takes the step, after any new ones that it needs. Gives the reason if that cannot be done. */
  private follow(wanted: readonly Wanted[]): string | undefined {
    if (wanted.every(({ statement }) => !statement)) return undefined;
    const { edit } = this;
    const isIt = (participants: readonly Participant[]): boolean =>
      participants.length === wanted.length &&
      participants.every(
        ({ pid, transition }, at) => pid === wanted[at].process.pid && transition.statement === wanted[at].statement,
      );
    const nears = ({ pid, proctype, transition }: Participant): boolean =>
      edit.isNew(transition) &&
      wanted.some(
        ({ process, statement }) => process.pid === pid && statement && edit.leadsTo(proctype, transition.target, statement),
      );
    // Another process may still have to finish something new, such as giving back a lock.
    const finishes = (own: Participant): boolean => this.isForced(own) && !wanted.some(({ process }) => process.pid === own.pid);
    const isReachable = wanted.every(
      ({ process, statement }) =>
        statement && edit.leadsTo(process.proctype, process.proctype.locations.indexOf(process.location), statement),
    );
    const detour = (): Move | undefined => this.find((all) => all.some(nears)) ?? this.find((all) => all.every(finishes));
    if (isReachable) this.takeAll(() => (this.find(isIt) ? undefined : detour()));
    const move = this.find(isIt);
    if (move) this.take(move);
    return move || this.isSuperfluous(wanted[0], isReachable) ? undefined : this.reasonFor(wanted);
  }

  /** A `d_step` may have taken the statement already, and a process that was added may keep another from ending. */
  private isSuperfluous({ process, statement }: Wanted, isReachable: boolean): boolean {
    if (isReachable) return statement?.text === "}";
    return this.last?.process.pid === process.pid && this.last.statement === statement && /^d_step\b/.test(statement?.text ?? "");
  }

  private reasonFor(wanted: readonly Wanted[]): string {
    const { interpreter, stepper } = this;
    const processes = processesIn(stepper.layout, interpreter.state);
    const [holder] = interpreter.betweenMacroSteps ? [] : interpreter.participantsOf(interpreter.moves()[0]);
    const { processes: described } = new Describer(stepper.layout).snapshot(interpreter.state);
    const reasons = wanted.map(({ process: { pid, proctype }, statement }) => {
      const who = processLabel({ pid, proctype: proctype.name });
      if (!statement) return `the statement of ${who} is gone`;
      if (holder && holder.pid !== pid)
        return `${who} cannot take ${quotedAt(statement)} while ${processLabel(nameOf(holder))} is in an atomic sequence`;
      const transitions = processes[pid]?.location.transitions ?? [];
      const isThere = transitions.some((transition) => transition.statement === statement);
      const at = transitions.findIndex((transition) =>
        isThere
          ? transition.statement === statement
          : this.edit.isNew(transition) && this.edit.leadsTo(proctype, transition.target, statement),
      );
      if (at < 0)
        return `${who} does not get to ${quotedAt(statement)}${transitions[0] ? `, but is at ${quotedAt(transitions[0].statement)}` : ""}`;
      const values = described[pid].guards[at].reads.map(({ name, value }) => `${name} = ${value}`).join(", ");
      return `${who} cannot take ${quotedAt(transitions[at].statement)}${values && `, since ${values}`}`;
    });
    return reasons.join(", and ");
  }
}

/** The run stops at a step that fails, even if the old one went on. */
export function fitRun(stepper: Stepper, config: CheckConfig, edit: ModelEdit, old: Run): FittedRun {
  return new RunFitter(stepper, config, edit).fit(old);
}
