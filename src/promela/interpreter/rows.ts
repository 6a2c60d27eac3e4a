// Rows: the steps that an `atomic` takes without a break, told as one.

import { callsTo, type Span } from "../../text/source.js";
import { Header } from "../codegen/layout/unpacked.js";
import type { Variable } from "../model/model.js";
import { writtenBy } from "../model/traverse.js";
import { type Describer, type Message, type Step, type StepAction, silentAction } from "./describe.js";
import type { Participant } from "./interpreter.js";
import { clipped, isJump, sourceText } from "./statement-text.js";
import { isInsideAtomic, type NumberedStep } from "./trail-walk.js";

/** How many different statements of an `atomic` are kept to quote it. */
const MOST_QUOTED = 24;

/** Hears each step in turn. A row has at most one rendezvous, and a step that fails has a row of its own. */
export class RowSplitter {
  private holder = -1;
  private hasRendezvous = false;

  startsRow(step: NumberedStep): boolean {
    const { participants, move } = step;
    const isRendezvous = participants.length > 1;
    const goesOn = isInsideAtomic(step) && participants[0].pid === this.holder && !(isRendezvous && this.hasRendezvous);
    const starts = !goesOn || move.state[Header.faultSite] !== 0;
    this.holder = participants[participants.length - 1].pid;
    this.hasRendezvous = isRendezvous || (this.hasRendezvous && !starts);
    return starts;
  }
}

function isWithin(inner: Span, outer: Span): boolean {
  return inner.file === outer.file && inner.start >= outer.start && inner.end <= outer.end;
}

/** What one process does in a row. */
class Share {
  readonly messages: Message[] = [];
  private readonly participants = new Set<Participant>();
  private loops = false;

  constructor(private readonly first: Participant) {}

  add(participant: Participant, messages: readonly Message[]): void {
    this.loops ||= this.participants.has(participant);
    this.participants.add(participant);
    for (const message of messages) this.messages.push(message);
  }

  /** The locals that only a receive has written. Its message shows their values. */
  received(): Variable[] {
    const actions = [...this.participants].map(({ transition }) => transition.action);
    const assigned = new Set(actions.filter(({ kind }) => kind !== "receive").flatMap(writtenBy));
    return actions.flatMap(writtenBy).filter((variable) => variable.owner !== undefined && !assigned.has(variable));
  }

  /** The statements as they were written, each once. A `for`, a macro or a call stands for all of its own. */
  action(): StepAction {
    const { messages } = this;
    const taken = [...this.participants].filter(({ transition }) => !isJump(transition));
    if (taken.length <= 1) return { ...silentAction(taken[0] ?? this.first), messages };
    const chains = taken.map(({ transition: { statement } }) => [...callsTo(statement.span), statement.span]);
    const depth = chains[0].findIndex((span, at) => at === chains[0].length - 1 || chains.some((chain) => chain[at] !== span));
    const spans: Span[] = [];
    for (const chain of chains) {
      if (spans.length < MOST_QUOTED && !spans.some((span) => isWithin(chain[depth], span))) spans.push(chain[depth]);
    }
    const texts = spans.map(sourceText).map((text) => text.replace(/^printf ?\(.*/, "printf"));
    const isPartial = spans.length === MOST_QUOTED || (this.loops && spans.length === taken.length);
    const statement = clipped(`atomic { ${texts.join("; ")}${isPartial ? "; ..." : ""} }`);
    return { ...silentAction(this.first), statement, span: spans[0], messages };
  }
}

/** Collects the steps of one row. */
export class RowBuilder {
  private last: NumberedStep;
  private readonly shares: Share[] = [];
  private output = "";

  constructor(
    private readonly describer: Describer,
    private readonly first: NumberedStep,
  ) {
    this.last = first;
  }

  add(step: NumberedStep): void {
    if (this.last === this.first) this.collect(this.first);
    this.collect(step);
    this.last = step;
  }

  private collect(step: NumberedStep): void {
    const { messages, output } = this.describer.eventsOf(step);
    for (const [index, participant] of step.participants.entries()) {
      if (index > 0 || this.shares.length === 0) this.shares.push(new Share(participant));
      this.shares[this.shares.length - 1].add(participant, messages[index]);
    }
    this.output += output;
  }

  row(inCycle: boolean): Step {
    const { describer, first, last, shares, output } = this;
    if (last === first) return describer.step(first, first.number, inCycle);
    const received = new Set(shares.flatMap((share) => share.received()));
    const changes = describer.changes(first.before, last.move.state, received);
    return {
      number: first.number,
      lastNumber: last.number,
      actions: shares.map((share) => share.action()),
      changes,
      output,
      inCycle,
    };
  }
}
