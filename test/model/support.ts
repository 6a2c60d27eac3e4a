import { buildModel } from "../../src/promela/model/build.js";
import { LEAVE_D_STEP, type Location, type Model } from "../../src/promela/model/model.js";
import { parseProgram } from "../../src/promela/syntax/parse.js";
import { type Diagnostic, ModelError } from "../../src/text/diagnostic.js";

export function modelOf(text: string): Model {
  return buildModel(parseProgram({ path: "model.pml", text }));
}

export function refusalOf(text: string): Diagnostic {
  const program = parseProgram({ path: "model.pml", text });
  try {
    buildModel(program);
  } catch (error) {
    if (error instanceof ModelError) return error.diagnostic;
    throw error;
  }
  throw new Error("the model was accepted");
}

export function warningsOf(text: string): string[] {
  return modelOf(text).warnings.map(({ code }) => code);
}

/**
 * One line per location, by SPIN's numbers: `3e: x = 1 >4 | x = 2 >>5`.
 * `e`, `a` and `p` are its marks, `>>` keeps control, and each `^` is one rank.
 */
export function table(locations: readonly Location[]): string[] {
  return locations
    .toSorted((left, right) => left.number - right.number)
    .map(({ number, validEnd, accepting, progress, transitions }) => {
      const marks = (validEnd ? "e" : "") + (accepting ? "a" : "") + (progress ? "p" : "");
      const moves = transitions.map(({ statement, target, keepsControl, rank }) => {
        const destination = target === LEAVE_D_STEP ? "out" : locations[target].number;
        return `${"^".repeat(rank)}${statement.text} ${keepsControl ? ">>" : ">"}${destination}`;
      });
      return `${number}${marks}: ${moves.join(" | ")}`;
    });
}

/** The table of one body over the globals `x`, `y` and `c`, without its closing brace. */
export function tableOf(body: string, rest = ""): string[] {
  const [{ locations }] = modelOf(`byte x, y; chan c = [2] of { byte }; active proctype p() { ${body} } ${rest}`).proctypes;
  return table(locations).filter((line) => !/^\d+e: \} >\d+$/.test(line));
}
