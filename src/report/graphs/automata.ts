// The automata of proctypes and of claims, just as the search runs them.

import { claimOf } from "../../promela/claims/claim.js";
import { statementText } from "../../promela/interpreter/statement-text.js";
import type { Automaton, Expression, Location, Proctype, Property, Transition } from "../../promela/model/model.js";
import { propositionsOf } from "../../promela/model/traverse.js";
import { filled, shortLine } from "../style.js";
import { type Attributes, type Edge, FILL, type Graph } from "./dot.js";

const LINE_WIDTH = 36;

function attributesOf({ accepting, progress, validEnd }: Location, label: string): Attributes {
  const fillcolor = progress ? FILL.progress : validEnd ? FILL.end : undefined;
  return { label: [label], shape: accepting ? "doublecircle" : "circle", fillcolor };
}

function edgesOf({ locations }: Automaton, textOf: (transition: Transition) => string): Edge[] {
  return locations.flatMap(({ transitions }, from) =>
    transitions
      .filter(({ action }) => action.kind !== "exit")
      .map((transition) => ({
        from,
        to: transition.target,
        label: filled(textOf(transition).split(/(?<=&&|\|\||;) /), LINE_WIDTH),
        style: transition.keepsControl ? "dashed" : undefined,
      })),
  );
}

/** A location is named by its line. */
export function processGraph(proctype: Proctype, model: string): Graph {
  const nodes = proctype.locations.map((location) => attributesOf(location, shortLine(location.span, model)));
  return { title: proctype.name, nodes, edges: edgesOf(proctype, statementText) };
}

/** A guard joins the propositions of its formula with `!`, `&&`, `||` and `==`. */
function guardText(guard: Expression, propositions: ReadonlyMap<Expression, string>, outer?: string): string {
  const written = propositions.get(guard);
  if (written !== undefined) return outer === undefined || /^[\w.@[\]]+$/.test(written) ? written : `(${written})`;
  if (guard.kind === "constant") return String(guard.value !== 0);
  if (guard.kind === "unary") {
    const { operand } = guard;
    const isDouble = operand.kind === "unary" && !propositions.has(operand);
    return isDouble ? guardText(operand.operand, propositions, outer) : `!${guardText(operand, propositions, "!")}`;
  }
  if (guard.kind !== "binary") throw new Error("a claim's guard is not made of its formula's propositions");
  const { left, operator, right } = guard;
  const text = [left, right].map((side) => guardText(side, propositions, operator)).join(` ${operator} `);
  return outer === undefined || (outer === operator && operator !== "==") ? text : `(${text})`;
}

/** Draws the automaton that accepts the runs that violate the property. */
export function claimGraph(property: Exclude<Property, { kind: "ctl" }>): Graph {
  const claim = claimOf(property);
  if (!claim) throw new Error("only a CTL formula can lack a claim");
  const written = property.kind === "ltl" ? propositionsOf(property.formula) : [];
  const propositions = new Map(written.map(({ value, statement }) => [value, statement.text]));
  const edges = edgesOf(claim, (transition) =>
    property.kind === "ltl" && transition.action.kind === "condition"
      ? guardText(transition.action.value, propositions)
      : statementText(transition),
  );
  // A claim that has ended accepts whatever follows.
  const ends = claim.locations.map(
    ({ transitions, validEnd }) => validEnd && transitions.every(({ action }) => action.kind === "exit"),
  );
  const loops = ends.flatMap((isEnd, at) => (isEnd ? [{ from: at, to: at, label: ["true"] }] : []));
  const nodes = claim.locations.map((location, at) =>
    attributesOf({ ...location, validEnd: false, accepting: location.accepting || ends[at] }, String(at)),
  );
  return { title: `violations of ${property.name}`, isLeftToRight: true, nodes, edges: [...edges, ...loops] };
}
