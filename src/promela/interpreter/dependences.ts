// The dynamic dependence graph of a run (Agrawal and Horgan, "Dynamic program slicing", 1990), with messages as dependences.
// A guard is a control dependence of all that its process does later, unless it only tests what the process has counted itself.

import type { Layout } from "../codegen/layout/layout.js";
import { isOfSelect } from "../model/desugar.js";
import type { Reference, Variable } from "../model/model.js";
import { variablesWrittenIn } from "../model/traverse.js";
import { channelsIn, lookUp, type ProcessView } from "./inspect.js";
import type { Participant } from "./interpreter.js";
import { MessageOrigins } from "./message-origins.js";
import { sourceText } from "./statement-text.js";
import { type Reads, readBy, targetsOf, testedAt } from "./step-accesses.js";
import type { State } from "./stepper.js";
import type { NumberedStep } from "./trail-walk.js";
import { changesBetween, EventDecoder } from "./values.js";

/** Of a whole array, so many of the last writes count. */
const MOST_WRITERS = 16;

export interface StepNode {
  readonly number: number;
  /** The number of the first step of its row. */
  readonly row: number;
  readonly participant: Participant;
  /** The steps whose values and messages it uses. */
  readonly causes: StepNode[];
  /** The last guard that its process passed before it. */
  guard?: StepNode;
  /** Whether the process has taken this transition before. */
  readonly isRepeated: boolean;
  /** Whether it follows from the text of its process alone, with no choice and no other process involved. */
  isDetermined: boolean;
}

/** What is known of a transition of a process. */
interface Facts {
  readonly reads: Reads;
  readonly targets?: readonly Reference[];
  /** Whether it may block, or is one of several options. */
  readonly isGuard: boolean;
  /** Whether it is a free choice, or may see what another process has done. */
  readonly isOpen: boolean;
  /** Whether it is the counting of a `for`. */
  readonly counts: boolean;
  isTaken: boolean;
  /** The last guard before it, when it was last taken. */
  guard?: StepNode;
}

export class Dependences {
  /** By pid. */
  readonly lastSteps: StepNode[] = [];
  private readonly lastGuards: (StepNode | undefined)[] = [];
  /** By channel id. */
  private readonly lastUses: StepNode[] = [];
  /** By variable id, then by pid (0 for a global), then by cell. */
  private readonly writers: (StepNode | undefined)[][][] = [];
  private readonly facts = new Map<Participant, Facts>();
  private readonly origins: MessageOrigins<StepNode>;
  /** After the last step that was added. */
  private state?: State;
  private readonly decoder: EventDecoder;
  /** For each global, the proctypes that write it. */
  private readonly writtenIn = new Map<Variable, number[]>();

  constructor(private readonly layout: Layout) {
    const { model } = layout.system;
    this.origins = new MessageOrigins(model);
    this.decoder = new EventDecoder(layout);
    for (const proctype of model.proctypes) {
      for (const variable of variablesWrittenIn({ proctypes: [proctype] }))
        this.writtenIn.set(variable, [...(this.writtenIn.get(variable) ?? []), proctype.id]);
    }
  }

  private factsOf(participant: Participant): Facts {
    const known = this.facts.get(participant);
    if (known) return known;
    const { proctype, location, transition } = participant;
    const { action, statement } = transition;
    const { model, runnable } = this.layout.system;
    const reads = action.kind === "else" ? testedAt(location) : readBy(transition);
    const isAlone = !runnable.includes(proctype) && model.initialProcesses.filter((each) => each === proctype).length === 1;
    const isShared = (variable: Variable): boolean =>
      variable.owner === undefined && (this.writtenIn.get(variable) ?? []).some((id) => id !== proctype.id || !isAlone);
    const isTest = action.kind === "else" || (action.kind === "condition" && action.value.kind !== "constant");
    const isChoice = isOfSelect(statement.span) || (location.transitions.length > 1 && !isTest);
    const seesOthers = reads.processes || reads.channels.length > 0;
    const facts = {
      reads,
      targets: targetsOf(action),
      isGuard: isTest || isChoice || action.kind === "receive" || action.kind === "d_step",
      isOpen: isChoice || seesOthers || reads.variables.some(isShared) || reads.cells.some(({ variable }) => isShared(variable)),
      counts: /^for\b/.test(sourceText(statement.span)),
      isTaken: false,
      guard: undefined,
    };
    this.facts.set(participant, facts);
    return facts;
  }

  private cellsOf({ id, owner }: Variable, pid: number): (StepNode | undefined)[] {
    const scope = owner === undefined ? 0 : pid;
    this.writers[id] ??= [];
    this.writers[id][scope] ??= [];
    return this.writers[id][scope];
  }

  private cellOf(reference: Reference, state: State, process: ProcessView): number {
    return reference.subscripts.length === 0 ? 0 : lookUp(this.layout, state, process, reference).cell;
  }

