// Warns of legal code whose meaning in SPIN is probably not what its author intended.
import type { Diagnostics } from "./diagnostics.js";
import type { Environment } from "./environment.js";
import type { ChannelType, Expression, Location, Model, Reference, Transition, Variable } from "./model.js";
import { neverBlocks, storedLocations } from "./stored-locations.js";
import { allTransitions, expressionsOf, observerExpressions, scopesOf, withOperands, writtenBy } from "./traverse.js";
import { keepsMoreThanABit } from "./types.js";

/** The types of the variables that are declared with their channels and never assigned others. */
type FixedChannels = ReadonlyMap<Variable, ChannelType>;

const ARITHMETIC: ReadonlySet<string> = new Set(["+", "-", "*", "/", "%"]);

export function lint(model: Model, { diagnostics, tables: { tick } }: Environment): void {
  const locations = model.proctypes.flatMap((proctype) => proctype.locations);
  const transitions = allTransitions(locations);
  const dStepBodies = transitions.flatMap(({ action }) => (action.kind === "d_step" ? [action.body] : []));
  const channels = new Map(scopesOf(model).flatMap((scope) => scope.channels.map(({ variable, type }) => [variable, type])));
  for (const { action } of transitions) {
    tick();
    for (const variable of writtenBy(action)) channels.delete(variable);
  }
  lintLabels(model, [...locations, ...dStepBodies.flatMap((body) => body.slice(1))], diagnostics);
  for (const location of locations) lintElse(location, channels, diagnostics);
  for (const location of dStepBodies.flat()) lintDStepChoice(location, diagnostics);
  for (const transition of transitions) {
    tick(transition.statement.text.length);
    checkRunInSend(transition, model, channels, diagnostics);
    lintStatement(transition, channels, diagnostics);
  }
}

function isArithmetic(value: Expression): boolean {
  return (value.kind === "unary" || value.kind === "binary") && ARITHMETIC.has(value.operator);
}

function isRendezvous({ variable }: Reference, channels: FixedChannels): boolean {
  return channels.get(variable)?.capacity === 0;
}

/** The message of a rendezvous is evaluated before a receiver is known, so evaluating it must not change the state. */
function checkRunInSend(send: Transition, model: Model, channels: FixedChannels, diagnostics: Diagnostics): void {
  const { action, statement } = send;
  if (action.kind !== "send" || !withOperands(action.values).some(({ kind }) => kind === "run")) return;
  const known = channels.get(action.channel.variable);
  if (!(known ? [known] : model.channelTypes).some(({ capacity }) => capacity === 0)) return;
  const message = "`run` cannot stand in a send that may be a rendezvous";
  diagnostics.error("misplaced", statement.span, message, "assign its pid to a variable, and send that");
}

/** `locations` leaves out the start of each `d_step` body, whose labels are also on the `d_step` itself. */
function lintLabels(model: Model, locations: readonly Location[], diagnostics: Diagnostics): void {
  // Each entry lists the locations of one label.
  const labels = locations.filter(({ accepting, progress }) => accepting || progress).map((location) => [location]);
  for (const part of withOperands(observerExpressions(model))) {
    if (part.kind === "remote-label" && part.locations.length > 0)
      labels.push(part.locations.map((index) => model.proctypes[part.proctype].locations[index]));
  }
  if (labels.length === 0) return;
  const stored = storedLocations(model);
  for (const [{ span }] of labels.filter((places) => !places.some((location) => stored.has(location)))) {
    const message = "no check sees the label here, since a process never stops at this point of an `atomic` or a `d_step`";
    diagnostics.warn("label-inside-atomic", span, message, "put the label before the `atomic` or `d_step`, or after it");
  }
}

function lintElse({ transitions }: Location, channels: FixedChannels, diagnostics: Diagnostics): void {
  const index = transitions.findIndex(({ action }) => action.kind === "else");
  if (index < 0) return;
  const { statement, rank } = transitions[index];
  const siblings = transitions.filter((other) => other.rank === rank);
  if (siblings.some(({ action }) => action.kind === "receive" && isRendezvous(action.channel, channels))) {
    const message = "this `else` can be taken even when a sender is ready, since a rendezvous receive never disables it";
    diagnostics.warn("else-beside-rendezvous", statement.span, message, "use `timeout`, or a channel with a buffer");
  }
  if (transitions[index + 1]?.rank === rank) {
    const message = "this `else` ignores the later options of the choice around it, so it can be taken beside them";
    diagnostics.warn("else-ignores-later-options", statement.span, message, "to make it wait for them, move its option last");
  }
}

function lintDStepChoice({ transitions }: Location, diagnostics: Diagnostics): void {
  const options = transitions.filter(({ action }) => action.kind !== "else");
  const certain = options.findIndex((option) => neverBlocks({ transitions: [option] }));
  if (certain < 0 || certain === options.length - 1) return;
  const message = "this option is never taken, since a `d_step` takes the first that is executable, and an earlier one always is";
  diagnostics.warn("choice-in-d_step", options[certain + 1].statement.span, message, "to explore every option, use `atomic`");
}

function lintStatement({ action, statement }: Transition, channels: FixedChannels, diagnostics: Diagnostics): void {
  const { span, text } = statement;
  if (text.startsWith("-") && expressionsOf(action).every(isArithmetic)) {
    const message = "this is a statement of its own, and subtracts nothing: the end of a line ends a statement";
    diagnostics.warn("line-starts-with-minus", span, message, "to continue an expression, end the line before with the `-`");
  }
  if (channels.size === 0) return;
  const field = action.kind === "send" && channels.get(action.channel.variable)?.fields[0];
  if (field && keepsMoreThanABit(field, action.values[0])) {
    const message = `the message keeps 8 bits of this value, not 1: as in SPIN, a lone \`${field.name}\` field is a byte`;
    diagnostics.warn("bit-message-holds-byte", span, message, "send 0 or 1, or declare the field as `byte`");
  }
  const parts = withOperands(expressionsOf(action));
  if (parts.some((part) => (part.kind === "length" || part.kind === "full") && isRendezvous(part.channel, channels))) {
    const message = "a rendezvous channel is always empty and never full, whoever waits on it";
    diagnostics.warn("rendezvous-length", span, message, "send or receive without asking first, or give the channel a buffer");
  }
}
