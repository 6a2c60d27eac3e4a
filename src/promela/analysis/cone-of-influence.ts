// The variables and message fields that can influence a check: through a guard, the property or a run-time error.

import { append } from "../model/lists.js";
import type { Action, Expression, Model, Pattern, Reference } from "../model/model.js";
import { allTransitions, expressionsOf, subscriptsOf, withOperands } from "../model/traverse.js";
import { fieldOf, type Slot } from "./channel-flow.js";
import type { Facts } from "./facts.js";
import type { Observer } from "./observer.js";
import { type MessageAction, readOf } from "./queries.js";

export class ConeOfInfluence {
  private readonly found = new Set<Slot>();
  /** What else joins the cone when a slot does. */
  private readonly consequences = new Map<Slot, (() => void)[]>();

  constructor(
    private readonly model: Model,
    private readonly facts: Facts,
    private readonly observer: Observer,
  ) {
    this.need(observer.observed);
    for (const { channel, patterns } of observer.events) {
      this.need([readOf(channel)]);
      this.needMatches(channel, patterns);
    }
    this.add({ kind: "initialise", initialisers: model.globals.initialisers });
    for (const { locals, provided, locations } of model.proctypes) {
      this.add({ kind: "initialise", initialisers: locals.initialisers });
      if (provided) this.need([provided]);
      for (const action of new Set(allTransitions(locations).map((transition) => transition.action))) this.add(action);
    }
    for (const slot of this.found) for (const follow of this.consequences.get(slot) ?? []) follow();
  }

  has(slot: Slot): boolean {
    return this.found.has(slot);
  }

  /** The field at this index, in each type of channel that the reference may hold. */
  fieldsAt(channel: Reference, index: number): Slot[] {
    return this.facts.channels.typesOf(channel).map((type) => fieldOf(type, index));
  }

  private need(expressions: readonly Expression[]): void {
    this.model.checkpoint();
    for (const part of withOperands(expressions)) {
      if ("reference" in part) this.found.add(part.reference.variable);
      if (part.kind === "poll") this.needMatches(part.channel, part.patterns);
    }
  }

  private needFields(channel: Reference, index: number): void {
    for (const field of this.fieldsAt(channel, index)) this.found.add(field);
  }

  private needMatches(channel: Reference, patterns: readonly Pattern[]): void {
    for (const [index, pattern] of patterns.entries()) {
      if (pattern.kind !== "match") continue;
      this.need([pattern.value]);
      this.needFields(channel, index);
    }
  }

  private flow(value: Expression, slots: readonly Slot[]): void {
    this.need(this.facts.hazards.of(value)?.needs ?? []);
    for (const slot of slots) append(this.consequences, slot, () => this.need([value]));
  }

  private add(action: Action): void {
    switch (action.kind) {
      case "assign":
        this.need(this.facts.hazards.ofReference(action.target)?.needs ?? []);
        for (const value of expressionsOf(action)) this.flow(value, [action.target.variable]);
        return;
      case "initialise":
        for (const { variable, values } of action.initialisers) for (const value of values) this.flow(value, [variable]);
        return;
      case "send":
      case "receive":
        this.addMessage(action);
        return;
      default:
        if (isOnlyEvaluated(action, this.observer)) for (const value of expressionsOf(action)) this.flow(value, []);
        else this.need(expressionsOf(action));
    }
  }

  private addMessage(action: MessageAction): void {
    const { channel } = action;
    this.need([readOf(channel)]);
    if (action.kind === "send") {
      for (const [index, value] of action.values.entries()) {
        this.flow(value, this.fieldsAt(channel, index));
        if (action.sorted) this.needFields(channel, index);
      }
      return;
    }
    this.needMatches(channel, action.patterns);
    for (const [index, pattern] of action.patterns.entries()) {
      if (pattern.kind !== "store") continue;
      const { target } = pattern;
      if (this.facts.hazards.ofReference(target)) this.found.add(target.variable);
      append(this.consequences, target.variable, () => {
        this.need(subscriptsOf(target));
        this.needFields(channel, index);
      });
    }
  }
}

/** Whether the action discards the values of its expressions. */
export function isOnlyEvaluated({ kind }: Action, { assertions, prints }: Observer): boolean {
  return kind === "evaluate" || (kind === "print" && !prints) || (kind === "assert" && !assertions);
}
