// The net as it was written: places are circles with their tokens, and transitions are boxes with their guards.
import type { Drawing } from "../language/model.js";
import type { Net } from "./net.js";
import { tokensIn } from "./net.js";

const MOST_DOTS = 4;
const LONGEST_LINE = 60;

function linesOf(...texts: (string | undefined)[]): string[] {
  const lines = texts.flatMap((text) => (text ? [text.replace(/\s+/g, " ")] : []));
  return lines.map((line) =>
    line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).replace(/[\ud800-\udbff]$/, "")}...` : line,
  );
}

export function drawNet({ name, places, transitions, arcs, initial }: Net): Drawing {
  const circles = places.map((place) => {
    const count = initial[place.members[0]];
    const tokens = place.colours || count > MOST_DOTS ? tokensIn(place, initial) : "\u25cf".repeat(count);
    return { shape: "ellipse" as const, label: linesOf(place.name, tokens) };
  });
  const boxes = transitions.map(({ name, guard }) => ({ shape: "box" as const, label: linesOf(name, guard && `if ${guard}`) }));
  const edges = arcs.map(({ place, transition, isInput, label }) => {
    const box = places.length + transition;
    return { from: isInput ? place : box, to: isInput ? box : place, label: linesOf(label) };
  });
  return { title: name, nodes: [...circles, ...boxes], edges };
}
