// The index of names against the model's own resolution, and against damaged text.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Analysis } from "../../src/lsp/analysis.js";
import { loadModel } from "../../src/promela/load.js";
import { MODELS } from "../models/support.js";

const NAMES = Object.keys(MODELS);

function analyse(path, text) {
  return new Analysis(path, {}, (wanted) => (wanted === path ? text : MODELS[wanted]));
}

function* variablesIn(part) {
  if (typeof part !== "object" || part === null) return;
  if ("path" in part && "cells" in part) yield part;
  else for (const child of Object.values(part)) yield* variablesIn(child);
}

test("each variable that a step of an example uses has a use in the index", () => {
  const variables = NAMES.flatMap((path) => {
    const text = MODELS[path];
    const { symbols } = analyse(path, text);
    const isUsed = ({ start }) =>
      symbols.find(({ span, meanings }) => span.start !== start && [...meanings].some(({ name }) => name.span.start === start))
        .length > 0;
    const locations = loadModel({ path, text }).model.proctypes.flatMap((proctype) => proctype.locations);
    const actions = locations.flatMap(({ transitions }) => transitions.map(({ action }) => action));
    return [...variablesIn(actions.filter(({ kind }) => kind !== "initialise" && kind !== "d_step"))].map(
      ({ path: [{ name }], span }) => ({ path, name, isUsed: isUsed(span) }),
    );
  });
  expect(variables.length).toBeGreaterThan(100);
  expect(variables.filter(({ isUsed }) => !isUsed)).toEqual([]);
});

test("damage within a model never costs the declaration above it", () => {
  const junk = fc.constantFrom(...'{ } ( ) [ :: if od ; -> " /* # \n#if\n inline proctype byte x = . @ ltl \\'.split(" "), "");
  const damage = fc.tuple(fc.constantFrom(...NAMES), fc.nat(), fc.nat(40), junk);
  const property = fc.property(damage, ([path, place, length, inserted]) => {
    const start = place % MODELS[path].length;
    const { symbols } = analyse(
      path,
      `byte above;\n${MODELS[path].slice(0, start)}${inserted}${MODELS[path].slice(start + length)}`,
    );
    expect(symbols.named("above")).toHaveLength(1);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
