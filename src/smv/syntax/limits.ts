// Limits that stop runaway input early. Each is far above what real models need.
import { type Limit, refusePast } from "../../parsing/limits.js";
import { MOST_CHARACTERS, type Span } from "../../text/source.js";

const LIMITS = {
  characters: { most: MOST_CHARACTERS, of: "characters in a model" },
  tokens: { most: 2_000_000, of: "tokens in a model" },
  digits: { most: 2_000, of: "digits in a number" },
  nesting: { most: 400, of: "levels of nesting" },
  depth: { most: 1_000, of: "levels of operators and definitions in one expression" },
  names: { most: 500_000, of: "variables, definitions and instances, counting each element of an array" },
  items: { most: 2_000_000, of: "statements in all the instances of a model" },
  bits: { most: 20_000, of: "bits in a state" },
  magnitude: { most: 16_000, of: "bits in the value of an expression" },
  width: { most: 1_024, of: "bits in a word" },
  steps: { most: 500, of: "steps in a bounded operator" },
} as const satisfies Record<string, Limit>;

export function checkLimit(name: keyof typeof LIMITS, amount: number | bigint, span: Span): void {
  if (amount > LIMITS[name].most) refusePast(LIMITS[name], span);
}
