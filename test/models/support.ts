import { readdirSync, readFileSync } from "node:fs";
import { Scratch } from "../cli/tspin.js";

const FOLDER = new URL("../../models/", import.meta.url);

/** The text of each example, by file name. */
export const MODELS: Readonly<Record<string, string>> = Object.fromEntries(
  readdirSync(FOLDER)
    .filter((name) => name.endsWith(".pml"))
    .map((name) => [name, readFileSync(new URL(name, FOLDER), "utf8")]),
);

/** A copy of models/, so that trails land elsewhere. */
export function modelsFolder(): Scratch {
  return new Scratch(MODELS);
}

/** The arguments of a `tspin` command line, in which single quotes group words. */
export function argumentsOf(command: string): string[] {
  return [...command.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word).slice(1);
}