  /** The last steps to write any cell of a variable, in any process, latest first. */
  writersOf({ id }: Variable): StepNode[] {
    const nodes = new Set((this.writers[id] ?? []).flat().filter((node) => node !== undefined));
    return [...nodes].sort((first, second) => second.number - first.number).slice(0, MOST_WRITERS);
  }

  /** The steps that decide what a process reads in this state. */
  causesOf({ cells, variables, channels, processes }: Reads, state: State, process: ProcessView): StepNode[] {
    const causes: (StepNode | undefined)[] = processes ? [...this.lastSteps] : [];
    for (const reference of cells)
      causes.push(this.cellsOf(reference.variable, process.pid)[this.cellOf(reference, state, process)]);
    for (const variable of variables) causes.push(...this.writersOf(variable));
    for (const channel of channels) causes.push(this.lastUses[lookUp(this.layout, state, process, channel).value]);
    return causes.filter((cause) => cause !== undefined);
  }

  /** The last use of each channel. */
  channelUses(): StepNode[] {
    return this.lastUses.flat();
  }

  /** Call it before a step that does not follow the last one that was added. */
  resume(state: State): void {
    this.origins.resume(channelsIn(this.layout, state));
    for (const { variable, cell, process } of this.state ? changesBetween(this.layout, this.state, state) : [])
      this.cellsOf(variable, process?.pid ?? 0)[cell] = undefined;
  }

  add(step: NumberedStep, row: number): StepNode {
    const { number, before, move, participants } = step;
    const [participant] = participants;
    const isRepeated = this.factsOf(participant).isTaken;
    const node: StepNode = {
      number,
      row,
      participant,
      causes: [],
      guard: undefined,
      isRepeated,
      isDetermined: true,
    };
    for (const each of participants) this.addReads(node, each, before);
    if (move.notes.length > 0) this.addMessages(node, step);
    for (const each of participants) this.addWrites(node, each, step);
    this.state = move.state;
    return node;
  }

  private link(node: StepNode, cause: StepNode | undefined): void {
    if (cause && cause !== node) node.causes.push(cause);
  }

  /** The count of a `for` and the arguments of a `run` are plain from the text, if nothing else has a say in them. */
  private isSetUp({ participant, isDetermined }: StepNode): boolean {
    const { action } = participant.transition;
    return isDetermined && (this.factsOf(participant).counts || (action.kind === "evaluate" && action.values[0]?.kind === "run"));
  }

  private addReads(node: StepNode, participant: Participant, before: State): void {
    const facts = this.factsOf(participant);
    const { reads, isOpen, isTaken, counts } = facts;
    const guard = this.lastGuards[participant.pid];
    // How often a statement runs is open if its loop has passed such a guard since the last time.
    if (isOpen || (isTaken && !counts && facts.guard !== guard)) node.isDetermined = false;
    facts.guard = guard;
    for (const cause of this.causesOf(reads, before, participant)) {
      if (!this.isSetUp(cause)) this.link(node, cause);
      if (!cause.isDetermined) node.isDetermined = false;
    }
    if (participant === node.participant) node.guard = guard;
    else this.link(node, guard);
  }

  private addMessages(node: StepNode, { move }: NumberedStep): void {
    for (const event of this.decoder.eventsOf(move.notes, move.state)) {
      if (event.kind === "print") continue;
      if (event.kind === "send") this.origins.send(event.channelId, event.values, node);
      else {
        const origin = this.origins.receive(event);
        this.link(node, origin);
        if (origin)
          node.isDetermined &&= origin !== node && origin.isDetermined && origin.participant.pid === node.participant.pid;
      }
      this.lastUses[event.channelId] = node;
    }
  }

  private addWrites(node: StepNode, participant: Participant, { before, move }: NumberedStep): void {
    const facts = this.factsOf(participant);
    const { pid, transition } = participant;
    facts.isTaken = true;
    this.lastSteps[pid] = node;
    if (facts.isGuard && !node.isDetermined) this.lastGuards[pid] = node;
    if (facts.targets) {
      for (const target of facts.targets) this.write(node, target.variable, pid, this.cellOf(target, before, participant));
    } else {
      for (const { variable, cell, process } of changesBetween(this.layout, before, move.state))
        this.write(node, variable, process?.pid ?? pid, cell);
    }
    if (transition.action.kind !== "exit") return;
    this.lastGuards[pid] = undefined;
    for (const variable of participant.proctype.locals.variables) this.cellsOf(variable, pid).length = 0;
  }

  /** What another process wrote there counts as a cause too, since losing it may be the error. */
  private write(node: StepNode, variable: Variable, pid: number, cell: number): void {
    if (Number.isNaN(cell)) return;
    const cells = this.cellsOf(variable, pid);
    if (variable.owner === undefined && cells[cell]?.participant.pid !== pid) this.link(node, cells[cell]);
    cells[cell] = node;
  }
}
