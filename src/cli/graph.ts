// `tspin --graph`.

import { extname } from "node:path";
import { Budget } from "../budget/budget.js";
import { grouped } from "../promela/interpreter/wording.js";
import { loadModel } from "../promela/load.js";
import { claimGraph, processGraph } from "../report/graphs/automata.js";
import { rowsCrossed } from "../report/graphs/depths.js";
import { asDot, type Graph } from "../report/graphs/dot.js";
import { stateGraph } from "../report/graphs/states.js";
import { UsageError } from "../text/usage-error.js";
import { load } from "../verify/languages/load.js";
import type { Request } from "./command-line.js";
import { loadLate } from "./dist.js";
import { EXIT } from "./exit-codes.js";
import { writeWhole } from "./files.js";
import { flagName, type Given, type GraphKind, type OptionName } from "./options.js";
import { checkOptionsOf, propertiesOf, sourceOf } from "./request.js";
import { writeOutput } from "./terminal.js";

/** The time of a layout grows much faster than its size. */
const SVG_LIMITS = [
  { what: "edges", most: 1000, countIn: ({ edges }: Graph): number => edges.length },
  { what: "crossings of a row by an edge", most: 2500, countIn: rowsCrossed },
];

const OPTIONS_BY_KIND: Readonly<Record<GraphKind, readonly OptionName[]>> = {
  process: ["proctype"],
  claim: ["check", "ltl", "claim"],
  states: ["ignore-assertions", "ignore-end-states", "empty-channels", "lose-messages"],
  net: [],
};

function refuseOptionsOfOtherKinds(given: Given): void {
  for (const [kind, names] of Object.entries(OPTIONS_BY_KIND)) {
    const misplaced = kind === given.graph ? undefined : names.find((name) => given[name] !== undefined);
    if (misplaced) throw new UsageError(`${flagName(misplaced)} goes with --graph ${kind}, not with --graph ${given.graph}`);
  }
}

/** The items with these names, or all items if there is no name. */
function chosen<Item extends { readonly name: string }>(
  all: readonly Item[],
  names: readonly string[],
  noun: string,
): readonly Item[] {
  if (all.length === 0) throw new UsageError(`the model has no ${noun} to draw`);
  const known = all.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`there is no ${noun} named "${unknown}"; choose from ${known.join(", ")}`);
  return names.length === 0 ? all : all.filter(({ name }) => names.includes(name));
}

function graphsOf(kind: Exclude<GraphKind, "net">, request: Request): Graph[] {
  const { given } = request;
  const { names, ...properties } = propertiesOf(request);
  const source = { ...sourceOf(request), ...properties };
  const { model, requested } = loadModel(source);
  switch (kind) {
    case "process":
      return chosen(model.proctypes, given.proctype ?? [], "proctype").map((proctype) => processGraph(proctype, source.path));
    case "claim":
      return chosen(
        model.properties.filter((property) => property.kind !== "ctl"),
        [...(given.check ?? []), ...names, ...requested.flat()],
        "`ltl` or `never` block",
      ).map(claimGraph);
    case "states":
      return [stateGraph(model, source.path, checkOptionsOf(given))];
  }
}

async function netGraph(request: Request): Promise<Graph> {
  const drawing = (await load(sourceOf(request), new Budget())).model.graph?.();
  if (!drawing) throw new UsageError("this model cannot be drawn");
  return { ...drawing, lacksStart: true };
}

function asSvg(graphs: readonly Graph[]): Promise<string> {
  for (const { what, most, countIn } of SVG_LIMITS) {
    const count = graphs.reduce((sum, graph) => sum + countIn(graph), 0);
    if (count > most)
      throw new UsageError(
        `an SVG takes at most ${grouped(most)} ${what}, and this graph has ${grouped(count)}; write it as DOT`,
      );
  }
  return loadLate<typeof import("../node/graphviz.js")>("graphviz").renderSvg(asDot(graphs));
}

export async function graphCommand(request: Request): Promise<number> {
  const { given } = request;
  const { graph = "process", output } = given;
  refuseOptionsOfOtherKinds(given);
  const graphs = graph === "net" ? [await netGraph(request)] : graphsOf(graph, request);
  const text = extname(output ?? "").toLowerCase() === ".svg" ? await asSvg(graphs) : asDot(graphs);
  if (output === undefined) writeOutput(text);
  else if (!writeWhole(output, [text], { label: "error" })) return EXIT.internalError;
  return 0;
}
