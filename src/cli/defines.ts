// The macros of a command line: those of `-D`, and the values that `--sweep` goes through.

import { macroNameOf, UNDEFINE } from "../promela/syntax/preprocessor/preprocessor.js";
import { UsageError } from "../text/usage-error.js";
import type { Request } from "./command-line.js";
import { PAN_MACROS } from "./pan-flags.js";

export const MOST_RUNS = 10_000;

/** pan's macros that change no result. Like those that do, the model need not read them after `-run`. */
const HARMLESS_PAN_MACROS =
  /^(BFS_\w+|NO(FAIR|BOUNDCHECK|COMP|VSZ)|MEMCNT|COLLAPSE|MA|VECTORSZ|NFAIR|XUSAFE|REACH|SC|SPACE|[PT]_RAND|([PT]_)?REVERSE|[VPQ]MAX|PRINTF|CHECK|VERBOSE|PEG|VAR_RANGES)$/;

export interface Sweep {
  readonly name: string;
  readonly values: readonly string[];
}

function valuesOf(item: string): string[] {
  const refuse = (why: string): never => {
    throw new UsageError(`--sweep cannot use "${item}": ${why}`);
  };
  if (item === "") refuse("a value is empty");
  if (!item.includes("..")) return [item];
  const bounds = /^(-?\d{1,15}) *\.\. *(-?\d{1,15})$/.exec(item) ?? refuse("a range is two whole numbers, such as 2..6");
  const [first, last] = bounds.slice(1).map(Number);
  if (last < first) refuse("the range is empty");
  if (last - first >= MOST_RUNS) refuse(`a command can make at most ${MOST_RUNS} runs`);
  return Array.from({ length: last - first + 1 }, (_, index) => String(first + index));
}

/** The values of a macro that is swept twice add up. */
export function sweepsOf({ given }: Request): Sweep[] {
  const sweeps = new Map<string, readonly string[]>();
  for (const text of given.sweep ?? []) {
    const [, name, list] = /^([A-Za-z_]\w*)=(.*)$/.exec(text) ?? [];
    if (!name) throw new UsageError(`--sweep needs a macro and its values, such as N=2..6 or MODE=a,b, not "${text}"`);
    if (given.define?.some((define) => macroNameOf(define) === name || define === UNDEFINE + name))
      throw new UsageError(`--sweep sets ${name}, and so does a -D or a -U; give one`);
    const values = list.split(",").flatMap((item) => valuesOf(item.trim()));
    sweeps.set(name, [...new Set([...(sweeps.get(name) ?? []), ...values])]);
  }
  return [...sweeps].map(([name, values]) => ({ name, values }));
}

/** How a model must treat the macros of the command line. */
export function macroRulesOf({ given, swept = [] }: Request): { expectedMacros: string[]; fixedMacros: string[] } {
  const names = (given.define ?? []).map(macroNameOf);
  return {
    expectedMacros: names.filter((name) => !(given.run && (PAN_MACROS.includes(name) || HARMLESS_PAN_MACROS.test(name)))),
    fixedMacros: swept.map(macroNameOf),
  };
}
