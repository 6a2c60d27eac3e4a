// The options that apply to each language. Any other is refused by name, since to drop one could mislead.

import { LANGUAGES, type Language, languageOf } from "../language/languages.js";
import { UsageError } from "../text/usage-error.js";
import type { Request } from "./command-line.js";
import { flagName, OPTION_LIST, type OptionName } from "./options.js";

// biome-ignore format: a row per kind
const IN_EVERY_LANGUAGE: readonly OptionName[] = [
  "verify", "parse", "count", "replay", "trail", "interactive", "playground", "site", "port",
  "check", "ltl", "ctl", "timeout", "timeout-each", "memory", "threads", "engine", "no-reduce",
  "watch", "max-steps", "seed", "strict", "junit", "html", "trail-folder", "json",
];
const OWN: Readonly<Record<Language, readonly OptionName[]>> = { smv: [], pnml: ["formulas", "graph", "output"] };

/** Their replay may have to search again, so it takes a search's limits. */
export function replayLimitsIn({ command, files }: Request): readonly OptionName[] {
  return command === "replay" && languageOf(files[0] ?? "") ? ["timeout", "memory"] : [];
}

export function refuseOptionsOfOtherLanguages({ given }: Request, path: string): void {
  const language = languageOf(path);
  const applies = (name: OptionName): boolean =>
    language ? IN_EVERY_LANGUAGE.includes(name) || OWN[language].includes(name) : name !== "formulas";
  const [name] = OPTION_LIST.find(([name]) => given[name] !== undefined && !applies(name)) ?? [];
  const hasOtherGraph = given.graph !== undefined && (given.graph === "net") !== (language === "pnml");
  const flag = name ? (name === "run" ? "-run" : flagName(name)) : hasOtherGraph ? `--graph ${given.graph}` : undefined;
  if (flag) throw new UsageError(`${flag} does not apply to ${language ? LANGUAGES[language].model : "a Promela model"}`);
}
