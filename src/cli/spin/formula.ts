// `spin -f` and `spin -F`.
import { ambiguousPair, claimFor } from "../translate.js";

const CONNECTIVE = /^(<->|->|\|\||&&|\\\/|\/\\)$/;
const TOKENS = /<->|->|\|\||&&|\\\/|\/\\|<>|\[\]|[!=<>]=|\w+|./gs;
const TEMPORAL = /\[\]|<>|->|\b[UVWX]\b/;
const ARITHMETIC = /^([!=<>]=|[<>+*/%-])$/;

/** SPIN hands a pair of parentheses that holds only an expression to Promela, which has C's precedence. */
function groupedFromLeft(parts: readonly string[], isEnclosed: boolean): string {
  const written = parts.join("");
  if (isEnclosed && parts.some((part) => ARITHMETIC.test(part)) && !TEMPORAL.test(written)) return written;
  return parts.reduce((left, part) => (CONNECTIVE.test(part) ? `(${left}) ${part}` : left + part), "");
}

/** `spin -f` gives all connectives one precedence, unlike an `ltl` block. */
function asSpinGroups(text: string): string {
  const open: string[][] = [[]];
  for (const [token] of text.matchAll(TOKENS)) {
    if (token === "(") open.push([]);
    else {
      const part = token === ")" && open.length > 1 ? `(${groupedFromLeft(open.pop() ?? [], true)})` : token;
      open[open.length - 1].push(part);
    }
  }
  return open.length === 1 ? groupedFromLeft(open[0], false) : text;
}

export function spinClaimFor(formula: string): string {
  const text = formula.trim();
  return claimFor(ambiguousPair(text) ? asSpinGroups(text) : text);
}
