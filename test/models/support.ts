import { readdirSync, readFileSync } from "node:fs";
import { Scratch } from "../cli/tspin.js";

const FOLDER = new URL("../../models/", import.meta.url);

function examples(pattern: RegExp): Readonly<Record<string, string>> {
  const names = readdirSync(FOLDER).filter((name) => pattern.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(new URL(name, FOLDER), "utf8")]));
}

/** The text of each example in Promela, by file name. */
export const MODELS = examples(/\.pml$/);
export const OTHER_LANGUAGES = examples(/\.(pnml|smv)$/);

/** A copy of models/, so that trails land elsewhere. */
export function modelsFolder(): Scratch {
  return new Scratch(MODELS);
}

/** The arguments of a `tspin` command line, in which single quotes group words. */
export function argumentsOf(command: string): string[] {
  return [...command.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word).slice(1);
}
