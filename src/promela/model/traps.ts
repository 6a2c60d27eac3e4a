// Code that means what it means in SPIN, but hardly what its author meant.
import { refuse } from "../../text/diagnostic.js";
import type { Catalogue } from "./catalogue.js";
import type { ChannelType, Expression, Location, Model, Reference, Transition, Variable } from "./model.js";
import { neverBlocks, storedLocations } from "./stored-locations.js";
import { allTransitions, expressionsOf, observerExpressions, withOperands, writtenBy } from "./traverse.js";
import { keepsMoreThanABit } from "./types.js";

const ARITHMETIC: ReadonlySet<string> = new Set(["+", "-", "*", "/", "%"]);

function isArithmetic(value: Expression): boolean {
  return (value.kind === "unary" || value.kind === "binary") && ARITHMETIC.has(value.operator);
}

class TrapFinder {
  /** Of the variables that are declared with their channels and never get others. */
  private readonly channelTypes: Map<Variable, ChannelType>;
  private readonly transitions: readonly Transition[];
  private readonly dStepBodies: readonly (readonly Location[])[];

  constructor(
    private readonly model: Model,
    private readonly catalogue: Catalogue,
  ) {
    const scopes = [model.globals, ...model.proctypes.map(({ locals }) => locals)];
    this.transitions = model.proctypes.flatMap(({ locations }) => allTransitions(locations));
    this.dStepBodies = this.transitions.flatMap(({ action }) => (action.kind === "d_step" ? [action.body] : []));
    this.channelTypes = new Map(scopes.flatMap(({ channels }) => channels.map(({ variable, type }) => [variable, type])));
    for (const { action } of this.transitions) {
      catalogue.tick();
      for (const variable of writtenBy(action)) this.channelTypes.delete(variable);
    }
  }

  find(): void {
    for (const transition of this.transitions) this.refuseRunInOffer(transition);
    this.findUnseenLabels();
    for (const { locations } of this.model.proctypes) for (const location of locations) this.examineElse(location);
    for (const body of this.dStepBodies) for (const location of body) this.examineDStepChoice(location);
    for (const transition of this.transitions) this.examineStatement(transition);
  }

  /** An offer is worked out before anyone takes it, so it must not change the state. */
  private refuseRunInOffer({ action, statement }: Transition): void {
    if (action.kind !== "send" || !withOperands(action.values).some(({ kind }) => kind === "run")) return;
    const known = this.channelTypes.get(action.channel.variable);
    if (!(known ? [known] : this.model.channelTypes).some(({ capacity }) => capacity === 0)) return;
    refuse(
      "misplaced",
      statement.span,
      "`run` cannot stand in a send that may be a rendezvous",
      "assign its pid to a variable, and send that",
    );
  }

  private isRendezvous({ variable }: Reference): boolean {
    return this.channelTypes.get(variable)?.capacity === 0;
  }

  private findUnseenLabels(): void {
    const { model } = this;
    const isMarked = ({ accepting, progress }: Location): boolean => accepting || progress;
    // Each entry lists the places of one label.
    const labels = [
      ...model.proctypes.flatMap(({ locations }) => locations.filter(isMarked)),
      // A label that opens a `d_step` is also on the `d_step` itself.
      ...this.dStepBodies.flatMap((body) => body.slice(1).filter(isMarked)),
    ].map((location) => [location]);
    for (const part of withOperands(observerExpressions(model))) {
      if (part.kind === "remote-label" && part.locations.length > 0)
        labels.push(part.locations.map((index) => model.proctypes[part.proctype].locations[index]));
    }
    if (labels.length === 0) return;
    const stored = storedLocations(model);
    for (const [{ span }] of labels.filter((places) => !places.some((location) => stored.has(location)))) {
      const message = "no check sees the label here, since a process never stops at this point of an `atomic` or a `d_step`";
      this.catalogue.warn("label-inside-atomic", span, message, "put the label before the `atomic` or `d_step`, or after it");
    }
  }

  private examineElse({ transitions }: Location): void {
    this.catalogue.tick(transitions.length);
    const index = transitions.findIndex(({ action }) => action.kind === "else");
    if (index < 0) return;
    const { statement, rank } = transitions[index];
    if (
      transitions.some(({ action, rank: own }) => own === rank && action.kind === "receive" && this.isRendezvous(action.channel))
    ) {
      const message = "this `else` can be taken even when a sender is ready, since a rendezvous receive never disables it";
      this.catalogue.warn("else-beside-rendezvous", statement.span, message, "use `timeout`, or a channel with a buffer");
    }
    if (transitions[index + 1]?.rank === rank) {
      const message = "this `else` ignores the later options of the choice around it, so it can be taken beside them";
      this.catalogue.warn(
        "else-ignores-later-options",
        statement.span,
        message,
        "to make it wait for them, move its option last",
      );
    }
  }

  private examineDStepChoice({ transitions }: Location): void {
    const options = transitions.filter(({ action }) => action.kind !== "else");
    const certain = options.findIndex((option) => neverBlocks({ transitions: [option] }));
    if (certain < 0 || certain === options.length - 1) return;
    const message =
      "this option is never taken, since a `d_step` takes the first that is executable, and an earlier one always is";
    this.catalogue.warn(
      "choice-in-d_step",
      options[certain + 1].statement.span,
      message,
      "to explore every option, use `atomic`",
    );
  }

  private examineStatement({ action, statement: { span, text } }: Transition): void {
    const { catalogue } = this;
    catalogue.tick(text.length);
    if (text.startsWith("-") && expressionsOf(action).every(isArithmetic)) {
      const message = "this is a statement of its own, and subtracts nothing: the end of a line ends a statement";
      catalogue.warn("line-starts-with-minus", span, message, "to continue an expression, end the line before with the `-`");
    }
    const [field] = action.kind === "send" ? (this.channelTypes.get(action.channel.variable)?.fields ?? []) : [];
    if (action.kind === "send" && field && keepsMoreThanABit(field, action.values[0])) {
      const message = `the message keeps 8 bits of this value, not 1: as in SPIN, a lone \`${field.name}\` field is a byte`;
      catalogue.warn("bit-message-holds-byte", span, message, "send 0 or 1, or declare the field as `byte`");
    }
    if (this.channelTypes.size === 0) return;
    if (
      withOperands(expressionsOf(action)).some(
        (part) => (part.kind === "length" || part.kind === "full") && this.isRendezvous(part.channel),
      )
    ) {
      const message = "a rendezvous channel is always empty and never full, whoever waits on it";
      catalogue.warn("rendezvous-length", span, message, "send or receive without asking first, or give the channel a buffer");
    }
  }
}

export function warnOfTraps(model: Model, catalogue: Catalogue): void {
  new TrapFinder(model, catalogue).find();
}
